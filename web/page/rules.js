// All that the page knows of the rules, it asks here.

import { Socket } from "./socket.js";

/** @import { Side } from "./notation.js" */

/** @typedef {{variant: string, start: string, turns: string[]}} GameText */
/** @typedef {{winner: Side | null, reason: string}} Result */
/** @typedef {GameText & {fens: string[], result: Result | null}} Line One more FEN than turns. */
/** @typedef {{complete: boolean, huffs: string[], points: string[]}} Next */
/** @typedef {{line: Line, white: string, black: string, result: Result | null}} GameRecord */
/**
 * @typedef {object} About
 * @property {Record<string, string>} starts the first position of each rule set
 * @property {{name: string, variants: string[], levels: boolean, tables: boolean}} engine
 * @property {number} firstLevel
 * @property {number} maxPgnBytes
 */

const socket = new Socket("/rules");

/** @type {() => Promise<About>} */
export const about = () => socket.ask({ ask: "about" });

/** @type {(game: GameText) => Promise<Line>} */
export const replay = (game) => socket.ask({ ask: "replay", game });

/** @type {(variant: string, fen: string, prefix: string) => Promise<Next>} */
export const next = (variant, fen, prefix) => socket.ask({ ask: "next", variant, fen, prefix });

/** @type {(text: string, variant: string) => Promise<GameRecord & {more: boolean}>} */
export const readPgn = (text, variant) => socket.ask({ ask: "readPgn", text, variant });

/** @type {(record: GameRecord) => Promise<string>} */
export const writePgn = ({ line, ...tags }) =>
  socket.ask({ ask: "writePgn", game: upTo(line), ...tags });

/**
 * A line's first `ply` turns, as the server takes them.
 * @type {(line: GameText, ply?: number) => GameText}
 */
export const upTo = ({ variant, start, turns }, ply) => ({
  variant,
  start,
  turns: turns.slice(0, ply),
});
