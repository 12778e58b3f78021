// Makes the engines take their turns.

import { Engine } from "./engine.js";
import { SIDES } from "./notation.js";
import { upTo } from "./rules.js";
import { sentence } from "./text.js";

/** @import { Side } from "./notation.js" */
/** @import { Line } from "./rules.js" */
/** @import { Session } from "./session.js" */

/** An instant reply is hard to follow, so it is held back, unless the clock is this low. */
const PAUSE_MS = 450;
const HURRY_MS = 20_000;

export class Opponents {
  #engines = { white: new Engine(), black: new Engine() };
  /** @type {Line | null} */
  #thinkingOn = null;
  #session;
  #boardAtRest;

  /**
   * @param {Session} session
   * @param {() => Promise<unknown>} boardAtRest
   */
  constructor(session, boardAtRest) {
    this.#session = session;
    this.#boardAtRest = boardAtRest;
  }

  sync() {
    const { game, mover, result, people } = this.#session;
    const level = mover && game.players[mover].level;
    const line = level ? game.line : null;
    for (const side of SIDES) {
      if (result || people.includes(side)) this.#engines[side].quit();
      else if (line !== this.#thinkingOn) this.#engines[side].stop();
    }
    if (line === this.#thinkingOn) return;
    this.#thinkingOn = line;
    if (!line || !mover || !level) return;
    this.#takeTurn(line, mover, level).catch((error) => {
      if (line !== this.#thinkingOn) return;
      this.#session.setMode("paused");
      this.#session.tell(sentence(error), true);
    });
  }

  /** The next `sync` starts fresh engines. */
  restart() {
    for (const side of SIDES) this.#engines[side].quit();
    this.#thinkingOn = null;
  }

  /** @type {(line: Line, side: Side, level: number) => Promise<void>} */
  async #takeTurn(line, side, level) {
    const times = this.#session.game.clock?.times ?? null;
    const hurried = times !== null && times[side] < HURRY_MS;
    const pause = new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    const turn = await this.#engines[side].turn(upTo(line), level, times);
    if (!hurried) await Promise.all([pause, this.#boardAtRest()]);
    if (line === this.#thinkingOn) await this.#session.play(turn);
  }
}
