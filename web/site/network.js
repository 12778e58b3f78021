// Downloads over a link that may fail or stall.

const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 30_000;

/**
 * Fails once nothing has arrived for `patience` milliseconds, however slow the link may be. The
 * `bytes` are null if there are more than `most`.
 * @param {URL} address
 * @param {RequestInit & {patience: number, most?: number}} options
 * @returns {Promise<{response: Response, bytes: Uint8Array<ArrayBuffer> | null}>}
 */
export async function download(address, { patience, most = Infinity, ...request }) {
  const control = new AbortController();
  /** @type {<T>(step: Promise<T>) => Promise<T>} */
  const inTime = (step) => {
    const timer = setTimeout(() => control.abort(), patience);
    return step
      .catch(() => Promise.reject(new Error("the server does not answer")))
      .finally(() => clearTimeout(timer));
  };
  const response = await inTime(fetch(address, { ...request, signal: control.signal }));
  const reader = response.body?.getReader();
  const chunks = [];
  let length = 0;
  while (reader) {
    const { value: chunk } = await inTime(reader.read());
    if (!chunk) break;
    chunks.push(chunk);
    length += chunk.length;
    if (Math.max(length, Number(response.headers.get("Content-Length"))) > most) {
      control.abort();
      return { response, bytes: null };
    }
  }
  return { response, bytes: new Uint8Array(await new Blob(chunks).arrayBuffer()) };
}

/**
 * Repeats an attempt that has just failed, ever less often, until it gives something truthy.
 * @type {<T>(attempt: () => Promise<T | false>) => Promise<T>}
 */
export async function retry(attempt) {
  for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
    await new Promise((resolve) => setTimeout(resolve, pause));
    const result = await attempt().catch(() => null);
    if (result) return result;
  }
}
