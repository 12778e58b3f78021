/** @import { Side } from "./notation.js" */
/** @import { Times } from "./engine.js" */

/** A game clock with an increment, which can be wound back with the turns. */
export class Clock {
  /** @type {{side: Side, since: number} | null} */
  #running = null;
  #left;
  #history;

  /** @param {{left: Times, history: Times[]}} saved `history` is the clock as each turn began */
  constructor({ left, history }) {
    this.#left = left;
    this.#history = history;
  }

  /** @type {(minutes: number, seconds: number) => Clock} */
  static of(minutes, seconds) {
    const left = { white: minutes * 60_000, black: minutes * 60_000, increment: seconds * 1000 };
    return new Clock({ left, history: [left] });
  }

  /** @returns {Times} */
  get times() {
    if (!this.#running) return this.#left;
    const { side, since } = this.#running;
    const left = Math.round(this.#left[side] - (performance.now() - since));
    return { ...this.#left, [side]: Math.max(0, left) };
  }

  /** @param {Side | null} side whose time runs from now on */
  run(side) {
    this.#left = this.times;
    this.#running = side && { side, since: performance.now() };
  }

  /** @param {Side} side that has finished its turn */
  press(side) {
    this.run(null);
    this.#left = { ...this.#left, [side]: this.#left[side] + this.#left.increment };
    this.#history.push(this.#left);
  }

  /** @param {number} ply */
  windBack(ply) {
    this.#running = null;
    this.#history.length = ply + 1;
    this.#left = this.#history[ply];
  }

  toJSON() {
    return { left: this.times, history: this.#history };
  }
}

/** @param {number} milliseconds */
export function clockFace(milliseconds) {
  const seconds = Math.floor(milliseconds / 1000);
  const tenths = seconds < 10 ? `.${Math.floor(milliseconds / 100) % 10}` : "";
  return `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}${tenths}`;
}
