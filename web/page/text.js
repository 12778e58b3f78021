// Turns, scores, results and errors in plain words.

/** @import { Value } from "./engine.js" */
/** @import { Node } from "./game/tree.js" */
/** @import { Move, Result, Setup } from "./rules.js" */

const LIST = new Intl.ListFormat("en-GB");

/** @param {string} text */
export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @type {(count: number, one: string, many?: string) => string} */
export const counted = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;

/**
 * An error's message, or a phrase, as a sentence.
 * @param {unknown} error
 */
export function sentence(error) {
  const text = error instanceof Error ? error.message : String(error);
  const beginsWithPoint = /^[a-z]\d/.test(text);
  return `${beginsWithPoint ? text : capitalized(text)}${/[.!?]$/.test(text) ? "" : "."}`;
}

/** @param {Result} result */
export const resultInWords = ({ winner }) => (winner ? `${capitalized(winner)} wins` : "Draw");

/** @param {Result} result */
export const resultWithCause = (result) =>
  [resultInWords(result), result.cause].filter(Boolean).join(": ");

/** @type {(move: Move, step: string, jump: string) => string} */
function movement({ path, taken }, step, jump) {
  if (path.length < 2) return "";
  if (taken.length === 0) return `${step} from ${path.join(" to ")}`;
  return `${jump} from ${path.join(" to ")}, taking ${LIST.format(taken)}`;
}

/**
 * What a player must do to make a move, or the rest of one.
 * @param {Move} move
 */
export function instruction(move) {
  const parts = [move.huff && `huff ${move.huff}`, movement(move, "step", "jump")];
  return parts.filter(Boolean).join(", then ") || "stop here";
}

/**
 * The turn that led to a node, with the reason for its huff.
 * @param {Node} node
 */
export function account({ turn, parent }) {
  if (!turn || !parent) return "";
  const stoppedShort = Boolean(parent.turn?.taken.length);
  const fault = stoppedShort ? "stopped when it could jump again" : "passed up a capture";
  const huff = turn.huff && `huffed ${turn.huff}, which had ${fault}`;
  const deeds = [huff, movement(turn, "stepped", "jumped")].filter(Boolean).join(", then ");
  return `${capitalized(parent.position.side)} ${deeds}.`;
}

/** @param {Value} value */
export const valueInWords = (value) => value.replaceAll("-", " ");

/** @param {Setup} setup */
export function menInWords({ white, black }) {
  if (white.length === black.length) return `Each side has ${counted(white.length, "man", "men")}.`;
  return `White has ${counted(white.length, "man", "men")} and Black ${black.length}.`;
}
