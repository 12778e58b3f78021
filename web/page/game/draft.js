// A position that is being set up. Its FEN and its men follow each other, and need not be legal.

import * as rules from "../rules.js";
import { sentence } from "../text.js";
import { opponent } from "./side.js";

/** @import { Position, RuleSet, Setup } from "../rules.js" */
/** @import { Side } from "./side.js" */

/** @typedef {{variant: string, fen: string, setup: Setup, touched: boolean}} SavedDraft */

const NO_HANDS = { white: 0, black: 0 };

export class Draft {
  /** @type {Position | null} Null while there is a problem. */
  position = null;
  problem = "";
  /** Settles when every change so far has been checked. */
  checked = Promise.resolve();
  #touched = false;

  /**
   * @param {RuleSet} ruleSet
   * @param {string} fen
   * @param {Setup} setup what the board shows: the last FEN that could be drawn
   */
  constructor(ruleSet, fen, setup) {
    this.ruleSet = ruleSet;
    this.fen = fen;
    this.setup = setup;
  }

  /** @type {(ruleSet: RuleSet, position: Position) => Draft} */
  static of(ruleSet, position) {
    return Object.assign(new Draft(ruleSet, position.fen, position), { position });
  }

  /** @param {SavedDraft} saved */
  static async restore({ variant, fen, setup, touched }) {
    const draft = new Draft(await rules.ruleSet(variant), fen, {
      ...setup,
      inHand: setup.inHand ?? NO_HANDS,
    });
    draft.#touched = touched;
    await draft.#check();
    return draft;
  }

  /** @returns {SavedDraft} */
  toJSON() {
    const { ruleSet, fen, setup } = this;
    return { variant: ruleSet.variant, fen, setup, touched: this.#touched };
  }

  /** @param {string} fen */
  type(fen) {
    this.fen = fen;
    this.#touched = true;
    return this.#enqueue(() => this.#check());
  }

  /**
   * Puts a man on a point, or takes off the one that is there. Other men keep their marks.
   * @type {(point: string, side: Side | null) => Promise<void>}
   */
  place(point, side) {
    return this.#edit((setup) => {
      const emptied = keeping(setup, (other) => other !== point);
      if (!side || setup[side].includes(point)) return emptied;
      return { ...emptied, [side]: [...emptied[side], point] };
    });
  }

  /**
   * Gives a man a huff mark, or takes it away. Only the side that has just moved has any.
   * @param {string} point
   */
  mark(point) {
    return this.#edit((setup) => {
      const marked = setup.marked.filter((other) => other !== point);
      const canBear = setup[opponent(setup.side)].includes(point) && !setup.marked.includes(point);
      return { ...setup, marked: canBear ? [...marked, point].sort() : marked };
    });
  }

  /** @param {Side} side */
  setSide(side) {
    return this.#edit((setup) => ({ ...setup, side }));
  }

  /** @type {(side: Side, count: number) => Promise<void>} */
  setHand(side, count) {
    return this.#edit((setup) => ({ ...setup, inHand: { ...setup.inHand, [side]: count } }));
  }

  clear() {
    return this.#edit((setup) => ({
      ...keeping(setup, () => false),
      inHand: NO_HANDS,
      quietTurns: 0,
      moveNumber: 1,
    }));
  }

  /**
   * Only a position that nobody has worked on gives way to the new rule set's first.
   * @param {RuleSet} ruleSet
   */
  setRuleSet(ruleSet) {
    return this.#enqueue(async () => {
      const wasStart = this.fen === this.ruleSet.start.fen;
      this.ruleSet = ruleSet;
      const points = ruleSet.points.map(({ name }) => name);
      this.setup = keeping(this.setup, (point) => points.includes(point));
      if (!ruleSet.hasHands) this.setup.inHand = NO_HANDS;
      await this.#check();
      if (!wasStart && (this.position || this.#touched)) return;
      this.fen = ruleSet.start.fen;
      await this.#check();
    });
  }

  /** @param {(setup: Setup) => Setup} change */
  #edit(change) {
    return this.#enqueue(async () => {
      const setup = change(this.setup);
      this.fen = await rules.writeFen(this.ruleSet.variant, setup);
      this.setup = setup;
      this.#touched = true;
      await this.#check();
    });
  }

  async #check() {
    try {
      this.setup = this.position = await rules.readFen(this.ruleSet.variant, this.fen);
      this.problem = "";
    } catch (error) {
      this.position = null;
      this.problem = sentence(error);
    }
  }

  /** @param {() => Promise<void>} action */
  #enqueue(action) {
    this.checked = this.checked.then(action).catch((error) => {
      this.problem = sentence(error);
    });
    return this.checked;
  }
}

/** @type {(setup: Setup, keeps: (point: string) => boolean) => Setup} */
function keeping(setup, keeps) {
  const [white, black, marked] = [setup.white, setup.black, setup.marked].map((points) =>
    points.filter(keeps),
  );
  return { ...setup, white, black, marked, bars: setup.bars.filter(([man]) => keeps(man)) };
}
