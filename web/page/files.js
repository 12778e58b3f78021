// Text files in and out of the page.

import { find, make } from "./dom.js";

const DOWNLOAD_PATIENCE_MS = 600_000;
const LINE_FEED = 10;

/** By a file's first byte. These two begin the byte-order marks of UTF-16, and are never UTF-8. */
const ENCODINGS = new Map([
  [0xff, "utf-16le"],
  [0xfe, "utf-16be"],
]);

/** @type {(file: Blob, maxBytes: number) => Promise<string>} */
export async function readText(file, maxBytes) {
  if (file.size > maxBytes) {
    const limit = maxBytes < 2 ** 20 ? `${maxBytes / 2 ** 10} KiB` : `${maxBytes / 2 ** 20} MiB`;
    throw new Error(`the board reads ${limit} at most`);
  }
  const bytes = new Uint8Array(await file.arrayBuffer());
  const decoder = new TextDecoder(ENCODINGS.get(bytes[0]), { fatal: true });
  // A line at a time, so that a fault has its place.
  const lines = [];
  try {
    for (let start = 0, end = 0; start < bytes.length; start = end) {
      end = bytes.indexOf(LINE_FEED, start) + 1 || bytes.length;
      lines.push(decoder.decode(bytes.subarray(start, end), { stream: end < bytes.length }));
    }
  } catch {
    const line = lines.length + 1;
    throw new Error(
      `line ${line} is not UTF-8, so its letters would be damaged: save the file as UTF-8`,
    );
  }
  return lines.join("");
}

/** @type {(id: string, handle: (file: File) => unknown) => void} */
export function onFile(id, handle) {
  const input = find(id, HTMLInputElement);
  input.addEventListener("change", () => {
    const [file] = input.files ?? [];
    // Or the same file, mended and chosen again, would be no change.
    input.value = "";
    if (file) handle(file);
  });
}

/** @type {(name: string, texts: string[]) => void} */
export function download(name, texts) {
  const href = URL.createObjectURL(new Blob(texts, { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  // Safari reads it only once the user has agreed to the download.
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_PATIENCE_MS);
}
