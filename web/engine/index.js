// The npm package. types.d.ts describes it.
//
// Some bundlers, such as esbuild, copy no file that a script names only by its address. So the
// package has its worker and its WebAssembly module as text too, which every bundler can import.

import { Bells } from "./bells.js";
import workerSource from "./built/worker-source.js";
import { importFromNode, isNode, openSession } from "./session.js";

/** @import { Options } from "./types.js" */
/** @import { Command, Notice } from "./worker.js" */

/** @typedef {{postMessage: (message: Options | Command) => void, terminate: () => void}} Thread */

/** @type {typeof import("./types.js").loadEngine} */
export async function loadEngine(onLine, { wasm, ruleSets } = {}) {
  return openSession(await compile(wasm), onLine, ruleSets);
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

  const spawn = isNode ? spawnInNode : spawnInBrowser;
  const thread = await spawn(({ line, isReady, hasEnded, error }) => {
    if (!isOpen) return;
    if (line !== undefined) onLine(line);
    if (isReady) ready.settle();
    if (hasEnded || error !== undefined) close(error);
  });
  thread.postMessage({ ruleSets: options.ruleSets, wasm });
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

/** @type {(source: Options["wasm"]) => Promise<WebAssembly.Module>} */
async function compile(source) {
  if (source instanceof WebAssembly.Module) return source;
  if (source) return compileFrom(source);
  try {
    // Compressed, the file is a smaller download than the text.
    return await compileFrom(new URL("./alquerque-engine.wasm", import.meta.url));
  } catch {
    const { default: base64 } = await import("./built/module-base64.js");
    return WebAssembly.compile(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)));
  }
}

/** @param {URL} address */
async function compileFrom(address) {
  if (address.protocol === "file:") {
    const { readFile } = await importFromNode("fs/promises");
    return WebAssembly.compile(await readFile(address));
  }
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${address} cannot be loaded: status ${response.status}`);
  // Not as a stream, which would need the server to know the media type.
  return WebAssembly.compile(await response.arrayBuffer());
}

/** @type {(onNotice: (notice: Notice) => void) => Promise<Thread>} */
async function spawnInNode(onNotice) {
  const threads = await importFromNode("worker_threads");
  // The parent's flags may be ones that a worker refuses, such as --input-type.
  return new threads.Worker(workerSource, { eval: true, execArgv: [] })
    .on("message", onNotice)
    .on("error", (/** @type {Error} */ { message }) => onNotice({ error: message }));
}

/** @type {typeof spawnInNode} */
async function spawnInBrowser(onNotice) {
  const blob = URL.createObjectURL(new Blob([workerSource], { type: "text/javascript" }));
  const worker = await running(() => new Worker(blob))
    // A content security policy may allow workers only from files.
    .catch(() =>
      running(() => new Worker(new URL("./worker.js", import.meta.url), { type: "module" })),
    )
    .finally(() => URL.revokeObjectURL(blob));
  worker.onmessage = ({ data }) => onNotice(data);
  worker.onerror = ({ message }) => onNotice({ error: message });
  return worker;
}

/** @type {(create: () => Worker) => Promise<Worker>} Waits for the worker's first message. */
const running = (create) =>
  new Promise((resolve, reject) => {
    const worker = create();
    worker.onmessage = () => resolve(worker);
    worker.onerror = () => reject(new Error("the engine's worker cannot be loaded"));
  });

function deferred() {
  /** @type {(error?: string) => void} */
  let settle = () => {};
  /** @type {Promise<void>} */
  const promise = new Promise((resolve, reject) => {
    settle = (error) => (error === undefined ? resolve() : reject(new Error(error)));
  });
  return { promise, settle };
}
