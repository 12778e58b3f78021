// This tab's game, what is being done with it, and the node that is shown.
// Every change sends a "change" event.

import * as rules from "../rules.js";
import { Disconnected } from "../socket.js";
import { capitalized, sentence } from "../text.js";
import { opponent } from "./side.js";

/** @import { Draft } from "./draft.js" */
/** @import { Game } from "./game.js" */
/** @import { Side } from "./side.js" */
/** @import { Node } from "./tree.js" */

/** @typedef {"playing" | "paused" | "analysing" | "settingUp"} State */
/** @typedef {{text: string, kind: "news" | "error" | "undoable"}} Notice */

export class Session extends EventTarget {
  /** @type {State[]} The last is the present one, and `leave` returns to the one before it. */
  states = ["playing"];
  /** @type {Draft | null} The position that is being set up. */
  draft = null;
  /** @type {Notice | null} What the player was last told; the next change clears it. */
  notice = null;
  flipped = false;
  connected = true;
  #maxTurns;

  /**
   * @param {Game} game
   * @param {number} maxTurns
   */
  constructor(game, maxTurns) {
    super();
    this.game = game;
    this.node = game.end;
    this.#maxTurns = maxTurns;
  }

  get state() {
    return this.states[this.states.length - 1];
  }

  /** What is on the board. A set-up that the rules refuse has no position. */
  get shown() {
    return this.draft ?? { ruleSet: this.game.ruleSet, position: this.node.position };
  }

  get atEnd() {
    return this.node === this.game.end;
  }

  /** The node after the one shown. Only analysis goes on past the end of the game. */
  get nextNode() {
    return this.atEnd && this.state !== "analysing" ? undefined : this.node.children.at(0);
  }

  /** The side to move in the game, while it is being played. */
  get mover() {
    const { state, connected, game } = this;
    return state === "playing" && connected && !game.result ? game.end.position.side : null;
  }

  /** Whether a person may enter a turn in the position shown. */
  get takesTurn() {
    if (this.state === "analysing") return this.connected && !this.node.position.result;
    return this.atEnd && this.mover !== null && this.game.people.includes(this.mover);
  }

  /** @type {(game: Game, state: State) => void} */
  begin(game, state) {
    this.game.clock?.run(null);
    Object.assign(this, { game, node: game.end, draft: null, states: ["playing"] });
    this.flipped = game.people.join() === "black";
    this.enter(state);
  }

  /**
   * Takes up an earlier game. No clock runs, and no engine moves, until the player says so.
   * @param {Game} game
   */
  resume(game) {
    const wouldRun = game.clock || !game.people.includes(game.end.position.side);
    if (game.isStudy) this.begin(game, "analysing");
    else this.begin(game, wouldRun && !game.result ? "paused" : "playing");
  }

  /** @param {State} state */
  enter(state) {
    if (state !== this.state) this.states.push(state);
    this.changed();
  }

  /** @param {Draft} draft */
  setUp(draft) {
    this.draft = draft;
    this.enter("settingUp");
  }

  leave() {
    if (this.states.length > 1 && this.states.pop() !== "settingUp") this.node = this.game.end;
    this.draft = null;
    this.changed();
  }

  /** @param {Node | null | undefined} node */
  show(node) {
    if (node) this.node = node;
    this.changed();
  }

  /** @param {string} turn entered by a person in the position shown */
  move(turn) {
    return this.state === "analysing" ? this.tryLine(this.node, [turn]) : this.play(turn);
  }

  /** @param {string} turn the game's next */
  async play(turn) {
    const { game } = this;
    const { end } = game;
    const step = await this.#step(game, end, turn);
    this.watchFlag();
    if (this.game !== game || game.end !== end || !this.mover) return;
    game.isStudy = false;
    game.play(step);
    this.show(this.node === end ? game.end : null);
  }

  /**
   * Adds turns after a node, beside the game, and shows the one that `stop` counts to.
   * @type {(from: Node, turns: string[], stop?: number) => Promise<void>}
   */
  async tryLine(from, turns, stop = turns.length) {
    const { game, node: shown } = this;
    const nodes = [from];
    for (const turn of turns) {
      const last = nodes[nodes.length - 1];
      if (!last.position.result) nodes.push(game.add(last, await this.#step(game, last, turn)));
    }
    this.show(this.node === shown ? nodes[Math.min(stop, nodes.length - 1)] : null);
  }

  /** @type {(loser: Side, cause: string) => void} */
  forfeit(loser, cause) {
    this.game.decide({ winner: opponent(loser), cause: `${capitalized(loser)} ${cause}` });
    this.changed();
  }

  watchFlag() {
    const { mover } = this;
    if (mover && this.game.clock?.times[mover] === 0) this.forfeit(mover, "has run out of time");
  }

  flip() {
    this.flipped = !this.flipped;
    this.changed(this.notice);
  }

  /** @param {boolean} connected */
  setConnected(connected) {
    if (connected === this.connected) return;
    this.connected = connected;
    this.changed();
  }

  /** @type {(text: string, kind?: Notice["kind"]) => void} */
  tell(text, kind = "news") {
    this.changed({ text, kind });
  }

  /** @param {unknown} error */
  fail = (error) => {
    if (error instanceof Disconnected) this.setConnected(false);
    else this.tell(sentence(error), "error");
  };

  /** @param {Notice | null} notice */
  changed(notice = null) {
    const { clock, end, root } = this.game;
    // The first turn is not timed.
    clock?.run(end === root ? null : this.mover);
    this.notice = notice;
    this.dispatchEvent(new Event("change"));
  }

  /** @type {(game: Game, node: Node, turn: string) => Promise<rules.Step>} */
  async #step(game, node, turn) {
    if (game.root.subtree().length > this.#maxTurns) {
      throw new Error(`a game and its variations may have ${this.#maxTurns} turns at most`);
    }
    return rules.play(game.textUpTo(node), turn);
  }
}
