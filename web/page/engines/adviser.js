// The engine at full strength on the position shown: its best lines, or a hint.

import { Engine, FULL_STRENGTH } from "../engine.js";
import * as rules from "../rules.js";

/** @import { Analysis } from "../engine.js" */
/** @import { Entry } from "../game/entry.js" */
/** @import { Session } from "../game/session.js" */

export class Adviser {
  /** @type {Analysis | null} */
  analysis = null;
  /** @type {rules.Turn | null} */
  hint = null;
  seeksHint = false;
  #engine = new Engine();
  #subject = "";
  /** @type {{isMidTurn: boolean} | null} The hint that is shown or sought. */
  #request = null;
  #session;
  #onChange;

  /**
   * @param {Session} session
   * @param {() => void} onChange
   */
  constructor(session, onChange) {
    this.#session = session;
    this.#onChange = onChange;
  }

  sync() {
    const { game, node, state, takesTurn, fail } = this.#session;
    const subject = [state, takesTurn, node.id].join();
    if (subject === this.#subject) return;
    this.#subject = subject;
    this.analysis = null;
    this.#dropHint();
    if (state !== "analysing") return this.#engine.quit();
    if (!takesTurn) return this.#engine.stop();
    const analysed = this.#engine.analyse(game.textUpTo(node), (news) => {
      this.analysis = { lines: [], values: [], ...this.analysis, ...news };
      this.#onChange();
    });
    analysed.catch(fail);
  }

  /**
   * A hint on how to go on is worth nothing once the turn has been begun again.
   * @param {Entry} entry
   */
  follow(entry) {
    if (!this.#request?.isMidTurn || entry.begun) return;
    this.#dropHint();
    this.#engine.stop();
  }

  /** The next `sync` starts a fresh engine. */
  restart() {
    this.#engine.quit();
    this.#subject = "";
  }

  /**
   * Looks for the best way to go on with the turn that is being entered.
   * @param {Entry} entry
   */
  async askHint(entry) {
    const request = { isMidTurn: false };
    const game = this.#session.game.textUpTo(this.#session.node);
    this.#dropHint();
    this.#request = request;
    this.seeksHint = true;
    this.#onChange();
    try {
      const among = await entry.openTurns();
      request.isMidTurn = among.length > 0;
      this.follow(entry);
      if (request !== this.#request) return;
      const text = await this.#engine.turn(game, FULL_STRENGTH, null, among);
      if (among[0] && !among.includes(text)) throw new Error("this engine hints only whole turns");
      const { turn } = await rules.play(game, text);
      if (request === this.#request) this.hint = turn;
    } finally {
      if (request === this.#request) this.seeksHint = false;
      this.#onChange();
    }
  }

  #dropHint() {
    this.hint = this.#request = null;
    this.seeksHint = false;
  }
}
