// One game: its tree, the line of it that was played, its players and its clock.

import { capitalized } from "../text.js";
import { SIDES } from "./side.js";
import { Node } from "./tree.js";

/** @import { GameText, Position, Result, RuleSet, Step } from "../rules.js" */
/** @import { Clock } from "./clock.js" */
/** @import { Side } from "./side.js" */
/** @import { Notes } from "./tree.js" */

export class Game {
  /** @type {[name: string, value: string][]} */
  tags = [];
  /** @type {Record<Side, number | null>} A person has no level. */
  levels = { white: null, black: null };
  /** @type {Clock | null} */
  clock = null;
  /** How the sides were chosen. */
  story = "";
  /** A study is a position that nobody has played from, so its first line is its main line. */
  isStudy = false;
  /** Goes up with every change. */
  revision = 0;
  /** @type {(() => Node)[]} Each puts something back, takes nothing away, and says what to show. */
  #undoings = [];

  /**
   * @param {RuleSet} ruleSet
   * @param {Position} start
   */
  constructor(ruleSet, start) {
    this.ruleSet = ruleSet;
    this.root = new Node(start);
    /** Where the game stands. Whatever follows it was only tried, or was taken back. */
    this.end = this.root;
  }

  /** @type {(ruleSet: RuleSet, start: Position) => Game} */
  static study(ruleSet, start) {
    return Object.assign(new Game(ruleSet, start), { isStudy: true });
  }

  get result() {
    return this.end.notes.verdict ?? this.end.position.result;
  }

  get people() {
    return SIDES.filter((side) => this.levels[side] === null);
  }

  /** The position before a person's last turn. */
  get takeBackNode() {
    const earlier = this.end.path().slice(0, -1);
    return earlier.findLast(({ position }) => this.people.includes(position.side));
  }

  get canUndo() {
    return this.#undoings.length > 0;
  }

  /** A tag's value, unless it is PGN's "unknown". @param {string} name */
  tag(name) {
    const value = this.tags.find(([key]) => key.toLowerCase() === name.toLowerCase())?.[1];
    return value && !/^[?.]+$/.test(value) ? value : undefined;
  }

  /** @param {Side} side */
  player(side) {
    return this.tag(side) ?? capitalized(side);
  }

  /** @param {Node} node */
  wasPlayed(node) {
    return this.end.path().includes(node);
  }

  /** @type {(node: Node) => GameText} */
  textUpTo(node) {
    const turns = node.path().flatMap(({ turn }) => turn?.text ?? []);
    return { variant: this.ruleSet.variant, start: this.root.position.fen, turns };
  }

  /**
   * Adds a turn to the tree, unless it is there, and not to the game.
   * @type {(parent: Node, step: Step) => Node}
   */
  add(parent, { turn, position }) {
    const known = parent.children.find((child) => child.turn?.text === turn.text);
    if (known) return known;
    const node = new Node(position, turn, parent);
    if (this.isStudy && parent === this.end) this.end = node;
    this.revision++;
    return node;
  }

  /** @param {Step} step the game's next */
  play(step) {
    const { end, root, clock } = this;
    if (end !== root) clock?.press(end.position.side);
    this.end = this.add(end, step);
    this.end.promote();
    this.annotate(this.end, { times: clock?.times, verdict: undefined });
  }

  /** @type {(node: Node, notes: Notes) => void} */
  annotate(node, notes) {
    Object.assign(node.notes, notes);
    this.revision++;
  }

  /** @param {Game["tags"]} tags */
  setTags(tags) {
    this.tags = tags;
    this.revision++;
  }

  /** @param {Result | undefined} verdict */
  decide(verdict) {
    const { end } = this;
    const before = end.notes.verdict;
    this.annotate(end, { verdict });
    this.#undoings.push(() => {
      end.notes.verdict = before;
      return end;
    });
  }

  /** Makes the game end at a node. Its other turns stay, as a variation. @param {Node} node */
  endAt(node) {
    const { end } = this;
    const times = this.clock?.times;
    this.#moveEnd(node);
    this.#undoings.push(() => this.#moveEnd(end, times));
  }

  /** Takes a node out of the tree, with all that follows it. @param {Node} node */
  remove(node) {
    const { end } = this;
    const { parent } = node;
    if (!parent) return;
    const [index, wasPlayed] = [parent.children.indexOf(node), this.wasPlayed(node)];
    parent.children.splice(index, 1);
    if (wasPlayed) this.#moveEnd(this.isStudy ? parent.leaf() : parent);
    this.revision++;
    this.#undoings.push(() => {
      parent.children.splice(index, 0, node);
      if (wasPlayed) this.#moveEnd(end);
      this.end.promote();
      return node;
    });
  }

  /** Reverses the last `decide`, `endAt` or `remove`, and returns the node that it concerned. */
  undo() {
    this.revision++;
    return this.#undoings.pop()?.();
  }

  /** @type {(node: Node, times?: Notes["times"]) => Node} */
  #moveEnd(node, times) {
    this.end = node;
    node.promote();
    const reached = times ?? node.path().findLast(({ notes }) => notes.times)?.notes.times;
    if (reached) this.clock?.set(reached);
    this.revision++;
    return node;
  }
}
