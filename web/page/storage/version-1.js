// Reads a tab as version 1 saved it: one line, and at most one variation.

/** @import { Score, Times } from "../engine.js" */
/** @import { Row } from "../game/record.js" */
/** @import { Side } from "../game/side.js" */
/** @import { GameText } from "../rules.js" */
/** @import { Saved } from "./tab.js" */

/**
 * @typedef {object} OldGame
 * @property {GameText} line
 * @property {Record<Side, {name: string, level: number | null}>} players
 * @property {{left: Times, history: Times[]} | null} clock
 * @property {{winner: Side | null, reason: string} | null} verdict
 * @property {string} [story]
 * @property {({score: Score, fault: {name: string, mark: string, better: string} | null} | null)[]} notes
 */
/**
 * @typedef {object} OldTab
 * @property {OldGame} game
 * @property {{line: GameText, branch: number} | null} variation
 * @property {"playing" | "paused" | "analysing"} mode
 * @property {number} ply
 * @property {boolean} flipped
 */

/** @type {(tab: OldTab) => Saved} */
export function upgraded({ game, variation, mode, ply, flipped }) {
  const { line, players, clock, verdict, story, notes } = game;
  const { white, black } = players;
  /** @type {Row[]} */
  const nodes = [undefined, ...line.turns].map((turn, place) => {
    const fault = notes[place - 1]?.fault;
    return {
      parent: turn === undefined ? undefined : place - 1,
      turn,
      times: clock?.history[place],
      score: notes[place]?.score,
      fault: fault ? { ...fault, better: [fault.better] } : undefined,
    };
  });
  const end = line.turns.length;
  if (verdict) {
    nodes[end].verdict = { winner: verdict.winner, cause: verdict.reason.replace(/^.*?: /, "") };
  }
  const { branch = Infinity, line: tried = line } = variation ?? {};
  tried.turns.slice(branch).reduce((parent, turn) => nodes.push({ parent, turn }) - 1, branch);
  return {
    record: {
      variant: line.variant,
      start: line.start,
      tags: [
        ["White", white.name],
        ["Black", black.name],
      ],
      nodes,
      end,
      levels: { white: white.level, black: black.level },
      times: clock?.left,
      story,
    },
    shown: ply > branch ? end + ply - branch : ply,
    states: mode === "playing" ? [mode] : ["playing", mode],
    flipped,
  };
}
