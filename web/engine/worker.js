// The worker that `startEngine` starts. Its first message holds the options, and the rest commands.

import { listen } from "./bells.js";
import { importFromNode, isNode, openSession } from "./session.js";

/** @import { Addresses } from "./bells.js" */
/** @import { BlockingEngine } from "./types.js" */

/** @typedef {{line: string, bells?: Addresses, rung?: string}} Command */
/** @typedef {{line?: string, isReady?: true, hasEnded?: true, error?: string}} Notice */

/** @type {typeof import("node:worker_threads") | undefined} */
let threads;
/** @type {BlockingEngine | undefined} */
let engine;
/** @type {Set<string>} */
const heard = new Set();

/** @param {Notice} notice */
const tell = (notice) => (threads?.parentPort ?? self).postMessage(notice);

/** @type {(command: Command) => () => string | undefined} */
function pollFor({ line, bells = {} }) {
  const port = threads?.parentPort;
  if (port) return () => threads?.receiveMessageOnPort(port)?.message.line;
  const canRing = (/** @type {[string, string]} */ [command, address]) =>
    command === "stop" ||
    (!heard.has(address) && (command !== "ponderhit" || line.includes("ponder")));
  return listen(Object.fromEntries(Object.entries(bells).filter(canRing)), heard);
}

/** @param {any} message */
async function receive(message) {
  try {
    if (!engine) {
      engine = await openSession(message.wasm, (line) => tell({ line }), message.ruleSets);
      return tell({ isReady: true });
    }
    // Of the commands that a bell has brought early, only this one would be answered twice.
    if (heard.delete(message.rung) && message.line.trim() === "isready") return;
    if (!engine.send(message.line, pollFor(message))) tell({ hasEnded: true });
  } catch (error) {
    tell({ error: error instanceof Error ? error.message : String(error) });
  }
}

if (isNode) {
  // Bundlers refuse a worker that awaits at its top level.
  importFromNode("worker_threads").then((module) => {
    threads = module;
    threads?.parentPort?.on("message", receive);
  });
} else {
  self.onmessage = ({ data }) => receive(data);
  tell({});
}
