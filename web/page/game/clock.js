/** @import { Times } from "../engine.js" */
/** @import { Side } from "./side.js" */

export const LOW_TIME_MS = 10_000;

/** A game clock with an increment. */
export class Clock {
  /** @type {{side: Side, since: number} | null} */
  #running = null;
  #left;

  /** @param {Times} times */
  constructor(times) {
    this.#left = times;
  }

  /** @type {(minutes: number, seconds: number) => Clock} */
  static of(minutes, seconds) {
    const each = minutes * 60_000;
    return new Clock({ white: each, black: each, increment: seconds * 1000 });
  }

  /** @returns {Times} */
  get times() {
    if (!this.#running) return this.#left;
    const { side, since } = this.#running;
    const left = Math.round(this.#left[side] - (performance.now() - since));
    return { ...this.#left, [side]: Math.max(0, left) };
  }

  /** Stops the clock at these times. */
  set times(times) {
    this.#running = null;
    this.#left = times;
  }

  /** @param {Side | null} side whose time runs from now on */
  run(side) {
    this.#left = this.times;
    this.#running = side && { side, since: performance.now() };
  }
}
