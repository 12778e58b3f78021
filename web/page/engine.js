// One engine process, which lives as long as its socket. A new job ends the one before.

import * as rules from "./rules.js";
import { Disconnected, Socket } from "./socket.js";

/** @import { GameText, Turn } from "./rules.js" */

/** @typedef {{text: string, advantage: number}} Score For White; `advantage` is from -1 to 1. */
/** @typedef {{score: Score, meaning: string, isEstimate: boolean, depth: number, turns: Turn[]}} BestLine */
/** @typedef {string} Value The engine's word, such as "win", "cursed-win" or "draw-or-loss". */
/** @typedef {{turn: Turn, value: Value}} ExactValue */
/** @typedef {{lines: BestLine[], values: ExactValue[]}} Analysis Each list has the best first. */
/** @typedef {{name: string, mark: string, better: string[]}} Fault */
/** @typedef {{ply: number, score: Score, fault: Fault | null}} Note On a position and its turn. */
/** @typedef {{white: number, black: number, increment: number}} Times In milliseconds. */

/** @typedef {"win" | "draw" | "loss"} Result For the side to move. */
/**
 * @typedef {object} Outlook
 * @property {Result | null} due what the side to move is known to be able to secure
 * @property {Record<string, [least: Result, most: Result] | undefined>} turns
 */

export const FULL_STRENGTH = 10;

export class Engine {
  #socket = new Socket("/engine");
  /** Goes up whenever a job is given up. */
  #epoch = 0;

  /**
   * Chooses among the turns given or, if none is, among all.
   * @type {(game: GameText, level: number, clock: Times | null, among?: string[]) => Promise<string>}
   */
  turn(game, level, clock, among = []) {
    return this.#begin({ ask: "turn", game, level, clock, among });
  }

  /** @type {(game: GameText, onProgress: (news: Partial<Analysis>) => void) => Promise<void>} */
  analyse(game, onProgress) {
    return this.#begin({ ask: "analyse", game }, onProgress);
  }

  /** @type {(game: GameText, onNote: (note: Note) => void) => Promise<void>} */
  review(game, onNote) {
    return this.#begin({ ask: "review", game }, onNote);
  }

  /** @type {(game: GameText) => Promise<Outlook>} */
  outlook(game) {
    return this.#begin({ ask: "outlook", game });
  }

  /** A turn that keeps the exact value, and not always the same. @type {(game: GameText) => Promise<string>} */
  defend(game) {
    return this.#begin({ ask: "defend", game, chance: Math.floor(Math.random() * 60) });
  }

  /** The job's promise never settles. */
  stop() {
    this.#epoch++;
    if (this.#socket.forget()) this.#begin({ ask: "stop" }).catch(() => this.quit());
  }

  /** Ends the process. The next job starts another. */
  quit() {
    this.#epoch++;
    this.#socket.close();
  }

  /** @type {Socket["ask"]} */
  async #begin(job, onProgress) {
    const epoch = ++this.#epoch;
    this.#socket.forget();
    try {
      return await this.#socket.ask(job, onProgress);
    } catch (error) {
      if (!(error instanceof Disconnected)) throw error;
      // This fails too if the connection has gone. If not, waiting for it would mend nothing.
      await rules.about();
      if (epoch !== this.#epoch) return new Promise(() => {});
      throw new Error("the engine cannot be reached: check the connection, and try again");
    }
  }
}
