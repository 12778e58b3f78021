// Numbered requests over a connection, which is opened when first needed and again if lost.

import { connect, WHEN_LOST } from "./transport.js";

/** @import { Connection, Reply } from "./transport.js" */

/**
 * @typedef {object} Pending
 * @property {(answer: any) => void} resolve
 * @property {(error: Error) => void} reject
 * @property {(progress: any) => void} [onProgress]
 */

/** What an open request is rejected with when its connection is lost. */
export class Disconnected extends Error {}

/**
 * Half of a surrogate pair, as a box's length limit may leave, would make a request unreadable.
 * @type {(key: string, value: unknown) => unknown}
 */
const wellFormed = (_, value) =>
  typeof value === "string" ? value.replace(/\p{Cs}/gu, "\ufffd") : value;

export class Socket {
  #path;
  #onLost;
  /** @type {Connection | null} */
  #connection = null;
  /** @type {Map<number, Pending>} */
  #pending = new Map();
  #lastId = 0;

  /**
   * @param {string} path
   * @param {() => void} [onLost] called when the connection fails, or closes by itself
   */
  constructor(path, onLost) {
    this.#path = path;
    this.#onLost = onLost;
  }

  /**
   * @param {object} request
   * @param {Pending["onProgress"]} [onProgress]
   * @returns {Promise<any>}
   */
  ask(request, onProgress) {
    const id = ++this.#lastId;
    this.#connection ??= connect(
      this.#path,
      (reply) => this.#receive(reply),
      () => this.#lose(),
    );
    this.#connection.send(JSON.parse(JSON.stringify({ id, ...request }, wellFormed)));
    return new Promise((resolve, reject) => this.#pending.set(id, { resolve, reject, onProgress }));
  }

  /** Leaves every open request unanswered for good. Tells whether there was one. */
  forget() {
    const waiting = this.#pending.size > 0;
    this.#pending.clear();
    return waiting;
  }

  close() {
    this.forget();
    this.#connection?.close();
    this.#connection = null;
  }

  #lose() {
    for (const { reject } of this.#pending.values()) reject(new Disconnected(WHEN_LOST));
    this.close();
    this.#onLost?.();
  }

  /** @param {Reply} reply */
  #receive({ id, progress, answer, error }) {
    const pending = this.#pending.get(id);
    if (progress !== undefined) return pending?.onProgress?.(progress);
    this.#pending.delete(id);
    if (error === undefined) pending?.resolve(answer);
    else pending?.reject(new Error(error));
  }
}
