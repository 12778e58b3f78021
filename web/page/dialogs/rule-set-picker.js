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
  /** The list, and the rule set shown if that is not in it. @type {RuleSet[]} */
  #choices = [];
  #id;
  #ruleSets;
  #select;
  #keeping = make("button", { type: "button", className: "plain keeping", hidden: true });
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
    this.#keeping.id = `${id}-keeping`;
    part(id).append(
      this.#picture,
      make("label", { htmlFor: this.#select.id, className: "quiet" }, "Rule set"),
      this.#select,
      make("button", { type: "button", id: `${id}-open` }, "From a file…"),
      make("input", { type: "file", id: `${id}-file`, hidden: true }),
      make("small", { id: `${id}-summary` }),
      this.#keeping,
      make("p", { id: `${id}-error`, role: "status" }),
    );
    this.#select.onchange = () => onPick(this.#choices[this.#select.selectedIndex]);
    this.#keeping.onclick = () => attempt(`${id}-error`, () => this.#keepOrRemove());
    ruleSets.addEventListener("change", (event) => {
      const shown = this.#shown;
      if (!shown) return;
      const { all } = ruleSets;
      const gone = /** @type {CustomEvent<RuleSet[]>} */ (event).detail;
      const isGone = gone.some(({ variant }) => variant === shown.variant);
      if (isGone) onPick(all.find(({ name }) => name === shown.name) ?? all[0]);
      this.show(this.#shown ?? shown);
      setText(`${id}-error`, ruleSets.problems);
    });
    onPress({ [`${id}-open`]: () => find(`${id}-file`, HTMLInputElement).click() });
    onFile(`${id}-file`, (file) => {
      attempt(`${id}-error`, async () => onPick(await ruleSets.add(file)));
    });
  }

  async #keepOrRemove() {
    const [shown, ruleSets] = [this.#shown, this.#ruleSets];
    if (!shown) return;
    await (ruleSets.kindOf(shown) === "own" ? ruleSets.remove(shown) : ruleSets.keep(shown));
  }

  /** @param {RuleSet} ruleSet */
  show(ruleSet) {
    const listed = this.#ruleSets.all;
    const isListed = listed.some(({ variant }) => variant === ruleSet.variant);
    const all = isListed ? listed : [...listed, ruleSet];
    this.#choices = all;
    const kind = this.#ruleSets.kindOf(ruleSet);
    this.#keeping.hidden = kind === "builtIn";
    setText(this.#keeping.id, kind === "own" ? "Remove this rule set" : "Keep this rule set");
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
    setText(`${this.#id}-error`, this.#ruleSets.problems);
    const layout = new Layout(ruleSet, false);
    this.#picture.setAttribute("viewBox", layout.viewBox);
    this.#picture.replaceChildren(...drawing.thumbnail(layout, ruleSet.start));
  }
}
