// Requests to the server over a WebSocket, which is opened when first needed and again if lost.

/**
 * @typedef {object} Pending
 * @property {(answer: any) => void} resolve
 * @property {(error: Error) => void} reject
 * @property {(progress: any) => void} [onProgress]
 */

const GONE = "the server does not answer: run alquerque-engine gui again, and the game goes on";

export class Socket {
  #url;
  /** @type {Promise<WebSocket> | null} */
  #connection = null;
  /** @type {Map<number, Pending>} */
  #pending = new Map();
  #lastId = 0;

  /** @param {string} path */
  constructor(path) {
    this.#url = `ws://${location.host}${path}`;
  }

  /**
   * @param {object} request
   * @param {Pending["onProgress"]} [onProgress]
   * @returns {Promise<any>}
   */
  ask(request, onProgress) {
    const id = ++this.#lastId;
    this.#connection ??= this.#connect();
    this.#connection.then((socket) => socket.send(JSON.stringify({ id, ...request })));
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
    this.#connection?.then((socket) => socket.close());
    this.#connection = null;
  }

  #connect() {
    const socket = new WebSocket(this.#url);
    /** @type {Promise<WebSocket>} */
    const connection = new Promise((resolve) => {
      socket.onopen = () => resolve(socket);
    });
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = () => {
      if (this.#connection !== connection) return;
      for (const { reject } of this.#pending.values()) reject(new Error(GONE));
      this.close();
    };
    return connection;
  }

  /** @param {{id: number, progress?: unknown, answer?: unknown, error?: string}} reply */
  #receive({ id, progress, answer, error }) {
    const pending = this.#pending.get(id);
    if (progress !== undefined) return pending?.onProgress?.(progress);
    this.#pending.delete(id);
    if (error === undefined) pending?.resolve(answer);
    else pending?.reject(new Error(error));
  }
}
