// The far end of one of the page's sockets.

import bindings from "../engine/built/bindings.js";

/** @import { Part } from "./tables.js" */

/**
 * A question, a job, or what the last job wanted.
 * @typedef {object} Order
 * @property {WebAssembly.Module} wasm
 * @property {string} [question]
 * @property {string} [job]
 * @property {Part[]} [parts]
 * @property {boolean} [mayFetch]
 */

const instance = bindings();
/** @type {Promise<unknown> | undefined} */
let loaded;
/** @type {InstanceType<typeof instance.JobRunner> | undefined} */
let runner;

/** @param {string} text */
const reply = (text) => self.postMessage(text);

/** @param {Order} order */
async function carryOut({ wasm, question, job, parts = [], mayFetch = false }) {
  loaded ??= instance({ module_or_path: wasm });
  await loaded;
  if (question !== undefined) return reply(instance.answer(question));
  runner ??= new instance.JobRunner({ receive: reply });
  if (job !== undefined) return runner.begin(job);
  for (const { name, size, start, bytes } of parts) runner.supply(name, size, start, bytes);
  runner.resume(mayFetch);
}

// A rejected promise would not reach the page, as an error does.
self.onmessage = ({ data }) => carryOut(data).catch((error) => reportError(error));
