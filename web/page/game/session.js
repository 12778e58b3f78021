// This tab's game, what is being done with it, and the node that is shown.
// Every change sends a "change" event.

import * as rules from "../rules.js";
import { Disconnected } from "../socket.js";
import { sentence } from "../text.js";
import { LOW_TIME_MS } from "./clock.js";
import { seatEngines } from "./lineup.js";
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
  #engine;

  /**
   * @param {Game} game
   * @param {number} maxTurns
   * @param {rules.EngineProfile} [engine] to take the seats that a record gives it
   */
  constructor(game, maxTurns, engine) {
    super();
    this.game = game;
    this.node = game.end;
    this.#maxTurns = maxTurns;
    this.#engine = engine;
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

  get canTakeBack() {
    return Boolean(this.state === "analysing" ? this.node.parent : this.game.takeBackNode);
  }

  /** @type {(game: Game, state: State) => void} */
  begin(game, state) {
    this.game.clock?.run(null);
    seatEngines(game, this.#engine);
    Object.assign(this, { game, node: game.end, draft: null, states: ["playing"] });
    this.flipped = game.people.join() === "black";
    this.enter(state);
  }

  /**
   * Takes up an earlier game. No clock runs, and no engine moves, until the player says so.
   * @param {Game} game
   */
  resume(game) {
    seatEngines(game, this.#engine);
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

  /**
   * Changes the game in one step of undo.
   * @param {string} name
   * @param {() => Node | void} deed may give a node to show
   * @param {unknown} [topic] joins this to the last act, if that has the same
   */
  act(name, deed, topic) {
    const before = this.node;
    this.node = this.game.history.record({ name, topic, before }, () => deed() ?? before);
  }

  /** @param {"undo" | "redo"} way */
  reverse(way) {
    const { game } = this;
    const act = game.reverse(way);
    if (!act) return;
    const concerned = way === "undo" ? act.before : act.after;
    this.node = this.state === "analysing" ? concerned : game.end;
    // An engine's turn or a fallen flag would be a new act, and leave nothing to redo.
    const { mover } = this;
    const isLow = mover && game.clock && game.clock.times[mover] < LOW_TIME_MS;
    const wouldAct = isLow || (mover && !game.people.includes(mover));
    if (wouldAct && game.history.undone.length > 0) this.states.push("paused");
    this.tell(`${way === "undo" ? "Undone" : "Redone"}: ${act.name}.`);
  }

  /** @param {string} turn the game's next */
  async play(turn) {
    const { game } = this;
    const { end } = game;
    const [step] = await this.#steps(end, [turn]);
    this.watchFlag();
    if (this.game !== game || game.end !== end || !this.mover) return;
    // An engine's reply is undone with the turn that it answers.
    const topic = game.people.includes(this.mover) ? end : end.parent;
    const deed = () => {
      game.play(step);
      if (this.node === end) return game.end;
    };
    this.act(step.turn.text, deed, topic);
    this.changed();
  }

  /**
   * Adds turns after a node, beside the game, and shows the one that `stop` counts to.
   * @type {(from: Node, turns: string[], stop?: number) => Promise<void>}
   */
  async tryLine(from, turns, stop = turns.length) {
    const { game, node: shown } = this;
    const steps = await this.#steps(from, turns);
    if (!this.game.has(from)) return;
    this.act(steps.map(({ turn }) => turn.text).join(" "), () => {
      const nodes = [from];
      for (const step of steps) nodes.push(game.tryTurn(nodes[nodes.length - 1], step));
      if (this.node === shown) return nodes[Math.min(stop, steps.length)];
    });
    this.changed();
  }

  /** In analysis this only steps back, unless the turn was just tried and nothing hangs on it. */
  takeBack() {
    const { state, node, game } = this;
    if (state === "analysing") {
      const isSpare = node.wasTried && (game.isStudy || !game.wasPlayed(node));
      const isBare = node.children.length === 0 && !node.hasRemarks;
      return isSpare && isBare ? this.remove() : this.show(node.parent);
    }
    const { takeBackNode } = game;
    if (!takeBackNode) return;
    this.act("the take back", () => {
      game.playOnFrom(takeBackNode);
      return takeBackNode;
    });
    this.tell("Taken back, and kept as a variation.", "undoable");
  }

  /** Deletes the turn shown and all after it. */
  remove() {
    const { node, game } = this;
    const { parent, turn, children } = node;
    if (!parent) return;
    this.act(`deleting ${turn?.text}`, () => {
      game.remove(node);
      return parent;
    });
    const rest = children.length > 0 ? " and the turns after it" : "";
    this.tell(`Deleted ${turn?.text}${rest}.`, "undoable");
  }

  /** Makes the line shown the game. */
  promote() {
    this.act("the change of main line", () => this.game.endAt(this.node.leaf()));
    this.tell("This line is now the game.", "undoable");
  }

  resign() {
    const { mover, game } = this;
    const loser = game.people.length === 1 ? game.people[0] : mover;
    if (mover && loser) this.#forfeit(loser, ["resigns", "resigned"], "the resignation");
  }

  watchFlag() {
    const { mover } = this;
    if (!mover || this.game.clock?.times[mover] !== 0) return;
    this.#forfeit(mover, ["has run out of time", "ran out of time"], "the loss on time");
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

  /** A lost connection has its own status. @param {unknown} error */
  fail = (error) => {
    if (!(error instanceof Disconnected)) this.tell(sentence(error), "error");
  };

  /** @param {Notice | null} notice */
  changed(notice = null) {
    const { clock, end, root } = this.game;
    // The first turn is not timed.
    clock?.run(end === root ? null : this.mover);
    this.notice = notice;
    this.dispatchEvent(new Event("change"));
  }

  /**
   * The past tense suits a side's own name, whether that is singular or plural.
   * @type {(loser: Side, deed: [present: string, past: string], name: string) => void}
   */
  #forfeit(loser, [present, past], name) {
    const army = this.game.ruleSet.sides[loser];
    const verdict = {
      winner: opponent(loser),
      cause: `${army.phrase} ${army.name ? past : present}`,
    };
    this.act(name, () => this.game.decide(verdict));
    this.changed();
  }

  /**
   * Has the rules judge a line, as far as its game goes.
   * @type {(from: Node, turns: string[]) => Promise<rules.Step[]>}
   */
  async #steps(from, turns) {
    const { game } = this;
    if (game.root.subtree().length - 1 + turns.length > this.#maxTurns) {
      throw new Error(`a game and its variations may have ${this.#maxTurns} turns at most`);
    }
    const line = game.textUpTo(from);
    /** @type {rules.Step[]} */
    const steps = [];
    for (const turn of turns) {
      if ((steps.at(-1) ?? from).position.result) break;
      const played = [...line.turns, ...steps.map((step) => step.turn.text)];
      steps.push(await rules.play({ ...line, turns: played }, turn));
    }
    return steps;
  }
}
