// Chooses a rule set, with a picture of its board, or reads one from the user's file.

import * as drawing from "../board/drawing.js";
import { Layout } from "../board/layout.js";
import { attempt, find, make, onChoice, onPress, part, setText } from "../dom.js";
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
  #picture = make("div", { className: "picture" });
  /** @type {HTMLElement | null} */
  #gallery = null;
  #onPick;

  /**
   * @param {string} id of the element to fill
   * @param {RuleSets} ruleSets
   * @param {(ruleSet: RuleSet) => void} onPick
   */
  constructor(id, ruleSets, onPick) {
    this.#id = id;
    this.#ruleSets = ruleSets;
    this.#onPick = onPick;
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

  /** Shows every board at once. Keyboards and screen readers have the list, which says the same. */
  addGallery() {
    const id = `${this.#id}-gallery`;
    this.#gallery = make("div", { id, className: "gallery" });
    this.#gallery.setAttribute("aria-hidden", "true");
    this.#picture.replaceWith(this.#gallery);
    part(this.#id).classList.add("with-gallery");
    onChoice(id, (index) => {
      this.#select.focus({ preventScroll: true });
      this.#onPick(this.#choices[Number(index)]);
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
    const isNewList =
      all.length !== this.#choices.length ||
      all.some((each, index) => each !== this.#choices[index]);
    this.#choices = all;
    const kind = this.#ruleSets.kindOf(ruleSet);
    this.#keeping.hidden = kind === "builtIn";
    setText(this.#keeping.id, kind === "own" ? "Remove this rule set" : "Keep this rule set");
    const labels = all.map(({ name }, index) =>
      all.findIndex((other) => other.name === name) < index ? `${name} (other rules)` : name,
    );
    if (isNewList) {
      this.#gallery?.replaceChildren(...all.map(tile));
      this.#select.replaceChildren(...labels.map((label) => make("option", {}, label)));
    }
    this.#select.selectedIndex = all.findIndex(({ variant }) => variant === ruleSet.variant);
    for (const [index, button] of [...(this.#gallery?.children ?? [])].entries()) {
      button.classList.toggle("chosen", index === this.#select.selectedIndex);
    }
    if (ruleSet === this.#shown) return;
    this.#shown = ruleSet;
    setText(`${this.#id}-summary`, ruleSet.summary);
    setText(`${this.#id}-error`, this.#ruleSets.problems);
    this.#picture.replaceChildren(picture(ruleSet));
  }
}

/** @param {RuleSet} ruleSet */
const picture = (ruleSet) => drawing.thumbnail(new Layout(ruleSet, false));

/** @type {(ruleSet: RuleSet, index: number) => HTMLElement} */
function tile(ruleSet, index) {
  const properties = { value: `${index}`, title: ruleSet.summary, tabIndex: -1 };
  return make(
    "button",
    { type: "button", className: "tile", ...properties },
    picture(ruleSet),
    ruleSet.name,
  );
}
