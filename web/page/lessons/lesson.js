// What puzzles and practice share: the player moves one side, every turn is judged at once, and a
// wrong one is refuted on the board and taken back. The tab's own game waits beneath.

import { Game } from "../game/game.js";
import { Session } from "../game/session.js";
import { opponent } from "../game/side.js";
import { Node } from "../game/tree.js";
import * as rules from "../rules.js";
import { capitalized } from "../text.js";

/** @import { Side } from "../game/side.js" */

/**
 * @typedef {object} Subject What a lesson is about: enough to begin it again.
 * @property {"puzzle" | "practice"} kind
 * @property {string} variant
 * @property {string} fen
 * @property {Side} [side] of the player, in practice
 * @property {string[]} [turns] played so far, in practice
 */
/** @typedef {"asking" | "waiting" | "wrong" | "over"} Phase */

/** Between two turns that the page plays, so that each can be followed. */
const PAUSE_MS = 650;

export class Lesson extends Session {
  /** @type {Phase} */
  phase = "waiting";
  title = "";
  headline = "";
  detail = "";
  /** @type {rules.Turn | null} */
  hint = null;
  /** Where the player was last asked for a turn. */
  question;
  /** Goes up when what was under way is given up. */
  #epoch = 0;

  /**
   * @param {rules.RuleSet} ruleSet
   * @param {rules.Position} start
   * @param {Side} side the player's
   */
  constructor(ruleSet, start, side) {
    super(new Game(ruleSet, start), Infinity);
    this.side = side;
    this.question = this.node;
    this.flipped = side === "black";
    this.game.tags = [
      [capitalized(side), "You"],
      [capitalized(opponent(side)), "Best defence"],
    ];
  }

  /** @override */
  get takesTurn() {
    return this.phase === "asking";
  }

  /** The game up to the position shown. */
  get line() {
    return this.game.textUpTo(this.node);
  }

  /** @type {(phase: Phase, headline: string, detail: string) => void} */
  say(phase, headline, detail) {
    Object.assign(this, { phase, headline, detail, hint: null });
    if (phase === "asking") this.question = this.node;
    this.changed();
  }

  /** @param {rules.Step} step */
  advance({ turn, position }) {
    this.node = this.game.end = new Node(position, turn, this.node);
  }

  /** Ends what is under way, and shows the position of the last question. */
  rewind() {
    this.#epoch++;
    this.node = this.game.end = this.question;
  }

  /** Ends what is under way for good. */
  close() {
    this.#epoch++;
  }

  /**
   * Never settles if the lesson has been rewound or closed meanwhile.
   * @type {<T>(work: Promise<T>) => Promise<T>}
   */
  async unlessLeft(work) {
    const epoch = this.#epoch;
    await work.catch(() => {});
    return epoch === this.#epoch ? work : new Promise(() => {});
  }

  /** Plays a turn that is not the player's, after a pause. @param {string | Promise<string>} turn */
  async perform(turn) {
    const { line } = this;
    const pause = new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    const step = Promise.resolve(turn).then((text) => rules.play(line, text));
    this.advance((await this.unlessLeft(Promise.all([step, pause])))[0]);
    this.changed();
  }

  /**
   * Puts the player's turn on the board, and has it judged. After a failure it can be tried again.
   * @type {(text: string, judge: (turn: rules.Turn) => Promise<void>) => Promise<void>}
   */
  async attempt(text, judge) {
    const step = await this.unlessLeft(rules.play(this.line, text));
    this.advance(step);
    this.phase = "waiting";
    // Its entry has animated it already.
    this.changed();
    // The entry must not wait for this, which may never end.
    judge(step.turn).catch(this.interrupt);
  }

  /** @param {unknown} error */
  interrupt = (error) => {
    this.say("wrong", "Interrupted", "Try again to go on.");
    this.fail(error);
  };
}

/** What a wrong turn has done. @type {(due: string, got: string) => string} */
export function verdictInWords(due, got) {
  if (got === "loss") return due === "win" ? "That turns a win into a loss." : "That loses.";
  return "That gives the win away.";
}
