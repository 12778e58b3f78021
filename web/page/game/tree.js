// The turns of a game and of its variations. A node's first child continues its line.

/** @import { Fault, Score, Times } from "../engine.js" */
/** @import { Position, Result, Turn } from "../rules.js" */

/**
 * @typedef {object} Notes All that is known of a node besides what the rules say.
 * @property {string} [preface] the comment before the turn
 * @property {string} [comment]
 * @property {string[]} [glyphs] such as "!?" and "$14"
 * @property {Result} [verdict] an end that is not on the board, such as a resignation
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

  /** Makes the way to this node the first choice at every fork. */
  promote() {
    for (const node of this.path()) {
      const siblings = node.parent?.children;
      siblings?.unshift(...siblings.splice(siblings.indexOf(node), 1));
    }
  }
}
