// Keeps a copy of the site for use offline.
//
// A new build takes over only when the old one's tabs have closed, so no tab mixes two builds.

const { files: FILES, build: BUILD } = OFFLINE_COPY;

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
/** Several copies of the site may share a host, and so its caches. */
const PREFIX = `alquerque ${worker.registration.scope} `;
const CACHE = PREFIX + BUILD;
const ADDRESSES = new Set(FILES.map((name) => new URL(name, worker.registration.scope).href));

async function keepCopy() {
  const cache = await caches.open(CACHE);
  await cache.addAll([...ADDRESSES].map((address) => new Request(address, { cache: "no-cache" })));
}

async function dropOldCopies() {
  const old = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(old.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @type {(address: string, request: Request) => Promise<Response>} */
async function fromCopy(address, request) {
  const copy = await caches.match(address, { cacheName: CACHE });
  // Some hosts redirect index.html to its folder, and a browser refuses to show a redirected copy.
  return copy?.redirected ? new Response(copy.body, copy) : (copy ?? fetch(request));
}

worker.addEventListener("install", (event) => event.waitUntil(keepCopy()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOldCopies()));
worker.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const address = origin + pathname + (pathname.endsWith("/") ? "index.html" : "");
  if (ADDRESSES.has(address)) event.respondWith(fromCopy(address, event.request));
});
