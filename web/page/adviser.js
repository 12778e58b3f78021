// The engine at full strength: hints, the best lines, and the review of a game.

import { Engine, FULL_STRENGTH } from "./engine.js";
import { upTo } from "./rules.js";
import { sentence } from "./text.js";

/** @import { Analysis } from "./engine.js" */
/** @import { Line } from "./rules.js" */
/** @import { Session } from "./session.js" */

export class Adviser {
  /** @type {Analysis | null} Of the position shown. */
  analysis = null;
  /** @type {string | null} */
  hint = null;
  /** @type {Line | null} */
  reviewing = null;
  /** @type {Line | null} A review that failed is not begun again unasked. */
  #lastReviewed = null;
  #analyst = new Engine();
  #reviewer = new Engine();
  #subject = "";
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

  get reviewed() {
    const { notes } = this.#session.game;
    return notes.length > 0 && !notes.includes(null);
  }

  sync() {
    const { game, line, ply, mode, result, takesTurn } = this.#session;
    if (this.reviewing !== game.line) this.#endReview();
    const worthReviewing = result && game.line.turns.length > 0 && !this.reviewed;
    if (worthReviewing && this.#lastReviewed !== game.line) this.review();

    const subject = JSON.stringify([mode, takesTurn, upTo(line, ply)]);
    if (subject === this.#subject) return;
    this.#subject = subject;
    this.analysis = this.hint = null;
    if (mode !== "analysing") return this.#analyst.quit();
    if (!takesTurn) return this.#analyst.stop();
    const analysed = this.#analyst.analyse(upTo(line, ply), (news) => {
      this.analysis = { lines: [], values: [], ...this.analysis, ...news };
      this.#onChange();
    });
    analysed.catch(this.#report);
  }

  /** The next `sync` starts a fresh engine. */
  restart() {
    this.#analyst.quit();
    this.#subject = "";
  }

  askHint() {
    const { line, ply } = this.#session;
    this.#session.tell("Looking for a good turn…");
    this.#analyst.turn(upTo(line, ply), FULL_STRENGTH, null).then((turn) => {
      this.hint = turn;
      this.#session.tell(`Try ${turn}.`);
    }, this.#report);
  }

  review() {
    const { game } = this.#session;
    this.reviewing = this.#lastReviewed = game.line;
    game.notes = game.line.fens.map(() => null);
    const reviewed = this.#reviewer.review(upTo(game.line), (note) => {
      game.notes[note.ply] = note;
      this.#onChange();
    });
    reviewed.catch(this.#report).finally(() => {
      this.#endReview();
      this.#onChange();
    });
  }

  #endReview() {
    this.reviewing = null;
    this.#reviewer.quit();
  }

  /** @param {unknown} error */
  #report = (error) => this.#session.tell(sentence(error), true);
}
