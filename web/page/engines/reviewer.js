// Has the engine go through the game, and notes its findings on the nodes.

import { Engine } from "../engine.js";
import { plays } from "../game/lineup.js";

/** @import { Session } from "../game/session.js" */
/** @import { Node } from "../game/tree.js" */
/** @import { EngineProfile } from "../rules.js" */

export class Reviewer {
  /** @type {{end: Node, done: number, total: number} | null} */
  progress = null;
  /** @type {Node | null} A review that failed is not begun again unasked. */
  #lastEnd = null;
  #engine = new Engine();
  #session;
  #profile;
  #onChange;

  /**
   * @param {Session} session
   * @param {EngineProfile} profile
   * @param {() => void} onChange
   */
  constructor(session, profile, onChange) {
    this.#session = session;
    this.#profile = profile;
    this.#onChange = onChange;
  }

  get isDone() {
    const played = this.#session.game.end.path();
    return played.length > 1 && played.every(({ notes }) => notes.score);
  }

  /** Reviews a finished game unasked. */
  sync() {
    const { game, connected } = this.#session;
    const { end, result, ruleSet } = game;
    if (this.progress && this.progress.end !== end) {
      this.#end();
      this.#lastEnd = null;
    }
    if (!connected) this.#lastEnd = null;
    const isDue = connected && result && end.parent && plays(this.#profile, ruleSet);
    if (isDue && this.#lastEnd !== end && !this.isDone) this.review();
  }

  review() {
    const session = this.#session;
    const { game } = session;
    const played = game.end.path();
    const progress = { end: game.end, done: 0, total: played.length };
    this.#end();
    this.progress = progress;
    this.#lastEnd = game.end;
    const reviewed = this.#engine.review(game.textUpTo(game.end), ({ ply, score, fault }) => {
      game.annotate(played[ply], { score });
      if (played[ply + 1]) game.annotate(played[ply + 1], { fault: fault ?? undefined });
      progress.done++;
      this.#onChange();
    });
    reviewed.catch(session.fail).finally(() => {
      if (this.progress !== progress) return;
      this.#end();
      session.changed(session.notice);
    });
    this.#onChange();
  }

  #end() {
    this.progress = null;
    this.#engine.quit();
  }
}
