// Text files in and out of the page.

import { find, make } from "./dom.js";

/**
 * Unlike `Blob.text`, a `FileReader` obeys the byte-order mark of UTF-16.
 * @type {(file: Blob, maxBytes: number) => Promise<string>}
 */
export function readText(file, maxBytes) {
  return new Promise((resolve, reject) => {
    if (file.size > maxBytes) throw new Error(`the board reads ${maxBytes / 1024} KiB at most`);
    const reader = new FileReader();
    reader.onload = () => resolve(`${reader.result}`);
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file);
  });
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

/** @type {(name: string, text: string) => void} */
export function download(name, text) {
  const href = `data:application/octet-stream,${encodeURIComponent(text.toWellFormed())}`;
  make("a", { href, download: name }).click();
}
