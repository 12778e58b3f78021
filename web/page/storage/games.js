// Keeps each game that the user has played or changed as a file of the library.
//
// A tab writes only over what it has read or written itself, and otherwise parts from the file
// under a new name. Until the library has a change, `localStorage` holds it for the next visit,
// since a closing tab cannot wait and the server may be away.

import { gameOf, recordOf } from "../game/record.js";
import * as rules from "../rules.js";
import { Disconnected } from "../socket.js";
import * as browser from "./browser.js";
import * as library from "./library.js";

/** @import { Game } from "../game/game.js" */
/** @import { Record } from "../game/record.js" */

/**
 * @typedef {object} Place Where a game is written.
 * @property {string} name of the file, or nothing so far
 * @property {string[]} known the file's revisions that may be written over
 * @property {string} writer is written too, so that two tabs never take one file for their own
 * @property {string} [origin] which game of a collection it began as
 */
/** @typedef {{place: Place, isChanged: boolean, isWaiting: boolean}} Standing */
/** @typedef {{record: Record, time: number}} Change */
/**
 * @typedef {object} Tracked
 * @property {Place} place
 * @property {string | null} asOpened the game's content, until that changes
 * @property {string} latest the record that was last sent to be written
 */

const WAITING_PREFIX = "alquerque.waiting.";
const WAITING_VERSION = 1;
/** Release 0.2.0 kept whole games under these keys, in its version 2. */
const OLD_PREFIX = "alquerque.game.";
const EDITED_PREFIX = "alquerque.edited.";
const RETRY_MS = 5000;

/** Sends "change" when a game's `Standing` changes, or `failure` does. */
export const saving = new EventTarget();
/** Why a change is neither in the library nor sure to get there. @type {unknown} */
export let failure = null;

/** @type {WeakMap<Game, Tracked>} */
const tracked = new WeakMap();
/** @type {Map<Place, Change & {game: Game}>} */
const waiting = new Map();
let queue = Promise.resolve();
let retry = 0;

const randomId = () => crypto.getRandomValues(new Uint32Array(1))[0].toString(36);
const announce = () => saving.dispatchEvent(new Event("change"));

/** What a person has made of a game: not the review, nor the running clock. @param {Game} game */
export function contentOf(game) {
  const { nodes, times: _, ...rest } = recordOf(game);
  return JSON.stringify([rest, nodes.map(({ score: _score, fault: _fault, ...row }) => row)]);
}

/** @param {Game} game */
export const placeOf = (game) => track(game).place;

/** @type {(game: Game) => Standing} */
export function standingOf(game) {
  const { place, asOpened } = track(game);
  return { place, isChanged: asOpened === null, isWaiting: waiting.has(place) };
}

/**
 * What a tab keeps of its game. While a change waits it is that very record: with a later reading
 * of the clock, the next visit would find two versions, and make two files of them.
 * @param {Game} game
 */
export const latestRecord = (game) => waiting.get(placeOf(game))?.record ?? recordOf(game);

/** The file of a collection's game, if it has been changed. @param {string} origin */
export const editedName = (origin) => browser.read("sessionStorage", EDITED_PREFIX + origin);

/** Notes that a game is only being looked at, so far. @type {(game: Game, origin?: string) => void} */
export function noteOpened(game, origin) {
  const state = track(game);
  state.place.origin ??= origin;
  if (!waiting.has(state.place)) state.asOpened = contentOf(game);
}

/**
 * Goes on with a game as it stood before a reload.
 * @type {(game: Game, standing: Standing, record: Record) => Promise<void>}
 */
export async function takeUp(game, { place, isChanged, isWaiting }, record) {
  const asOpened = isChanged ? null : contentOf(game);
  const latest = place.name && JSON.stringify(recordOf(game));
  tracked.set(game, { place, asOpened, latest });
  if (isWaiting) waiting.set(place, { game, record, time: Date.now() });
  await flush();
}

/** A saved game as it stands, or null if it is gone. @param {string} name */
export async function open(name) {
  await flush();
  for (const [place, { game }] of waiting) if (place.name === name) return game;
  const file = await library.read(name);
  if (!file) return null;
  const game = await gameOf(await rules.readPgn(file.text));
  Object.assign(placeOf(game), { name, known: [file.revision] });
  return game;
}

/** Sends a game to the library if it has changed. @param {Game} game */
export function keep(game) {
  const state = track(game);
  const { place } = state;
  const isUnchanged = state.asOpened !== null && state.asOpened === contentOf(game);
  if (isUnchanged || (!place.name && isBlank(game))) return;
  const text = JSON.stringify(recordOf(game));
  if (text === state.latest) return;
  Object.assign(state, { asOpened: null, latest: text });
  const time = Date.now();
  place.name ||= nameFor(time, randomId());
  waiting.set(place, { game, record: JSON.parse(text), time });
  hold(place);
  flush();
}

/** Resolves once each change so far has been written, or has failed to be. */
export function flush() {
  queue = queue.then(writeWaiting);
  return queue;
}

async function writeWaiting() {
  if (waiting.size === 0) return;
  let trouble = null;
  for (const [place, change] of waiting) {
    try {
      await write(place, change);
      if (waiting.get(place) === change) waiting.delete(place);
      hold(place);
    } catch (error) {
      if (!(error instanceof Disconnected && hold(place))) trouble = error;
      clearTimeout(retry);
      retry = window.setTimeout(flush, RETRY_MS);
    }
  }
  failure = trouble;
  announce();
}

/** @type {(place: Place, change: Change) => Promise<void>} */
async function write(place, { record, time }) {
  const signed = { ...record, writer: place.writer };
  const { text, summary } = await rules.writeSaved(signed);
  const { revision } = summary;
  // The same change gets the same name, whichever visit writes it.
  let spare = revision.slice(0, 6);
  // A reload may come between the writing and its answer.
  if (!place.known.includes(revision)) place.known.push(revision);
  for (;;) {
    if (waiting.has(place)) hold(place);
    announce();
    if (await library.write({ name: place.name, text, time, summary }, place.known)) break;
    const stem = place.name.replace(/(-copy-\w+)?\.pgn$/i, "");
    Object.assign(place, { name: `${stem}-copy-${spare}.pgn`, known: [revision] });
    spare = randomId();
  }
  place.known = [revision];
}

/** Has the browser hold what waits for a place, if anything. Tells whether it does. */
function hold(/** @type {Place} */ place) {
  const [key, change] = [WAITING_PREFIX + place.writer, waiting.get(place)];
  if (place.origin) browser.write("sessionStorage", EDITED_PREFIX + place.origin, place.name);
  const { record, time } = change ?? {};
  const held = { version: WAITING_VERSION, place, record, time };
  if (change && browser.write("localStorage", key, held)) return true;
  browser.remove("localStorage", key);
  return false;
}

/**
 * Moves to the library what closed tabs and the earlier release left in `localStorage`. A game
 * that cannot be moved stays there, and the first such failure is thrown at the end.
 */
export async function bringOver() {
  const failures = [];
  const keys = [OLD_PREFIX, WAITING_PREFIX].flatMap((start) => browser.keys("localStorage", start));
  for (const key of keys) {
    const [text, left] = [browser.readText("localStorage", key), browser.read("localStorage", key)];
    const isOld = key.startsWith(OLD_PREFIX);
    if (left?.version !== (isOld ? 2 : WAITING_VERSION)) continue;
    try {
      await write(isOld ? standingOfOld(key).place : left.place, left);
      if (browser.readText("localStorage", key) === text) browser.remove("localStorage", key);
    } catch (error) {
      failures.push(error);
    }
  }
  if (failures.length > 0) throw failures[0];
}

/** A key always gives the same place, so no game is brought over twice. @param {string} key */
export function standingOfOld(key) {
  const [time, id] = key.slice(OLD_PREFIX.length).split(".");
  const place = { name: nameFor(Number(time), id), known: [], writer: id };
  return { place, isChanged: true, isWaiting: true };
}

/** Such as 2026-12-31-1145-k3x9a1.pgn, in local time. @type {(time: number, id: string) => string} */
function nameFor(time, id) {
  const local = new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString();
  return `${local.slice(0, 16).replace("T", "-").replace(":", "")}-${id}.pgn`;
}

/** @param {Game} game */
function isBlank({ root, ruleSet, result }) {
  const isAtStart = root.children.length === 0 && root.position.fen === ruleSet.start.fen;
  return isAtStart && !root.notes.comment && !result;
}

/** @param {Game} game */
function track(game) {
  const state = tracked.get(game) ?? {
    place: { name: "", known: [], writer: randomId() },
    asOpened: null,
    latest: "",
  };
  tracked.set(game, state);
  return state;
}
