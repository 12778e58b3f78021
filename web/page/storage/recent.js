// The latest games, kept across visits.
//
// Each save takes a new key and gives up the old one. So two tabs that go on from one game part
// into two games, and neither writes over the other.

import { gameOf, recordOf } from "../game/record.js";
import { counted, resultInWords } from "../text.js";
import * as store from "./store.js";

/** @import { Game } from "../game/game.js" */
/** @import { Record } from "../game/record.js" */

/**
 * @typedef {object} Kept
 * @property {number} version
 * @property {number} time
 * @property {string} title
 * @property {string} summary
 * @property {boolean} isOver
 * @property {Record} record
 */

export const MAX_GAMES = 100;
const PREFIX = "alquerque.game.";
const VERSION = 2;

/** @type {WeakMap<Game, {key: string, text: string}>} */
const saves = new WeakMap();

/** @param {Game} game */
export const keyOf = (game) => saves.get(game)?.key;

/** Notes that a game is the one kept under a key. @type {(game: Game, key: string) => void} */
export function adopt(game, key) {
  saves.set(game, { key, text: JSON.stringify(recordOf(game)) });
}

/** Newest first. @returns {[key: string, kept: Kept][]} */
export function list() {
  return newestKeys().flatMap((key) => {
    const kept = store.read("localStorage", key);
    return kept?.version === VERSION ? [[key, kept]] : [];
  });
}

/** @type {(key: string, kept: Kept) => Promise<Game>} */
export async function open(key, { record }) {
  const game = await gameOf(record);
  adopt(game, key);
  return game;
}

/** Tells whether the game is safe. @param {Game} game */
export function keep(game) {
  const { root, ruleSet, result, end } = game;
  const [record, last] = [recordOf(game), saves.get(game)];
  const text = JSON.stringify(record);
  const isBlank =
    !root.children[0] && !root.notes.comment && root.position.fen === ruleSet.start.fen;
  if (text === last?.text || (isBlank && !last)) return true;

  const time = Date.now();
  const key = `${PREFIX}${time}.${Math.random().toString(36).slice(2)}`;
  const title = game.isStudy ? "A study" : `${game.player("white")} – ${game.player("black")}`;
  const turns = counted(end.path().length - 1, "turn");
  const summary = [ruleSet.name, turns, result ? resultInWords(result) : []].flat().join(", ");
  const kept = { version: VERSION, time, title, summary, isOver: Boolean(result), record };
  if (!put(key, kept)) return false;
  saves.set(game, { key, text });
  if (last) forget(last.key);
  newestKeys().slice(MAX_GAMES).forEach(forget);
  return true;
}

/** @type {(key: string, kept: Kept) => boolean} */
export const put = (key, kept) => store.write("localStorage", key, kept);

/** @param {string} key */
export const forget = (key) => localStorage.removeItem(key);

const newestKeys = () => store.keys("localStorage", PREFIX).sort().reverse();
