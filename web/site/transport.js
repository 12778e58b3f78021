// Stands in for web/page/transport.js: each of the page's sockets ends in a worker.

import { compile } from "../engine/instance.js";
import { fetchRanges } from "./ranges.js";

/** @import { Connect, Reply, Request } from "../page/transport.js" */
/** @import { FileRange } from "./ranges.js" */
/** @import { Order } from "./worker.js" */

export const WHEN_LOST = "the engine cannot be run: check the connection, or try a newer browser";

/** @type {Promise<WebAssembly.Module> | null} */
let compiled = null;

function module() {
  compiled ??= compile().catch((error) => {
    compiled = null;
    throw error;
  });
  return compiled;
}

// Only now, so that the copy for offline use does not compete with the first visit.
module()
  .then(() => navigator.serviceWorker?.register("service-worker.js"))
  .catch((error) => console.warn(`The page will not work offline: ${error}`));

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
    if (earlier && !this.#isFetching) this.close();
    [this.#job, this.#isFetching] = [request, false];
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
    module().then(
      (wasm) => worker.postMessage({ ...order, wasm }),
      () => this.#lose(worker),
    );
  }

  #spawn() {
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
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

  /** @param {Reply & {wanted?: FileRange[]}} reply */
  async #receive(reply) {
    const job = this.#job;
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
