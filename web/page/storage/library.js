// The user's games and rule files, in the server's folder. The static site has
// web/site/storage/library.js in its place.

import { Socket } from "../socket.js";

/** @import { Summary } from "../rules.js" */

/** @typedef {{name: string, text: string, revision: string}} StoredFile */
/** @typedef {Summary & {name: string, time: number}} GameRow */
/** @typedef {{name: string, text: string, time: number, summary?: Summary}} NewFile */

const socket = new Socket("/games");

/**
 * The latest games that hold all the words, which are in lower case, and how many there are in all.
 * @type {(words: string[], count: number) => Promise<{rows: GameRow[], total: number}>}
 */
export const games = (words, count) => socket.ask({ ask: "games", words, count });

/** @type {() => Promise<(StoredFile | {name: string, error: string})[]>} */
export const ruleFiles = () => socket.ask({ ask: "ruleFiles" });

/** @type {(name: string) => Promise<StoredFile | null>} */
export const read = (name) => socket.ask({ ask: "read", name });

/**
 * Gives false, and changes nothing, if the file holds another text whose revision is not `known`.
 * @type {(file: NewFile, known: string[]) => Promise<boolean>}
 */
export const write = ({ name, text, time }, known) =>
  socket.ask({ ask: "write", name, text, time, known });

/** Refuses as `write` does. @type {(name: string, known: string[]) => Promise<boolean>} */
export const remove = (name, known) => socket.ask({ ask: "remove", name, known });

/**
 * The text of every game, oldest first, where the user cannot get at the files.
 * @type {(() => Promise<string[]>) | null}
 */
export const allGames = null;
