// A game as plain data, for storing it and for PGN.

import * as rules from "../rules.js";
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

/**
 * Each error that the review found gets its mark, and the better line as a variation.
 * @type {(game: Game, tags?: Game["tags"]) => Promise<string>}
 */
export function pgnOf(game, tags = game.tags) {
  const record = { ...recordOf(game), tags };
  const { nodes } = record;
  for (const row of [...nodes]) {
    const { fault, glyphs, parent } = row;
    if (!fault) continue;
    if (!glyphs?.length) row.glyphs = [fault.mark];
    if (nodes.some((other) => other.parent === parent && other.turn === fault.better[0])) continue;
    fault.better.reduce((before, turn) => nodes.push({ parent: before, turn }) - 1, parent);
  }
  return rules.writePgn(record);
}
