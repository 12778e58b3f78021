// Chooses a rule set, with a picture of its board, or reads one from the user's file.

import * as drawing from "../board/drawing.js";
import { Layout } from "../board/layout.js";
import { attempt, find, make, onPress, part, setText, shape } from "../dom.js";
import { onFile } from "../files.js";

/** @import { RuleSet } from "../rules.js" */
/** @import { RuleSets } from "../storage/rule-sets.js" */

export class RuleSetPicker {
  /** @type {RuleSet | null} */
  #shown = null;
  #id;
  #ruleSets;
  #select;
  #picture = shape("svg", { class: "thumbnail", "aria-hidden": "true" });

  /**
   * @param {string} id of the element to fill
   * @param {RuleSets} ruleSets
   * @param {(ruleSet: RuleSet) => void} onPick
   */
  constructor(id, ruleSets, onPick) {
    this.#id = id;
    this.#ruleSets = ruleSets;
    this.#select = make("select", { id: `${id}-list` });
    part(id).append(
      this.#picture,
      make("label", { htmlFor: this.#select.id, className: "quiet" }, "Rule set"),
      this.#select,
      make("button", { type: "button", id: `${id}-open` }, "From a file…"),
      make("input", { type: "file", id: `${id}-file`, accept: ".toml,.txt", hidden: true }),
      make("small", { id: `${id}-summary` }),
      make("p", { id: `${id}-error`, role: "status" }),
    );
    this.#select.onchange = () => onPick(ruleSets.all[this.#select.selectedIndex]);
    onPress({ [`${id}-open`]: () => find(`${id}-file`, HTMLInputElement).click() });
    onFile(`${id}-file`, (file) => {
      attempt(`${id}-error`, async () => onPick(await ruleSets.add(file)));
    });
  }

  /** @param {RuleSet} ruleSet */
  show(ruleSet) {
    this.#ruleSets.include(ruleSet);
    const { all } = this.#ruleSets;
    const labels = all.map(({ name }, index) =>
      all.findIndex((other) => other.name === name) < index ? `${name} (other rules)` : name,
    );
    if (`${labels}` !== `${[...this.#select.options].map(({ text }) => text)}`) {
      this.#select.replaceChildren(...labels.map((label) => make("option", {}, label)));
    }
    this.#select.selectedIndex = all.findIndex(({ variant }) => variant === ruleSet.variant);
    if (ruleSet === this.#shown) return;
    this.#shown = ruleSet;
    setText(`${this.#id}-summary`, ruleSet.summary);
    setText(`${this.#id}-error`, "");
    const layout = new Layout(ruleSet, false);
    this.#picture.setAttribute("viewBox", layout.viewBox);
    this.#picture.replaceChildren(...drawing.thumbnail(layout, ruleSet.start));
  }
}
