// The choices of the last new game, kept across visits.

import { plays } from "../game/lineup.js";
import * as browser from "./browser.js";

/** @import { Lineup } from "../game/lineup.js" */
/** @import { About, RuleSet } from "../rules.js" */
/** @import { RuleSets } from "./rule-sets.js" */

const KEY = "alquerque.settings";

/** @type {(about: About, ruleSets: RuleSets) => {lineup: Lineup, ruleSet: RuleSet}} */
export function loadSettings({ chosen, engine, firstLevel }, ruleSets) {
  const { variant, name, ...saved } = browser.read("localStorage", KEY) ?? {};
  const level = `${firstLevel}`;
  const usual = { who: "engine", side: "white", level, blackLevel: level, clock: "" };
  const playable = ruleSets.all.filter((ruleSet) => plays(engine, ruleSet));
  // The file may have been edited since.
  const last =
    playable.find((ruleSet) => ruleSet.variant === variant) ??
    playable.find((ruleSet) => ruleSet.name === name);
  return { lineup: { ...usual, ...saved }, ruleSet: chosen ?? last ?? playable[0] };
}

/** @type {(lineup: Lineup, ruleSet: RuleSet) => void} */
export function saveSettings(lineup, { variant, name }) {
  browser.write("localStorage", KEY, { ...lineup, variant, name });
}
