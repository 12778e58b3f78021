// Which puzzles have been solved, kept in the browser across visits. A puzzle is known by its
// position, so that progress outlasts a change to the collection.

import * as browser from "../storage/browser.js";

/** @typedef {"alone" | "helped"} Feat "helped" is after a hint or a wrong turn. */

const KEY = "alquerque.puzzles";
const VERSION = 1;

/** By rule set and FEN, with a space between. @returns {Record<string, Feat | undefined>} */
export function solved() {
  const saved = browser.read("localStorage", KEY);
  return (saved?.version === VERSION && saved.solved) || {};
}

/**
 * Tells whether it is kept. What a later release has stored is left alone.
 * @type {(variant: string, fen: string, wasHelped: boolean) => boolean}
 */
export function note(variant, fen, wasHelped) {
  if (browser.read("localStorage", KEY)?.version > VERSION) return false;
  const [all, key] = [solved(), `${variant} ${fen}`];
  const feat = wasHelped ? (all[key] ?? "helped") : "alone";
  return browser.write("localStorage", KEY, { version: VERSION, solved: { ...all, [key]: feat } });
}
