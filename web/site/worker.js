// The far end of one of the page's sockets.

import { instantiate } from "../engine/instance.js";

/** @import { Call } from "../engine/instance.js" */
/** @import { Part } from "./ranges.js" */

/**
 * A question, a job, or what the last job wanted.
 * @typedef {object} Order
 * @property {WebAssembly.Module} wasm
 * @property {string} [question]
 * @property {string} [job]
 * @property {Part[]} [parts]
 * @property {boolean} [mayFetch]
 */

/** @type {Promise<Call> | undefined} */
let instance;

/** @param {Order} order */
async function carryOut({ wasm, question, job, parts = [], mayFetch }) {
  instance ??= instantiate(wasm, (reply) => self.postMessage(reply));
  const call = await instance;
  if (question !== undefined) return call("answer", [question]);
  if (job !== undefined) return call("begin_job", [job]);
  for (const { name, size, start, bytes } of parts)
    call("supply", [name, bytes], size ?? -1, start);
  call("resume_job", [], Number(mayFetch));
}

// A rejected promise would not reach the page, as an error does.
self.onmessage = ({ data }) => carryOut(data).catch((error) => reportError(error));
