// Keeps all that a tab shows across a reload.

import { Draft } from "../game/draft.js";
import { gameOf } from "../game/record.js";
import * as browser from "./browser.js";
import * as games from "./games.js";

/** @import { Score, Times } from "../engine.js" */
/** @import { SavedDraft } from "../game/draft.js" */
/** @import { Record, Row } from "../game/record.js" */
/** @import { Session, State } from "../game/session.js" */
/** @import { Side } from "../game/side.js" */
/** @import { GameText } from "../rules.js" */

/**
 * @typedef {object} Saved
 * @property {Record} record
 * @property {games.Standing} [standing] since version 3
 * @property {string} [key] in version 2, that of the game in `localStorage`
 * @property {string} [link] the part of the address that tells what is shown
 * @property {number} shown a place in the record's nodes
 * @property {State[]} states
 * @property {SavedDraft | null} [draft]
 * @property {boolean} flipped
 */

const KEY = "alquerque";
const VERSION = 3;

/** @type {(session: Session, link: string) => void} */
export function save({ game, node, states, draft, flipped }, link) {
  const [record, standing] = [games.latestRecord(game), games.standingOf(game)];
  const shown = game.root.subtree().indexOf(node);
  const saved = { version: VERSION, record, standing, link, shown, states, draft, flipped };
  // Or a reload would go back to an earlier state of the game.
  if (!browser.write("sessionStorage", KEY, saved)) browser.remove("sessionStorage", KEY);
}

/** The parts of a session as they were saved, if they were. Throws if they cannot be read. */
export async function restore() {
  const text = browser.readText("sessionStorage", KEY);
  if (text === null) return null;
  const { version, ...fields } = JSON.parse(text);
  if (![1, 2, VERSION].includes(version)) throw new Error(`its format is version ${version}`);
  /** @type {Saved} */
  const saved = version === 1 ? upgraded(fields) : fields;
  const { record, key, link = "", shown, states, draft, flipped } = saved;
  const game = await gameOf(record);
  const standing = key ? games.standingOfOld(key) : saved.standing;
  if (standing) await games.takeUp(game, standing, record);
  const node = game.root.subtree()[shown] ?? game.end;
  const parts = { game, node, states, flipped, draft: draft ? await Draft.restore(draft) : null };
  return { parts, link };
}

/**
 * @typedef {object} OldGame
 * @property {GameText} line
 * @property {{[side in Side]: {name: string, level: number | null}}} players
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

/**
 * Version 1 had one line, and at most one variation.
 * @type {(tab: OldTab) => Saved}
 */
function upgraded({ game, variation, mode, ply, flipped }) {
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
