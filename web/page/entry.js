// A turn that a person enters point by point. The server judges every point.

import { readFen, removedBy, writeRoute } from "./notation.js";
import * as rules from "./rules.js";
import { sentence } from "./text.js";

/** @import { Route } from "./notation.js" */
/** @import { Next } from "./rules.js" */
/** @import { Session } from "./session.js" */

/** @typedef {{fen: string, route: Route, next: Next}} Progress */

export class Entry {
  /** @type {Progress | null} Null while no turn may be entered. */
  progress = null;
  #session;
  #onChange;
  #position = "";
  /** Points are judged in the order chosen, however fast they come. */
  #queue = Promise.resolve();

  /**
   * @param {Session} session
   * @param {(moved?: Route) => void} onChange given the part of the turn that was just made
   */
  constructor(session, onChange) {
    this.#session = session;
    this.#onChange = onChange;
  }

  /** The point of the man that is being moved. */
  get selected() {
    return this.progress?.route.path.at(-1) ?? null;
  }

  /** Whether a man has moved or left the board. */
  get begun() {
    const route = this.progress?.route;
    return route !== undefined && (route.huff !== null || route.path.length > 1);
  }

  /** The men as the turn so far leaves them. */
  get men() {
    const { men, side } = readFen(this.#session.fen);
    if (!this.progress) return men;
    const { route } = this.progress;
    for (const point of [...removedBy(route), route.path[0]]) men.delete(point);
    return this.selected ? men.set(this.selected, side) : men;
  }

  /** Begins afresh if the session shows another position. */
  sync() {
    const { takesTurn, line, fen } = this.#session;
    const position = takesTurn ? `${line.variant} ${fen}` : "";
    if (position === this.#position) return;
    this.#position = position;
    this.progress = null;
    if (takesTurn) this.cancel();
  }

  cancel() {
    this.#enqueue(() => this.#follow({ huff: null, path: [] }));
  }

  /** Ends a chain that could go on. */
  stop() {
    this.#enqueue(async () => {
      if (this.progress?.next.complete) await this.#session.enter(writeRoute(this.progress.route));
    });
  }

  /** @param {string} point */
  choose(point) {
    this.#enqueue(async () => {
      if (!this.progress) return this.#follow({ huff: null, path: [point] });
      const { huff, path } = this.progress.route;
      const { men, side, marked } = readFen(this.progress.fen);
      if (point === this.selected) {
        if (this.progress.next.complete) return this.stop();
        return this.#follow({ huff, path: path.length > 1 ? path : [] });
      }
      if (!this.begun && marked.includes(point)) {
        return this.#follow({ huff: point, path: [] }, { huff: point, path: [] });
      }
      if (path.length === 0 || (path.length === 1 && men.get(point) === side)) {
        return this.#follow({ huff, path: [point] });
      }
      const leg = { huff: null, path: [...path.slice(-1), point] };
      return this.#follow({ huff, path: [...path, point] }, leg);
    });
  }

  /** @type {(from: string, to: string) => void} */
  drop(from, to) {
    this.#enqueue(async () => {
      if (!this.progress || this.selected !== from) return;
      const { huff, path } = this.progress.route;
      await this.#follow({ huff, path: [...path, to] });
    });
  }

  /** @type {(route: Route, moved?: Route) => Promise<void>} */
  async #follow(route, moved) {
    const position = this.#position;
    if (!position) return;
    const { fen, line } = this.#session;
    const next = await rules.next(line.variant, fen, writeRoute(route));
    if (position !== this.#position) return;
    this.progress = { fen, route, next };
    this.#onChange(moved);
    if (next.complete && next.points.length === 0) await this.#session.enter(writeRoute(route));
    else if (writeRoute(route) && this.#session.notice.error) this.#session.tell("");
  }

  /** @param {() => Promise<void>} action */
  #enqueue(action) {
    this.#queue = this.#queue.then(action).catch((error) => {
      this.#session.tell(sentence(error), true);
    });
  }
}
