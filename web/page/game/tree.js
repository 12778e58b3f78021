// The turns of a game and of its variations. A node's first child continues its line.

/** @import { Fault, Score, Times } from "../engine.js" */
/** @import { Position, Result, Turn } from "../rules.js" */

/**
 * @typedef {object} Notes All that is known of a node besides what the rules say.
 * @property {string} [preface] the comment before the turn
 * @property {string} [comment]
 * @property {string[]} [glyphs] such as "!?" and "$14"
 * @property {Result} [verdict] an end of this line that is not on the board, such as a resignation
 * @property {Times} [times] the clock as the position was reached
 * @property {Score} [score] of the position, by the review
 * @property {Fault} [fault] of the turn, by the review
 */

let lastId = 0;

export class Node {
  id = ++lastId;
  /** @type {Node[]} */
  children = [];
  /** @type {Notes} */
  notes = {};
  /** Whether it was added in analysis since the game was opened. */
  wasTried = false;

  /**
   * @param {Position} position
   * @param {Turn | null} turn that led to it
   * @param {Node | null} parent
   */
  constructor(position, turn = null, parent = null) {
    this.position = position;
    this.turn = turn;
    this.parent = parent;
    parent?.children.push(this);
  }

  /** From the root to this node. */
  path() {
    /** @type {Node[]} */
    const nodes = [this];
    for (let node = this.parent; node; node = node.parent) nodes.push(node);
    return nodes.reverse();
  }

  /** The last node of this one's line. */
  leaf() {
    /** @type {Node} */
    let node = this;
    while (node.children.length > 0) node = node.children[0];
    return node;
  }

  /** This node and all after it, each before its children. */
  subtree() {
    /** @type {Node[]} */
    const waiting = [this];
    const nodes = [];
    for (let node = waiting.pop(); node; node = waiting.pop()) {
      nodes.push(node);
      waiting.push(...node.children.toReversed());
    }
    return nodes;
  }

  /** Whether a person has written anything here. */
  get hasRemarks() {
    const { preface, comment, glyphs, verdict } = this.notes;
    return Boolean(preface || comment || glyphs?.length || verdict);
  }

  /** What is said of the turn itself: by a person, or else by the review. */
  get mark() {
    return this.notes.glyphs?.find(isMark) ?? this.notes.fault?.mark;
  }

  /** PGN's other glyphs, such as $14, which speak of the position. */
  get otherGlyphs() {
    return this.notes.glyphs?.filter((glyph) => !isMark(glyph)) ?? [];
  }
}

/** @param {string} glyph */
const isMark = (glyph) => !glyph.startsWith("$");
