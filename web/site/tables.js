// Fetches parts of the files in `tables/` beside the page. They are kept here, and not only in a
// worker, because all workers share them and each may be replaced at any time.
//
// After a fault the engine goes on without. The page says so until the fault has passed, and then
// gets the event `tableschange`.

import { download, retry } from "./network.js";
import { faults, showFault } from "./notes.js";

/** @typedef {{name: string, start: number, end: number}} FileRange `end` is past its last byte, and may be past the file's. */
/** @typedef {FileRange & {size: number | null, bytes: Uint8Array}} Part `size` is the file's, if there is one. */

const FOLDER = new URL("tables/", document.baseURI);
/** A browser makes no more at once to an HTTP/1 server, and time in its queue must not count. */
const PARALLEL_REQUESTS = 6;
const PATIENCE_MS = 5000;
const MAX_KEPT_BYTES = 32 << 20;
/** From a server that ignores ranges, a file is taken whole up to this size, and else not at all. */
const MAX_WHOLE_BYTES = 1 << 20;
/** The topic of the fault during which jobs fetch nothing, so that none waits in vain. */
const UNREACHABLE = "unreachable";

/** @type {Map<string, Promise<Part>>} */
const parts = new Map();
/** @type {Map<string, Uint8Array>} */
const wholeFiles = new Map();
let keptBytes = 0;
/** Rises when the files have changed, and with them what a worker should believe. */
export let edition = 0;

class RangesIgnored extends Error {}

/**
 * Those of the ranges that can be had.
 * @type {(wanted: FileRange[]) => Promise<Part[]>}
 */
export async function fetchRanges(wanted) {
  if (keptBytes > MAX_KEPT_BYTES) forgetParts();
  const queue = wanted.values();
  /** @type {Part[]} */
  const found = [];
  async function takeFromQueue() {
    for (const range of queue) {
      if (faults.has(UNREACHABLE) && !parts.has(keyOf(range))) continue;
      try {
        found.push(await partFor(range));
      } catch (error) {
        const text = `Exact values cannot be fetched: ${/** @type {Error} */ (error).message}.`;
        watch(UNREACHABLE, text, () => partFor(range));
      }
    }
  }
  await Promise.all(Array.from({ length: PARALLEL_REQUESTS }, takeFromQueue));
  return found;
}

/** @param {string} warning the engine's: a file's name, a colon, and what is wrong with it */
export async function reportUnusable(warning) {
  const [name] = warning.split(":");
  const kept = await Promise.allSettled(parts.values());
  const suspects = kept.flatMap((part) =>
    part.status === "fulfilled" && part.value.name === name ? [part.value] : [],
  );
  watch(name, `Some exact values are missing, for a fault in ${warning}.`, async () => {
    wholeFiles.delete(name);
    for (const old of suspects) {
      const { size, bytes } = await fetchPart(old);
      if (size !== old.size || String(bytes) !== String(old.bytes)) return beginEdition();
    }
    return false;
  });
}

/** @type {(topic: string, text: string, hasPassed: () => Promise<unknown>) => Promise<void>} */
async function watch(topic, text, hasPassed) {
  if (faults.has(topic)) return;
  showFault(topic, `${text} Trying again…`);
  await retry(hasPassed);
  showFault(topic, null);
  dispatchEvent(new Event("tableschange"));
}

function forgetParts() {
  parts.clear();
  wholeFiles.clear();
  keptBytes = 0;
}

function beginEdition() {
  forgetParts();
  return ++edition;
}

/** @param {FileRange} range */
const keyOf = ({ name, start, end }) => `${name} ${start} ${end}`;

/** @type {(range: FileRange) => Promise<Part>} */
function partFor(range) {
  const key = keyOf(range);
  const part =
    parts.get(key) ??
    fetchPart(range).catch((error) => {
      if (error instanceof RangesIgnored) return leaveOut(range);
      parts.delete(key);
      throw error;
    });
  parts.set(key, part);
  return part;
}

/** @type {(range: FileRange) => Part} */
const absent = (range) => ({ ...range, size: null, bytes: new Uint8Array() });

/** The smaller files still serve. @param {FileRange} range */
function leaveOut(range) {
  const text = "Some exact values are missing: the server does not send parts of large files.";
  watch("ranges", text, () => fetchPart(range).then(beginEdition));
  return absent(range);
}

/** @type {(range: FileRange) => Promise<Part>} */
async function fetchPart({ name, start, end }) {
  const whole = wholeFiles.get(name);
  if (whole) return { name, start, end, size: whole.length, bytes: whole.slice(start, end) };
  const { response, bytes } = await download(new URL(name, FOLDER), {
    headers: { Range: `bytes=${start}-${end - 1}` },
    // Chromium's cache would let only one request for a file run at a time.
    cache: "no-store",
    patience: PATIENCE_MS,
    most: Math.max(end - start, MAX_WHOLE_BYTES),
  });
  const { status, headers } = response;
  if (status === 206) {
    const [, first, size] =
      /^bytes (\d+)-\d+\/(\d+)$/.exec(headers.get("Content-Range") ?? "") ?? [];
    if (Number(first) !== start || bytes?.length !== Math.min(end, Number(size)) - start)
      throw new Error(`the server sent the wrong part of ${name}`);
    keptBytes += bytes.length;
    return { name, start, end, size: Number(size), bytes };
  }
  if (status === 200 && !headers.get("Content-Type")?.startsWith("text/html")) {
    if (!bytes) throw new RangesIgnored();
    wholeFiles.set(name, bytes);
    keptBytes += bytes.length;
    return fetchPart({ name, start, end });
  }
  // The first part asks whether there is such a file. For one that they lack, some hosts answer 403
  // or with a page. An empty one has no first part.
  if (start === 0 && [200, 403, 404, 410].includes(status)) return absent({ name, start, end });
  if (start === 0 && status === 416) return { ...absent({ name, start, end }), size: 0 };
  throw new Error(`the server answers ${status} for ${name}`);
}
