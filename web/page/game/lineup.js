// Makes a new game from the choices of players, sides and clock.

import { FULL_STRENGTH } from "../engine.js";
import * as rules from "../rules.js";
import { capitalized, resultWithCause } from "../text.js";
import { Clock } from "./clock.js";
import { Game } from "./game.js";
import { SIDES } from "./side.js";

/** @import { EngineProfile, RuleSet } from "../rules.js" */
/** @import { Side } from "./side.js" */

/**
 * @typedef {object} Lineup The fields of the New game form.
 * @property {string} who "engine", "people" or "watch"
 * @property {string} side "white", "black" or "dice"
 * @property {string} level
 * @property {string} blackLevel when two engines play
 * @property {string} clock minutes and increment, such as "3+2", or nothing
 */

/** @type {(engine: EngineProfile, ruleSet: RuleSet) => boolean} */
export const plays = ({ variants, files }, { name, variant }) =>
  name === variant ? variants.includes(name) : files;

/** @type {(lineup: Lineup, engine: EngineProfile, ruleSet: RuleSet, fen: string) => Promise<Game>} */
export async function newGame(lineup, engine, ruleSet, fen) {
  const { who } = lineup;
  if (who !== "people" && !plays(engine, ruleSet)) {
    throw new Error(`the engine does not play ${ruleSet.name}`);
  }
  const game = new Game(ruleSet, await rules.readFen(ruleSet.variant, fen));
  if (game.result) throw new Error(`that game is over (${resultWithCause(ruleSet, game.result)})`);
  const roll = who === "engine" && lineup.side === "dice" ? rollDice(ruleSet) : null;
  game.story = roll?.story ?? "";
  game.tags.push(["Date", today()]);
  for (const side of who === "people" ? [] : SIDES) {
    const isYou = who === "engine" && side === (roll?.side ?? lineup.side);
    const level = who === "watch" && side === "black" ? lineup.blackLevel : lineup.level;
    const machine = engine.levels ? `Level ${level} (${engine.name})` : engine.name;
    game.tags.push([capitalized(side), isYou ? "You" : machine]);
    if (!isYou) game.levels[side] = engine.levels ? Number(level) : FULL_STRENGTH;
  }
  if (lineup.clock) {
    const [minutes, increment] = lineup.clock.split("+").map(Number);
    game.clock = Clock.of(minutes, increment);
    game.root.notes.times = game.clock.times;
  }
  return game;
}

/**
 * The choices that would begin such a game again.
 * @type {(game: Game) => Partial<Lineup>}
 */
export function lineupOf({ people, levels, root, story }) {
  const { times } = root.notes;
  const clock = times ? `${times.white / 60_000}+${times.increment / 1000}` : "";
  const [level, blackLevel] = SIDES.flatMap((side) => levels[side]?.toString() ?? []);
  if (people.length === 2) return { who: "people", clock };
  if (people.length === 0) return { who: "watch", level, blackLevel, clock };
  return { who: "engine", side: story ? "dice" : people[0], level, clock };
}

/**
 * A PGN tells who plays only by name. The engine takes each seat that bears a name of its own.
 * @type {(game: Game, engine?: EngineProfile) => void}
 */
export function seatEngines(game, engine) {
  if (!engine || game.people.length < 2 || !plays(engine, game.ruleSet)) return;
  for (const side of SIDES) {
    const name = game.tag(side) ?? "";
    const level = name.match(/^Level ([1-9]|10)( \(.*\))?$/)?.[1];
    if (!level && name !== engine.name) continue;
    game.levels[side] = level && engine.levels ? Number(level) : FULL_STRENGTH;
  }
}

/** As PGN writes a date. */
function today() {
  const now = new Date();
  const parts = [now.getFullYear(), now.getMonth() + 1, now.getDate()];
  return parts.map((part) => `${part}`.padStart(2, "0")).join(".");
}

/**
 * The higher throw takes White.
 * @type {(ruleSet: RuleSet) => {side: Side, story: string}}
 */
function rollDice(ruleSet) {
  const die = () => 1 + Math.floor(Math.random() * 6);
  const [yours, theirs] = [die(), die()];
  if (yours === theirs) return rollDice(ruleSet);
  const side = SIDES[yours > theirs ? 0 : 1];
  const story = `You rolled ${yours} and the engine ${theirs}, so you play ${ruleSet.sides[side].phrase}.`;
  return { side, story };
}
