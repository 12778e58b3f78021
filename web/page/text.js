// Turns, scores, results and errors in plain words.

import { creatureOf } from "./board/figures.js";

/** @import { Value } from "./engine.js" */
/** @import { Side } from "./game/side.js" */
/** @import { Node } from "./game/tree.js" */
/** @import { Move, Result, RuleSet, Setup } from "./rules.js" */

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

/** @type {(ruleSet: RuleSet, result: Result) => string} */
export const resultInWords = ({ sides }, { winner }) => (winner ? sides[winner].victory : "Draw");

/** @type {(ruleSet: RuleSet, result: Result) => string} */
export const resultWithCause = (ruleSet, result) =>
  [resultInWords(ruleSet, result), result.cause].filter(Boolean).join(": ");

/** @type {(ruleSet: RuleSet, side: Side) => string} "a goat", or "a man" */
const aMan = (ruleSet, side) => `a ${creatureOf(ruleSet, side) ?? "man"}`;

/** @type {(ruleSet: RuleSet, setup: Setup) => string} Of the side to move: "the hare", if it has no other. */
export function theOrAMan(ruleSet, setup) {
  const { side, inHand } = setup;
  const creature = creatureOf(ruleSet, side);
  const isAlone = setup[side].length + inHand[side] === 1;
  return creature && isAlone ? `the ${creature}` : aMan(ruleSet, side);
}

/** @type {(ruleSet: RuleSet, side: Side) => string} "goat", "white man" or "man of the wolves" */
export function manInWords(ruleSet, side) {
  const { name, phrase } = ruleSet.sides[side];
  return creatureOf(ruleSet, side) ?? (name ? `man of ${phrase}` : `${side} man`);
}

/** @type {(ruleSet: RuleSet, side: Side, count: number) => string} "3 goats", or "Wolves: 3" */
export function menCounted(ruleSet, side, count) {
  const [{ name, title }, creature] = [ruleSet.sides[side], creatureOf(ruleSet, side)];
  if (creature) return counted(count, creature);
  return name ? `${title}: ${count}` : counted(count, `${side} man`, `${side} men`);
}

/** @type {(move: Move, step: string, jump: string) => string} */
function movement({ path, taken }, step, jump) {
  if (path.length < 2) return "";
  if (taken.length === 0) return `${step} from ${path.join(" to ")}`;
  return `${jump} from ${path.join(" to ")}, taking ${LIST.format(taken)}`;
}

/**
 * What a player must do to make a move, or the rest of one.
 * @type {(ruleSet: RuleSet, side: Side, move: Move) => string}
 */
export function instruction(ruleSet, side, move) {
  if (move.isPlacement) return `place ${aMan(ruleSet, side)} on ${move.path[0]}`;
  const parts = [move.huff && `huff ${move.huff}`, movement(move, "step", "jump")];
  return parts.filter(Boolean).join(", then ") || "stop here";
}

/**
 * The turn that led to a node, with the reason for its huff.
 * @type {(ruleSet: RuleSet, node: Node) => string}
 */
export function account(ruleSet, { turn, parent }) {
  if (!turn || !parent) return "";
  const { side } = parent.position;
  const { title } = ruleSet.sides[side];
  const creature = creatureOf(ruleSet, side);
  const doer = creature ? capitalized(theOrAMan(ruleSet, parent.position)) : title;
  if (turn.isPlacement) {
    return `${creature ? `${doer} was placed` : `${title} placed a man`} on ${turn.path[0]}.`;
  }
  const stoppedShort = Boolean(parent.turn?.taken.length);
  const fault = stoppedShort ? "stopped when it could jump again" : "passed up a capture";
  const huff = turn.huff && `huffed ${turn.huff}, which had ${fault}`;
  const deeds = [huff, movement(turn, "stepped", "jumped")].filter(Boolean).join(", then ");
  return `${turn.huff ? title : doer} ${deeds}.`;
}

/** @param {Value} value */
export const valueInWords = (value) => value.replaceAll("-", " ");

/** @type {(ruleSet: RuleSet, setup: Setup) => string} Nothing, unless the sides are alike. */
export function balanceInWords({ isHunt, sides }, { white, black }) {
  if (isHunt || sides.white.name || sides.black.name) return "";
  if (white.length === black.length) return `Each side has ${counted(white.length, "man", "men")}.`;
  return `White has ${counted(white.length, "man", "men")} and Black ${black.length}.`;
}
