// A game as plain data, for storing it and for PGN.

import * as rules from "../rules.js";
import { Disconnected } from "../socket.js";
import { resultWithCause } from "../text.js";
import { Clock } from "./clock.js";
import { Game } from "./game.js";
import { Node } from "./tree.js";

/** @import { Times } from "../engine.js" */
/** @import { Notes } from "./tree.js" */

/** @typedef {Notes & {parent?: number, turn?: string}} Row One node; the root has no parent. */
/**
 * @typedef {object} Record
 * @property {string} variant
 * @property {string} start
 * @property {Game["tags"]} tags
 * @property {Row[]} nodes each after its parent, which it names by its place in this list
 * @property {number} end
 * @property {Game["levels"]} [levels]
 * @property {Times} [times]
 * @property {string} [story]
 * @property {boolean} [isStudy]
 */

/** @type {(game: Game) => Record} */
export function recordOf({ ruleSet, root, end, tags, levels, clock, story, isStudy }) {
  const nodes = root.subtree();
  /** @type {Map<Node | null, number>} */
  const places = new Map(nodes.map((node, place) => [node, place]));
  return {
    variant: ruleSet.variant,
    start: root.position.fen,
    tags,
    nodes: nodes.map(({ parent, turn, notes }) => ({
      parent: places.get(parent),
      turn: turn?.text,
      ...notes,
    })),
    end: nodes.indexOf(end),
    levels,
    times: clock?.times,
    story,
    isStudy,
  };
}

/** @param {Record} record */
export async function gameOf(record) {
  const { ruleSet, start, steps } = await rules.replay(record);
  const game = new Game(ruleSet, start);
  const nodes = [game.root];
  record.nodes.forEach(({ parent = 0, turn: _, ...notes }, place) => {
    const step = steps[place - 1];
    if (step) nodes.push(new Node(step.position, step.turn, nodes[parent]));
    nodes[place].notes = notes;
  });
  const { tags, levels = game.levels, times, story = "", isStudy = false } = record;
  const clock = times ? new Clock(times) : null;
  return Object.assign(game, { end: nodes[record.end], tags, levels, clock, story, isStudy });
}

/** @param {Game} game */
export async function pgnOf(game) {
  try {
    return await rules.writePgn(recordOf(game));
  } catch (error) {
    if (!(error instanceof Disconnected)) throw error;
    return plainPgn(game);
  }
}

/**
 * Lets a game be saved while the engine is away: all that a person put in, and nothing of the review.
 * @param {Game} game
 */
function plainPgn({ ruleSet, root, end, tags, result }) {
  const points = result
    ? { white: "1-0", black: "0-1", none: "1/2-1/2" }[result.winner ?? "none"]
    : "*";
  const reason = end.notes.verdict?.cause
    ? [["Reason", resultWithCause(ruleSet, end.notes.verdict)]]
    : [];
  const header = [...tags, ["Result", points], ["FEN", root.position.fen], ...reason].map(
    ([name, value]) => `[${name} "${value.replace(/["\\]/g, "\\$&")}"]`,
  );
  const tried = end.parent
    ? end.children.slice(0, 1).map(() => `(${numbered(end)}${following(end)}) `)
    : end.children.map(variation);
  const turns = [remark(root.notes.comment), following(root, end), ...tried].join("");
  return `${[...header, ...ruleSet.pgnTags].join("\n")}\n\n${turns}${points}\n\n`;
}

/** @type {(from: Node, last?: Node) => string} */
function following(from, last) {
  let text = "";
  for (let node = from; node !== last && node.children[0]; node = node.children[0]) {
    text += annotated(node.children[0]) + node.children.slice(1).map(variation).join("");
  }
  return text;
}

/** @param {Node} first */
const variation = (first) => `(${annotated(first)}${following(first)}) `;

/** @param {Node} node */
function annotated(node) {
  const { preface, glyphs = [], comment } = node.notes;
  return (
    remark(preface) + numbered(node) + glyphs.map((glyph) => `${glyph} `).join("") + remark(comment)
  );
}

/** @param {Node} node */
const numbered = ({ parent, turn }) =>
  `${parent?.position.moveNumber}${parent?.position.side === "white" ? "." : "..."} ${turn?.text} `;

/** Only the comments that begin with `;` can hold any text. */
function remark(comment = "") {
  if (/[{}\n\t]/.test(comment)) return `${comment.replace(/^/gm, "; ")}\n`;
  return comment && `{${comment}} `;
}
