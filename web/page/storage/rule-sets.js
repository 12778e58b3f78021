// The rule sets to choose from: the built-in ones, and the user's own, which are kept across visits.

import { readText } from "../files.js";
import * as rules from "../rules.js";
import * as store from "./store.js";

/** @import { About, RuleSet } from "../rules.js" */

const PREFIX = "alquerque.ruleSet.";
const MAX_FILE_BYTES = 64 * 1024;

export class RuleSets {
  /** @param {RuleSet[]} all */
  constructor(all) {
    this.all = all;
  }

  /** @param {About} about */
  static async load({ ruleSets, chosen }) {
    const files = store.keys("localStorage", PREFIX).sort();
    const answers = await Promise.allSettled(
      files.map((key) => rules.ruleSet(store.read("localStorage", key))),
    );
    const own = answers.flatMap((answer) => (answer.status === "fulfilled" ? answer.value : []));
    const loaded = new RuleSets([...ruleSets, ...own]);
    if (chosen) loaded.include(chosen);
    return loaded;
  }

  /** @param {string | undefined} variant */
  find(variant) {
    return this.all.find((ruleSet) => ruleSet.variant === variant);
  }

  /**
   * Offers a rule set, such as a game's own, for as long as the page is open.
   * @param {RuleSet} ruleSet
   */
  include(ruleSet) {
    if (!this.find(ruleSet.variant)) this.all.push(ruleSet);
  }

  /**
   * A file replaces an earlier one of the same name. Games keep the rules that they began with.
   * @param {Blob} file
   */
  async add(file) {
    const ruleSet = await rules.readRuleSet(await readText(file, MAX_FILE_BYTES));
    this.all = [...this.all.filter(({ name }) => name !== ruleSet.name), ruleSet];
    store.write("localStorage", PREFIX + ruleSet.name, ruleSet.variant);
    return ruleSet;
  }
}
