// One game: its tree, the line of it that was played, its players and its clock.

import { resultWithCause } from "../text.js";
import { History } from "./history.js";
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
  history = new History();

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

  /** A tag's value, unless it is PGN's "unknown". @param {string} name */
  tag(name) {
    const value = this.tags.find(([key]) => key.toLowerCase() === name.toLowerCase())?.[1];
    return value && !/^[?.]+$/.test(value) ? value : undefined;
  }

  /** @param {Side} side */
  player(side) {
    return this.tag(side) ?? this.ruleSet.sides[side].title;
  }

  /** @param {Node} node */
  wasPlayed(node) {
    return this.end.path().includes(node);
  }

  /** A node that was deleted or undone still knows its parent. @param {Node} node */
  has(node) {
    return node.path().every((at) => at.parent?.children.includes(at) ?? at === this.root);
  }

  /** @type {(node: Node) => GameText} */
  textUpTo(node) {
    const turns = node.path().flatMap(({ turn }) => turn?.text ?? []);
    return { variant: this.ruleSet.variant, start: this.root.position.fen, turns };
  }

  /**
   * Adds a turn beside the game. Only a study that has no result grows by it.
   * @type {(parent: Node, step: Step) => Node}
   */
  tryTurn(parent, step) {
    const known = childBy(parent, step);
    if (known) return known;
    const node = Object.assign(this.#add(parent, step), { wasTried: true });
    if (this.isStudy && parent === this.end && !this.result) this.#set("end", node);
    return node;
  }

  /** @param {Step} step the game's next */
  play(step) {
    const { end, root, clock } = this;
    const node = childBy(end, step) ?? this.#add(end, step);
    const { side } = end.position;
    // The first turn is not timed.
    if (clock && end !== root) {
      const { times } = clock;
      this.#write(clock, "times", { ...times, [side]: times[side] + times.increment });
    }
    this.annotate(node, { times: clock?.times });
    this.#set("isStudy", false);
    this.playOnFrom(node);
  }

  /** @type {(node: Node, notes: Notes) => void} */
  annotate(node, notes) {
    for (const key of /** @type {(keyof Notes)[]} */ (Object.keys(notes))) {
      this.#write(node.notes, key, notes[key]);
    }
  }

  /** @param {Game["tags"]} tags */
  setTags(tags) {
    if (JSON.stringify(tags) !== JSON.stringify(this.tags)) this.#set("tags", tags);
  }

  /** @param {Result | undefined} verdict */
  decide(verdict) {
    const { end, clock } = this;
    this.annotate(end, { verdict });
    if (!clock || clock.times[end.position.side] > 0) return;
    // Without the time that the turn began with, the flag would fall again as soon as the result
    // was withdrawn, whether now or by undo.
    const [spent, whole] = [clock.times, end.notes.times ?? clock.times];
    if (verdict) clock.times = whole;
    this.#write(clock, "times", verdict ? spent : whole);
  }

  /**
   * Makes the game end at a node. Its other turns stay as a variation, with their result.
   * A result that the game now goes past becomes a comment.
   * @param {Node} node
   */
  endAt(node) {
    for (const at of node.path()) {
      const { parent } = at;
      if (at !== node) this.#retire(at);
      if (!parent || parent.children[0] === at) continue;
      this.#write(parent, "children", [at, ...parent.children.filter((other) => other !== at)]);
    }
    this.#set("end", node);
    const reached = node.path().findLast(({ notes }) => notes.times)?.notes.times;
    if (this.clock && reached) this.#write(this.clock, "times", reached);
  }

  /** @param {Node} node where the game is to stand, unfinished unless the rules end it */
  playOnFrom(node) {
    this.#retire(node);
    this.endAt(node);
  }

  /** Takes a node out of the tree, with the turns after it. The result stays. @param {Node} node */
  remove(node) {
    const { parent } = node;
    if (!parent) return;
    const { verdict } = this.end.notes;
    const others = parent.children.filter((other) => other !== node);
    this.#write(parent, "children", others);
    if (!this.wasPlayed(node)) return;
    this.endAt(this.isStudy ? parent.leaf() : parent);
    if (verdict && !this.result) this.annotate(this.end, { verdict });
  }

  /** @param {"undo" | "redo"} way */
  reverse(way) {
    this.revision++;
    return this.history[way]();
  }

  /** @type {(parent: Node, step: Step) => Node} */
  #add(parent, { turn, position }) {
    // The node joins a copy of the list, so that undo has the old one.
    this.#write(parent, "children", [...parent.children]);
    return new Node(position, turn, parent);
  }

  /** Turns the result at a node, if it has one, into a comment. @param {Node} node */
  #retire(node) {
    const { verdict, comment = "" } = node.notes;
    if (!verdict) return;
    const words = resultWithCause(this.ruleSet, verdict);
    const remarks = comment.includes(words) ? [comment] : [comment, words];
    this.annotate(node, { verdict: undefined, comment: remarks.filter(Boolean).join("; ") });
  }

  /** @type {<K extends "end" | "tags" | "isStudy">(key: K, value: Game[K]) => void} */
  #set(key, value) {
    this.#write(/** @type {Game} */ (this), key, value);
  }

  /** @type {History["write"]} */
  #write(object, key, value) {
    this.history.write(object, key, value);
    this.revision++;
  }
}

/** @type {(parent: Node, step: Step) => Node | undefined} */
const childBy = ({ children }, { turn }) =>
  children.find((child) => child.turn?.text === turn.text);
