// A turn that a person enters point by point. The back end judges every point.

import * as rules from "../rules.js";

/** @import { Move, Next, Route, Turn } from "../rules.js" */
/** @import { Session } from "./session.js" */
/** @import { Node } from "./tree.js" */

export class Entry {
  /** @type {{move: Move, next: Next} | null} Null while no turn may be entered. */
  progress = null;
  /** @type {Node | null} */
  #node = null;
  /** Points are judged in the order chosen, however fast they come. */
  #queue = Promise.resolve();
  #session;
  #onChange;

  /**
   * @param {Session} session
   * @param {(moved?: Move) => void} onChange given the part of the turn that was just made
   */
  constructor(session, onChange) {
    this.#session = session;
    this.#onChange = onChange;
  }

  /** The point of the man that is being moved. */
  get selected() {
    return this.progress?.move.path.at(-1) ?? null;
  }

  /** What has been done so far, once a man has moved or left the board. */
  get begun() {
    const move = this.progress?.move;
    return move && (move.huff !== null || move.path.length > 1) ? move : null;
  }

  /**
   * What is left to do of a turn, unless the turn so far has gone another way.
   * @type {(turn: Turn) => Move | null}
   */
  restOf(turn) {
    const { begun } = this;
    if (!begun) return turn;
    if (begun.path.length < 2) return begun.huff === turn.huff ? { ...turn, huff: null } : null;
    const way = this.progress?.next.completions?.find(({ text }) => text === turn.text);
    const legs = begun.taken.length;
    return way ? { huff: null, path: way.path.slice(legs), taken: way.taken.slice(legs) } : null;
  }

  /** The turns that are still possible, or none if that is all of them. */
  async openTurns() {
    await this.#queue;
    const { begun } = this;
    if (!begun) return [];
    const { completions } = await this.#ask({ ...begun, path: begun.taken[0] ? begun.path : [] });
    if (!completions) throw new Error("there are too many ways to go on from here");
    return [...new Set(completions.map(({ text }) => text))];
  }

  /** Begins afresh if the session shows another position. */
  sync() {
    const node = this.#session.takesTurn ? this.#session.node : null;
    if (node === this.#node) return;
    this.#node = node;
    this.progress = null;
    if (node) this.cancel();
  }

  cancel() {
    this.#enqueue(() => this.#follow({ huff: null, path: [] }));
  }

  /** Ends a chain that could go on. */
  stop() {
    this.#enqueue(() => this.#finish());
  }

  /** @param {string} point */
  choose(point) {
    this.#enqueue(async () => {
      if (!this.progress || !this.#node) return;
      const { huff, path } = this.progress.move;
      const { position } = this.#node;
      if (point === this.selected) {
        return path.length > 1 ? this.#finish() : this.#follow({ huff, path: [] });
      }
      if (!this.begun && position.marked.includes(point)) {
        return this.#follow({ huff: point, path: [] }, true);
      }
      if (path.length === 0 || (path.length === 1 && position[position.side].includes(point))) {
        return this.#follow({ huff, path: [point] });
      }
      return this.#follow({ huff, path: [...path, point] }, true);
    });
  }

  /** @type {(from: string, to: string) => void} */
  drop(from, to) {
    this.#enqueue(async () => {
      if (!this.progress || this.selected !== from) return;
      const { huff, path } = this.progress.move;
      await this.#follow({ huff, path: [...path, to] });
    });
  }

  /** @param {Route} route */
  #ask({ huff, path }) {
    const { game, node } = this.#session;
    return rules.next(game.ruleSet.variant, node.position.fen, { huff, path });
  }

  /** @type {(route: Route, animated?: boolean) => Promise<void>} */
  async #follow(route, animated = false) {
    const node = this.#node;
    if (!node) return;
    const next = await this.#ask(route);
    if (node !== this.#node) return;
    const { huff, path } = route;
    this.progress = { move: { huff, path, taken: next.taken }, next };
    const leg = { huff: path[0] ? null : huff, path: path.slice(-2), taken: next.taken.slice(-1) };
    this.#onChange(animated ? leg : undefined);
    if (next.points.length === 0) await this.#finish();
    else if ((huff || path[0]) && this.#session.notice) this.#session.changed();
  }

  async #finish() {
    if (!this.progress?.next.complete) return;
    const { huff, path } = this.progress.move;
    await this.#session.move((huff ? `x${huff}` : "") + path.join(""));
  }

  /** @param {() => Promise<void>} action */
  #enqueue(action) {
    this.#queue = this.#queue.then(action).catch(this.#session.fail);
  }
}
