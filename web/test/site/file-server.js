// A plain file server for web/dist or $SITE, as any host would be: under a path, with no special
// headers.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { open } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

/** @import { IncomingMessage } from "node:http" */
/** @import { AddressInfo } from "node:net" */

const DIST = process.env.SITE ?? fileURLToPath(new URL("../../dist", import.meta.url));
const PATH = "/some/where/";
/** @type {Record<string, string>} */
const MEDIA_TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".json": "application/json",
  ".png": "image/png",
  ".svg": "image/svg+xml",
};

/** @typedef {{status: number, headers?: Record<string, string>, body?: Buffer}} Reply */
/**
 * @typedef {object} Options
 * @property {string} [root] in place of web/dist
 * @property {string} [tables] a folder to publish as `tables/`
 * @property {number} [delay] before each reply, in milliseconds
 * @property {boolean} [ignoresRanges]
 * @property {(name: string, reply: Reply) => Reply | Promise<Reply>} [fault] changes each reply
 */

/** @type {(path: string, request: IncomingMessage, ignoresRanges?: boolean) => Promise<Reply>} */
async function replyWith(path, { headers: asked }, ignoresRanges) {
  if (!existsSync(path)) return { status: 404 };
  const file = await open(path);
  try {
    const { size, mtime } = await file.stat();
    const type = MEDIA_TYPES[extname(path)] ?? "application/octet-stream";
    const headers = { "Content-Type": type, "Last-Modified": mtime.toUTCString() };
    if (asked["if-modified-since"] === headers["Last-Modified"]) return { status: 304 };
    if (!asked.range) {
      const body = gzipSync(await file.readFile());
      return { status: 200, headers: { ...headers, "Content-Encoding": "gzip" }, body };
    }
    if (ignoresRanges) return { status: 200, headers, body: await file.readFile() };
    const [first, wantedLast] = asked.range.replace("bytes=", "").split("-").map(Number);
    if (first >= size) return { status: 416 };
    const last = Math.min(wantedLast, size - 1);
    const { buffer: body } = await file.read(Buffer.alloc(last + 1 - first), { position: first });
    return {
      status: 206,
      headers: { ...headers, "Content-Range": `bytes ${first}-${last}/${size}` },
      body,
    };
  } finally {
    await file.close();
  }
}

/** @param {Options} options of which a test may change `ignoresRanges` and `fault` at any time */
export async function serveSite(options = {}) {
  const { root = DIST, tables, delay = 0 } = options;
  assert(existsSync(root), "run npm run build first");
  /** @type {{name: string, range?: string, bytes: number}[]} Every reply so far. */
  const log = [];
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url ?? "", "http://localhost");
    const name = pathname.slice(PATH.length) || "index.html";
    const path =
      tables && name.startsWith("tables/") ? join(tables, name.slice(7)) : join(root, name);
    const [reply] = await Promise.all([
      pathname.startsWith(PATH) ? replyWith(path, request, options.ignoresRanges) : { status: 404 },
      setTimeout(delay),
    ]);
    /** @type {Reply} */
    const { status, headers, body } = await (options.fault?.(name, reply) ?? reply);
    log.push({ name, range: request.headers.range, bytes: body?.length ?? 0 });
    response.writeHead(status, { ...headers, "Content-Length": body?.length ?? 0 }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {AddressInfo} */ (server.address());
  const stop = () =>
    new Promise((resolve) => {
      server.close(resolve);
      server.closeAllConnections();
    });
  return { url: `http://127.0.0.1:${port}${PATH}`, log, stop };
}
