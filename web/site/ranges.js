// Fetches parts of the files in `tables/` beside the page. They are kept here, and not only in a
// worker, because all workers share them and each may be replaced at any time.

/** @typedef {{name: string, start: number, end: number}} FileRange `end` is past its last byte. */
/** @typedef {{name: string, size: number | null, start: number, bytes: Uint8Array}} Part `size` is the file's, if there is one. */

const FOLDER = new URL("tables/", document.baseURI);
/** A browser makes no more at once to an HTTP/1 server, and time in its queue must not count. */
const PARALLEL_REQUESTS = 6;
const TIMEOUT_MS = 5000;
/** After a failure the engine plays without more tables for this long. */
const REST_MS = 30_000;
const MAX_KEPT_BYTES = 32 << 20;
/** From a server that ignores ranges, a file is taken whole up to this size, and else not at all. */
const MAX_WHOLE_BYTES = 1 << 20;

/** @type {Map<string, Promise<Part>>} */
const parts = new Map();
/** @type {Map<string, Uint8Array>} */
const wholeFiles = new Map();
let keptBytes = 0;
let restsUntil = 0;

/**
 * Those of the ranges that can be had.
 * @type {(wanted: FileRange[]) => Promise<Part[]>}
 */
export async function fetchRanges(wanted) {
  if (keptBytes > MAX_KEPT_BYTES) {
    parts.clear();
    keptBytes = 0;
  }
  const queue = wanted.values();
  /** @type {Part[]} */
  const found = [];
  async function takeFromQueue() {
    for (const range of queue) await partFor(range)?.then((part) => found.push(part), rest);
  }
  await Promise.all(Array.from({ length: PARALLEL_REQUESTS }, takeFromQueue));
  return found;
}

/** @param {unknown} error */
function rest(error) {
  if (Date.now() >= restsUntil) console.warn(`Playing on without tables: ${error}`);
  restsUntil = Date.now() + REST_MS;
}

/** @param {FileRange} range */
function partFor(range) {
  const key = JSON.stringify(range);
  if (!parts.has(key) && Date.now() >= restsUntil) {
    const part = download(range);
    parts.set(key, part);
    part.catch(() => parts.delete(key));
  }
  return parts.get(key);
}

/** @type {(range: FileRange) => Promise<Part>} */
async function download({ name, start, end }) {
  const whole = wholeFiles.get(name);
  if (whole) return { name, size: whole.length, start, bytes: whole.slice(start, end) };
  const response = await fetch(new URL(name, FOLDER), {
    headers: { Range: `bytes=${start}-${end - 1}` },
    // Chromium's cache would let only one request for a file run at a time.
    cache: "no-store",
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  const { status, headers } = response;
  if (status === 206) {
    const bytes = new Uint8Array(await response.arrayBuffer());
    const [, first, size] =
      /^bytes (\d+)-\d+\/(\d+)$/.exec(headers.get("Content-Range") ?? "") ?? [];
    if (Number(first) !== start || bytes.length !== end - start)
      throw new Error(`${name}: the wrong range came`);
    keptBytes += bytes.length;
    return { name, size: Number(size), start, bytes };
  }
  const isPage = headers.get("Content-Type")?.startsWith("text/html");
  if (
    status === 200 &&
    !isPage &&
    Number(headers.get("Content-Length") ?? Infinity) <= MAX_WHOLE_BYTES
  ) {
    wholeFiles.set(name, new Uint8Array(await response.arrayBuffer()));
    return download({ name, start, end });
  }
  response.body?.cancel();
  // Some hosts answer 403, or with a page, for a file that they lack.
  if ([200, 403, 404, 410, 416].includes(status))
    return { name, size: null, start, bytes: new Uint8Array() };
  throw new Error(`${name}: status ${status}`);
}
