// Stands in for web/page/transport.js: each of the page's sockets ends in a worker.

import { download, retry } from "./network.js";
import { showFault, showNews } from "./notes.js";
import { edition, fetchRanges, reportUnusable } from "./tables.js";

/** @import { Connect, Reply, Request } from "../page/transport.js" */
/** @import { FileRange } from "./tables.js" */
/** @import { Order } from "./worker.js" */

export const WHEN_LOST = "the engine cannot be run: reload the page, or try a newer browser";

const MODULE = new URL("engine/alquerque-engine.wasm", document.baseURI);
const PATIENCE_MS = 10_000;
/** A module that a browser has refused so often was not merely damaged on its way. */
const MAX_REFUSALS = 3;

/** From text, so that starting a worker never needs the server. */
const WORKER = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));
const compiled = loadModule();

// Only then, so that the copy for use offline does not compete with the first visit.
compiled.then(keepOfflineCopy, () => {});

/** @returns {Promise<WebAssembly.Module>} */
async function loadModule() {
  let refusals = 0;
  /** @param {RequestCache} cache */
  async function attempt(cache) {
    try {
      const { response, bytes } = await download(MODULE, { cache, patience: PATIENCE_MS });
      if (!response.ok || !bytes) throw new Error(`the server answers ${response.status}`);
      return await WebAssembly.compile(bytes);
    } catch (error) {
      const isRefused = error instanceof WebAssembly.CompileError;
      if (isRefused && ++refusals === MAX_REFUSALS) return error;
      const cause = isRefused ? "it is damaged" : /** @type {Error} */ (error).message;
      showFault("engine", `The engine cannot be loaded: ${cause}. Trying again…`);
      return false;
    }
  }
  const outcome = (await attempt("default")) || (await retry(() => attempt("reload")));
  showFault("engine", null);
  if (outcome instanceof Error) throw outcome;
  return outcome;
}

async function keepOfflineCopy() {
  // A page that came over plain HTTP has no service workers.
  if (!navigator.serviceWorker) return;
  if (!(await installCopy().catch(() => false))) await retry(installCopy);
  showNews("Ready for use offline.");
}

/** Tells whether there is a copy. The service worker installs only once it has all the files. */
async function installCopy() {
  const registration = await navigator.serviceWorker.register("service-worker.js");
  const worker = registration.active ?? registration.waiting ?? registration.installing;
  while (worker && worker.state !== "activated" && worker.state !== "redundant")
    await new Promise((resolve) => worker.addEventListener("statechange", resolve, { once: true }));
  return worker?.state === "activated";
}

/** @type {Connect} */
export function connect(path, onReply, onLost) {
  return new WorkerConnection(path === "/engine", onReply, onLost);
}

class WorkerConnection {
  #runsJobs;
  #onReply;
  #onLost;
  /** @type {Worker | null} */
  #worker = null;
  /** @type {Request | null} The job that has yet to be answered. */
  #job = null;
  /** Whether that job is waiting for tables, which leaves the worker free. */
  #isFetching = false;
  /** The edition of the tables that the worker knows. */
  #edition = edition;

  /**
   * @param {boolean} runsJobs
   * @param {(reply: Reply) => void} onReply
   * @param {() => void} onLost
   */
  constructor(runsJobs, onReply, onLost) {
    this.#runsJobs = runsJobs;
    this.#onReply = onReply;
    this.#onLost = onLost;
  }

  /** @param {Request} request */
  send(request) {
    if (!this.#runsJobs) return this.#post({ question: JSON.stringify(request) });
    const earlier = this.#job;
    // A searching worker reads no messages, and a fresh one is up within milliseconds.
    if ((earlier && !this.#isFetching) || this.#edition !== edition) this.close();
    [this.#job, this.#isFetching, this.#edition] = [request, false, edition];
    this.#post({ job: JSON.stringify(request) });
    if (earlier)
      queueMicrotask(() => this.#onReply({ id: earlier.id, error: "the engine was interrupted" }));
  }

  close() {
    this.#worker?.terminate();
    this.#worker = this.#job = null;
  }

  /** @param {Omit<Order, "wasm">} order */
  #post(order) {
    this.#worker ??= this.#spawn();
    const worker = this.#worker;
    compiled.then(
      (wasm) => worker.postMessage({ ...order, wasm }),
      () => this.#lose(worker),
    );
  }

  #spawn() {
    const worker = new Worker(WORKER);
    worker.onmessage = ({ data }) => worker === this.#worker && this.#receive(JSON.parse(data));
    worker.onerror = () => this.#lose(worker);
    return worker;
  }

  /** @param {Worker} worker */
  #lose(worker) {
    if (worker !== this.#worker) return;
    this.close();
    this.#onLost();
  }

  /** @param {Reply & {wanted?: FileRange[], unusable?: string[]}} reply */
  async #receive(reply) {
    const job = this.#job;
    if (reply.unusable) return reply.unusable.forEach(reportUnusable);
    if (!reply.wanted) {
      if (reply.progress === undefined) this.#job = null;
      return this.#onReply(reply);
    }
    this.#isFetching = true;
    const parts = await fetchRanges(reply.wanted);
    if (this.#job !== job) return;
    this.#isFetching = false;
    this.#post({ parts, mayFetch: parts.length === reply.wanted.length });
  }
}
