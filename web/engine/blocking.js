// An engine in the caller's thread.

import { compile, instantiate } from "./instance.js";

/** @type {typeof import("./types.js").loadEngine} */
export async function loadEngine(onLine, { wasm, ruleSets = [] } = {}) {
  /** @type {string[]} Lines that a listener sends wait here, since the module is not re-entrant. */
  const waiting = [];
  /** @type {unknown[]} An exception must not unwind the module, so it is thrown after the call. */
  const thrown = [];
  /** @type {(() => string | undefined) | undefined} */
  let callersPoll;
  /** @type {(line: string) => void} */
  let listener = (refusal) => thrown.push(new Error(refusal));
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

  const call = await instantiate(
    await compile(wasm),
    (line) => guarded(() => listener(line)),
    () => waiting.shift() ?? guarded(() => callersPoll?.()),
  );
  for (const toml of ruleSets) call("add_rule_set", [toml]);
  if (thrown.length > 0) throw thrown[0];
  listener = onLine;

  return {
    send(lines, poll) {
      waiting.push(lines);
      if (isBusy) return true;
      [isBusy, callersPoll] = [true, poll];
      let goesOn = true;
      try {
        while (waiting.length > 0) goesOn = Boolean(call("feed", waiting.splice(0, 1)));
      } finally {
        isBusy = false;
      }
      if (thrown.length > 0) throw thrown.splice(0)[0];
      return goesOn;
    },
  };
}
