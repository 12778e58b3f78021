// The game in this tab and the place in it that is shown. Every change sends a "change" event.

import { opponent, readFen, SIDES } from "./notation.js";
import * as rules from "./rules.js";
import { capitalized } from "./text.js";

/** @import { Clock } from "./clock.js" */
/** @import { Note } from "./engine.js" */
/** @import { Side } from "./notation.js" */
/** @import { Line, Result } from "./rules.js" */

/** @typedef {{name: string, level: number | null}} Player A person has no level. */
/**
 * @typedef {object} Game
 * @property {Line} line
 * @property {Record<Side, Player>} players
 * @property {Clock | null} clock
 * @property {Result | null} verdict an end that is not on the board, such as a resignation
 * @property {string} [story] how the sides were chosen
 * @property {(Note | null)[]} notes the review, by ply
 */
/** @typedef {"playing" | "paused" | "analysing" | "editing"} Mode */

export class Session extends EventTarget {
  /** @type {Mode} */
  mode = "playing";
  /** @type {{line: Line, branch: number} | null} Turns tried in analysis, from ply `branch` on. */
  variation = null;
  flipped = false;
  /** What the player was last told; the next change clears it. */
  notice = { text: "", error: false };

  /** @param {Game} game */
  constructor(game) {
    super();
    this.game = game;
    this.ply = game.line.turns.length;
  }

  /** The line that is shown. */
  get line() {
    return this.variation?.line ?? this.game.line;
  }

  get fen() {
    return this.line.fens[this.ply];
  }

  get atEnd() {
    return this.ply === this.line.turns.length;
  }

  get result() {
    return this.game.verdict ?? this.game.line.result;
  }

  /** The side to move in the game, while it is being played. */
  get mover() {
    return this.mode === "playing" && !this.result ? this.#sideAt(-1) : null;
  }

  get people() {
    return SIDES.filter((side) => this.game.players[side].level === null);
  }

  /** Whether a person may enter a turn in the position shown. */
  get takesTurn() {
    if (this.mode === "analysing") return !(this.atEnd && this.line.result);
    return this.atEnd && this.mover !== null && this.people.includes(this.mover);
  }

  /** The ply before a person's last turn, or -1. */
  get takeBackPly() {
    const { line } = this.game;
    return line.turns.findLastIndex((_, ply) => this.people.includes(this.#sideAt(ply)));
  }

  /** @type {(game: Game, mode: Mode) => void} */
  begin(game, mode) {
    Object.assign(this, { game, mode, variation: null, ply: game.line.turns.length });
    this.flipped = this.people.join() === "black";
    this.#changed();
  }

  /** @param {string} turn entered by a person in the position shown */
  async enter(turn) {
    const { line, ply, mode } = this;
    if (mode !== "analysing") return this.play(turn);
    const tried = await extended(line, ply, turn);
    if (this.line !== line || this.ply !== ply || this.mode !== mode) return;
    const { game } = this;
    if (line === game.line && this.atEnd && this.people.length === 2 && !this.result) {
      return this.#advance(tried);
    }
    if (tried.turns[ply] !== line.turns[ply]) {
      const branch = tried.turns.findIndex((played, index) => played !== game.line.turns[index]);
      this.variation = branch < 0 ? null : { line: tried, branch };
    }
    this.ply = ply + 1;
    this.#changed();
  }

  /** @param {string} turn the game's next */
  async play(turn) {
    const { line } = this.game;
    const longer = await extended(line, line.turns.length, turn);
    this.watchFlag();
    if (this.game.line === line && this.mover) this.#advance(longer);
  }

  async takeBack() {
    const { game, takeBackPly: ply } = this;
    if (ply < 0) return;
    const line = await rules.replay(rules.upTo(game.line, ply));
    if (this.game !== game) return;
    game.clock?.windBack(ply);
    Object.assign(game, { line, verdict: null, notes: [] });
    Object.assign(this, { variation: null, ply });
    this.#changed();
  }

  resign() {
    const loser = this.people.length === 1 ? this.people[0] : this.mover;
    if (loser) this.#forfeit(loser, "resigns");
  }

  watchFlag() {
    const { mover } = this;
    if (mover && this.game.clock?.times[mover] === 0) this.#forfeit(mover, "has run out of time");
  }

  /** @param {number} ply of the line that is shown */
  show(ply) {
    this.ply = Math.max(0, Math.min(ply, this.line.turns.length));
    this.#changed();
  }

  /** @param {number} ply */
  showInGame(ply) {
    this.variation = null;
    this.show(ply);
  }

  /** @param {Mode} mode */
  setMode(mode) {
    const returning = this.mode === "analysing" && mode !== "editing";
    this.mode = mode;
    if (returning || mode === "playing") this.showInGame(Infinity);
    else this.#changed();
  }

  flip() {
    this.flipped = !this.flipped;
    this.#changed();
  }

  /** @type {(text: string, error?: boolean) => void} */
  tell(text, error = false) {
    this.notice = { text, error };
    this.dispatchEvent(new Event("change"));
  }

  /** Starts or stops the clock. It first runs once a turn has been played. */
  syncClock() {
    this.game.clock?.run(this.game.line.turns.length > 0 ? this.mover : null);
  }

  /** @param {number} ply of the game, or -1 for its last */
  #sideAt(ply) {
    return readFen(this.game.line.fens.at(ply) ?? "").side;
  }

  /** @param {Line} line the game's, a turn longer */
  #advance(line) {
    if (this.atEnd) this.ply += 1;
    this.game.clock?.press(this.#sideAt(-1));
    Object.assign(this.game, { line, notes: [] });
    this.#changed();
  }

  /** @type {(loser: Side, cause: string) => void} */
  #forfeit(loser, cause) {
    const winner = opponent(loser);
    const reason = `${capitalized(winner)} wins: ${capitalized(loser)} ${cause}`;
    this.game.verdict = { winner, reason };
    this.#changed();
  }

  #changed() {
    this.syncClock();
    this.tell("");
  }
}

/** @type {(line: Line, ply: number, turn: string) => Promise<Line>} */
function extended(line, ply, turn) {
  const game = rules.upTo(line, ply);
  return rules.replay({ ...game, turns: [...game.turns, turn] });
}
