// Makes the engines take their turns.

import { Engine } from "../engine.js";
import { SIDES } from "../game/side.js";
import { Disconnected } from "../socket.js";

/** @import { Session } from "../game/session.js" */
/** @import { Side } from "../game/side.js" */
/** @import { Node } from "../game/tree.js" */

/** An instant reply is hard to follow, so it is held back, unless the clock is this low. */
const PAUSE_MS = 450;
const HURRY_MS = 20_000;

export class Opponents {
  #engines = { white: new Engine(), black: new Engine() };
  /** @type {{node: Node, side: Side, level: number} | null} */
  #task = null;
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
    const { game, mover } = this.#session;
    const level = mover && game.levels[mover];
    const isNew = (level ? game.end : undefined) !== this.#task?.node;
    for (const side of SIDES) {
      if (game.result || game.people.includes(side)) this.#engines[side].quit();
      else if (isNew) this.#engines[side].stop();
    }
    if (!isNew) return;
    const task = level ? { node: game.end, side: mover, level } : null;
    this.#task = task;
    if (!task) return;
    this.#takeTurn(task).catch((error) => {
      if (task !== this.#task) return;
      if (!(error instanceof Disconnected)) this.#session.enter("paused");
      this.#session.fail(error);
    });
  }

  /** The next `sync` starts fresh engines. */
  restart() {
    for (const side of SIDES) this.#engines[side].quit();
    this.#task = null;
  }

  /** @param {{node: Node, side: Side, level: number}} task */
  async #takeTurn(task) {
    const { node, side, level } = task;
    const { game } = this.#session;
    const times = game.clock?.times ?? null;
    const hurried = times !== null && times[side] < HURRY_MS;
    const pause = new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    const turn = await this.#engines[side].turn(game.textUpTo(node), level, times);
    if (!hurried) await Promise.all([pause, this.#boardAtRest()]);
    if (task === this.#task) await this.#session.play(turn);
  }
}
