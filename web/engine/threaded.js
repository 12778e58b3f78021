// An engine in a worker of its own. worker.js is the other end.

import { Bells } from "./bells.js";
import { compile, importFromNode, isNode } from "./instance.js";

/** @import { Addresses } from "./bells.js" */
/** @import { Options } from "./types.js" */

/** @typedef {{line: string, bells?: Addresses, rung?: string}} Command What follows the options. */
/** @typedef {{line?: string, isReady?: true, hasEnded?: true, error?: string}} Notice */
/** @typedef {{postMessage: (message: Options | Command) => void, terminate: () => void}} Thread */

/** @type {(onNotice: (notice: Notice) => void) => Promise<Thread>} */
async function spawn(onNotice) {
  if (isNode) {
    const { Worker } = await importFromNode("worker_threads");
    // The parent's flags may be ones that a worker refuses, such as --input-type.
    return new Worker(new URL("worker.js", import.meta.url), { execArgv: [] })
      .on("message", onNotice)
      .on("error", (/** @type {Error} */ { message }) => onNotice({ error: message }));
  }
  const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  worker.onmessage = ({ data }) => onNotice(data);
  worker.onerror = ({ message }) => onNotice({ error: message ?? "the worker cannot be loaded" });
  return worker;
}

/** @type {typeof import("./types.js").startEngine} */
export async function startEngine(onLine, options = {}) {
  const wasm = await compile(options.wasm);
  const bells = isNode ? undefined : new Bells();
  const [ready, closed] = [deferred(), deferred()];
  let isOpen = true;

  /** @param {string} [error] */
  function close(error) {
    isOpen = false;
    thread.terminate();
    bells?.dispose();
    closed.settle(error);
  }

  const thread = await spawn(({ line, isReady, hasEnded, error }) => {
    if (!isOpen) return;
    if (line !== undefined) onLine(line);
    if (isReady) ready.settle();
    if (hasEnded || error !== undefined) close(error);
  });
  thread.postMessage({ ...options, wasm });
  await Promise.race([ready.promise, closed.promise]);

  return {
    send(lines) {
      if (!isOpen) throw new Error("the engine has been closed");
      for (const line of lines.split("\n")) {
        const rung = bells?.ringFor(line);
        thread.postMessage({ line, rung, bells: bells?.addresses });
      }
    },
    close: () => close(),
    closed: closed.promise,
  };
}

function deferred() {
  /** @type {(error?: string) => void} */
  let settle = () => {};
  /** @type {Promise<void>} */
  const promise = new Promise((resolve, reject) => {
    settle = (error) => (error === undefined ? resolve() : reject(new Error(error)));
  });
  return { promise, settle };
}
