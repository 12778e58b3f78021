// A conversation with an engine in the caller's thread, which may be a worker's.

import bindings from "./built/bindings.js";

/** @import { BlockingEngine, LineListener } from "./types.js" */

export const isNode = Boolean(globalThis.process?.versions?.node);

/**
 * The name is computed so that a bundler for browsers leaves it alone.
 * @type {(name: string) => Promise<any>}
 */
export const importFromNode = (name) =>
  import(/* webpackIgnore: true */ /* @vite-ignore */ `node:${name}`);

/** @type {(module: WebAssembly.Module, onLine: LineListener, ruleSets?: string[]) => Promise<BlockingEngine>} */
export async function openSession(module, onLine, ruleSets = []) {
  /** @type {string[]} Lines that a listener sends wait here, since the module is not re-entrant. */
  const waiting = [];
  /** @type {unknown[]} An exception must not unwind the module, so it is thrown after the call. */
  const thrown = [];
  /** @type {(() => string | undefined) | undefined} */
  let callersPoll;
  let isBusy = false;

  /** @type {<T>(work: () => T) => T | undefined} */
  function guarded(work) {
    try {
      return work();
    } catch (error) {
      thrown.push(error);
      waiting.push("stop");
    }
  }

  const instance = bindings();
  await instance({ module_or_path: module });
  const listener = {
    receive: (/** @type {string} */ line) => guarded(() => onLine(line)),
    poll: () => waiting.shift() ?? guarded(() => callersPoll?.()),
  };
  const session = new instance.ProtocolSession(listener, ruleSets);

  return {
    send(lines, poll) {
      waiting.push(lines);
      if (isBusy) return true;
      [isBusy, callersPoll] = [true, poll];
      let goesOn = true;
      try {
        while (waiting.length > 0) goesOn = session.feed(String(waiting.shift()));
      } finally {
        isBusy = false;
      }
      if (thrown.length > 0) throw thrown.splice(0)[0];
      return goesOn;
    },
  };
}
