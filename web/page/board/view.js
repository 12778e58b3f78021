// Puts the session's position on the board, and animates the turn that led to it.

import { SIDES } from "../game/side.js";

/** @import { ExactValue, Value } from "../engine.js" */
/** @import { Adviser } from "../engines/adviser.js" */
/** @import { Entry } from "../game/entry.js" */
/** @import { Session } from "../game/session.js" */
/** @import { Side } from "../game/side.js" */
/** @import { Node } from "../game/tree.js" */
/** @import { Move, Setup } from "../rules.js" */
/** @import { Board } from "./board.js" */

export class View {
  #board;
  /** @type {{node?: Node, begun?: Move | null}} */
  #shown = {};

  /** @param {Board} board */
  constructor(board) {
    this.#board = board;
  }

  /** @type {(session: Session, entry: Entry, advice: Pick<Adviser, "hint" | "analysis">) => void} */
  show({ game, node, draft, flipped }, entry, { hint, analysis }) {
    if (draft) {
      const { ruleSet, setup } = draft;
      return this.#board.show({ ruleSet, ...setup, men: menOf(setup, null) }, flipped);
    }
    const { position, turn, parent } = node;
    const { progress, begun, selected } = entry;
    const advised = hint ?? analysis?.lines[0]?.turns[0];
    const before = this.#shown;
    this.#shown = { node, begun };
    // A person's own turn was animated as it was entered.
    const arrived = node !== before.node && !before.begun;
    if (arrived) this.#board.settle();
    const scene = {
      ruleSet: game.ruleSet,
      men: menOf(position, begun),
      inHand: position.inHand,
      bars: position.bars,
      marked: begun ? [] : position.marked,
      mover: progress ? position.side : undefined,
      choices: progress?.next.points,
      captures: progress?.next.captures,
      values: valuesAhead(entry, analysis?.values ?? []),
      selected,
      trail: begun ?? turn,
      advice: advised && entry.restOf(advised),
    };
    this.#board.show(scene, flipped);
    if (arrived && turn && parent && parent === before.node) {
      this.#board.animate(turn, parent.position.side);
    }
  }
}

/**
 * The men as a part of a turn leaves them.
 * @type {(setup: Setup, move: Move | null) => Map<string, Side>}
 */
function menOf(setup, move) {
  const men = new Map(SIDES.flatMap((side) => setup[side].map((point) => [point, side])));
  if (!move) return men;
  for (const point of [move.huff ?? "", ...move.taken, move.path[0]]) men.delete(point);
  const landing = move.path.at(-1);
  return landing ? men.set(landing, setup.side) : men;
}

/**
 * For each point that can be chosen next, the best value of the turns that go that way.
 * @type {(entry: Entry, values: ExactValue[]) => Map<string, Value | undefined>}
 */
function valuesAhead({ progress, selected }, values) {
  if (!progress || values.length === 0) return new Map();
  const { move, next } = progress;
  const places = new Map(values.map(({ turn }, place) => [turn.text, place]));
  // A turn of unknown value may be better than any but a win.
  const placeOfUnknown = values.findLastIndex(({ value }) => value === "win") + 0.5;
  /** @type {Map<string, number>} */
  const best = new Map();
  for (const { text, huff, path } of next.completions ?? []) {
    const point = (huff === move.huff ? (path[move.path.length] ?? selected) : huff) ?? "";
    best.set(point, Math.min(best.get(point) ?? Infinity, places.get(text) ?? placeOfUnknown));
  }
  return new Map([...best].map(([point, place]) => [point, values[place]?.value]));
}
