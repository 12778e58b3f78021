// The choices of the last new game, kept across visits.

import { plays } from "../game/lineup.js";
import * as store from "./store.js";

/** @import { Lineup } from "../game/lineup.js" */
/** @import { About, RuleSet } from "../rules.js" */
/** @import { RuleSets } from "./rule-sets.js" */

const KEY = "alquerque.settings";

/** @type {(about: About, ruleSets: RuleSets) => {lineup: Lineup, ruleSet: RuleSet}} */
export function loadSettings({ chosen, engine, firstLevel }, ruleSets) {
  const { variant, ...saved } = store.read("localStorage", KEY) ?? {};
  const level = `${firstLevel}`;
  const usual = { who: "engine", side: "white", level, blackLevel: level, clock: "" };
  const playable = ruleSets.all.filter((ruleSet) => plays(engine, ruleSet));
  const last = playable.find((ruleSet) => ruleSet.variant === variant);
  return { lineup: { ...usual, ...saved }, ruleSet: chosen ?? last ?? playable[0] };
}

/** @type {(lineup: Lineup, ruleSet: RuleSet) => void} */
export function saveSettings(lineup, { variant }) {
  store.write("localStorage", KEY, { ...lineup, variant });
}
