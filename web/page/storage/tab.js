// Keeps all that a tab shows across a reload.

import { Draft } from "../game/draft.js";
import { gameOf, recordOf } from "../game/record.js";
import * as recent from "./recent.js";
import * as store from "./store.js";
import { upgraded } from "./version-1.js";

/** @import { SavedDraft } from "../game/draft.js" */
/** @import { Record } from "../game/record.js" */
/** @import { Session, State } from "../game/session.js" */

/**
 * @typedef {object} Saved
 * @property {Record} record
 * @property {string} [key] among the recent games
 * @property {number} shown a place in the record's nodes
 * @property {State[]} states
 * @property {SavedDraft | null} [draft]
 * @property {boolean} flipped
 */

const KEY = "alquerque";
const VERSION = 2;

/** Tells whether all was saved. @param {Session} session */
export function save({ game, node, states, draft, flipped }) {
  const isKept = recent.keep(game);
  const [record, key] = [recordOf(game), isKept ? recent.keyOf(game) : undefined];
  const shown = game.root.subtree().indexOf(node);
  const saved = { version: VERSION, record, key, shown, states, draft, flipped };
  return store.write("sessionStorage", KEY, saved) && isKept;
}

/** The parts of a session as they were saved, if they were. Throws if they cannot be read. */
export async function restore() {
  const text = store.readText("sessionStorage", KEY);
  if (text === null) return null;
  const { version, ...fields } = JSON.parse(text);
  if (![1, VERSION].includes(version)) throw new Error(`its format is version ${version}`);
  /** @type {Saved} */
  const { record, key, shown, states, draft, flipped } = version === 1 ? upgraded(fields) : fields;
  const game = await gameOf(record);
  if (key) recent.adopt(game, key);
  const node = game.root.subtree()[shown] ?? game.end;
  return { game, node, states, flipped, draft: draft ? await Draft.restore(draft) : null };
}
