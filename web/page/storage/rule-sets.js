// The rule sets to choose from: the built-in ones, the user's own in the library, and those that
// are only offered for as long as the page is open, such as a link's.

import { readText } from "../files.js";
import * as rules from "../rules.js";
import { Disconnected } from "../socket.js";
import { sentence } from "../text.js";
import * as browser from "./browser.js";
import * as library from "./library.js";

/** @import { About, RuleSet } from "../rules.js" */

/** @typedef {{ruleSet: RuleSet, file: library.StoredFile}} Own */

/** Release 0.2.0 kept the files under these keys. */
const OLD_PREFIX = "alquerque.ruleSet.";
const MAX_FILE_BYTES = 64 * 1024;

/** @type {(one: RuleSet) => (other: RuleSet) => boolean} */
const sameAs = (one) => (other) => one.variant === other.variant;

/** Sends "change" when the list does, with the rule sets that have left it as its detail. */
export class RuleSets extends EventTarget {
  /** @type {RuleSet[]} */
  all;
  /** What could not be read or kept, in sentences. */
  problems = "";
  #builtIn;
  /** @type {Own[]} */
  #own = [];
  /** @type {RuleSet[]} */
  #offered;

  /** @param {About} about */
  constructor({ ruleSets, chosen }) {
    super();
    this.all = this.#builtIn = ruleSets;
    this.#offered = chosen ? [chosen] : [];
  }

  /** @param {About} about */
  static async load(about) {
    const loaded = new RuleSets(about);
    await loaded.#update(() => loaded.#bringOver());
    // Another tab, or an editor, may have changed the files.
    addEventListener("focus", () => loaded.#update().catch(() => {}));
    return loaded;
  }

  /** @param {RuleSet} ruleSet */
  kindOf(ruleSet) {
    if (this.#builtIn.some(sameAs(ruleSet))) return "builtIn";
    return this.#own.some((own) => sameAs(ruleSet)(own.ruleSet)) ? "own" : "offered";
  }

  /** Lists a game's rule set, unless another has its name. @param {RuleSet} ruleSet */
  offer(ruleSet) {
    if (this.all.some(({ name }) => name === ruleSet.name)) return;
    this.#offered.push(ruleSet);
    this.#relist();
  }

  /**
   * A file replaces an earlier one of the same name. Games keep the rules that they began with.
   * @param {Blob} file
   */
  async add(file) {
    const text = await readText(file, MAX_FILE_BYTES);
    const ruleSet = await rules.readRuleSet(text);
    const isNamesake = (/** @type {RuleSet} */ { name }) => name === ruleSet.name;
    // It can be played even if it cannot be kept.
    this.#offered = [...this.#offered.filter((other) => !isNamesake(other)), ruleSet];
    await this.#update(async () => {
      await this.#store(ruleSet, text, this.#own.find((own) => isNamesake(own.ruleSet))?.file);
      this.#offered = this.#offered.filter((other) => other !== ruleSet);
    });
    return ruleSet;
  }

  /** Makes an offered rule set the user's own. @param {RuleSet} ruleSet */
  keep(ruleSet) {
    return this.#update(() => this.#store(ruleSet, ruleSet.variant));
  }

  /** Deletes the file of one of the user's own. @param {RuleSet} ruleSet */
  remove(ruleSet) {
    this.#offered = this.#offered.filter((other) => !sameAs(ruleSet)(other));
    return this.#update(async () => {
      const copies = this.#own.filter((own) => sameAs(ruleSet)(own.ruleSet));
      await Promise.all(copies.map(({ file }) => library.remove(file.name, [file.revision])));
    });
  }

  /** Reads the files, before a change to them and after it. @param {() => Promise<void>} [change] */
  async #update(change) {
    try {
      await this.#readFiles();
      await change?.();
      if (change) await this.#readFiles();
    } catch (error) {
      if (error instanceof Disconnected) throw error;
      this.problems = `Your rule sets cannot be kept. ${sentence(error)}`;
    }
    this.#relist();
  }

  async #readFiles() {
    const [own, problems] = [/** @type {Own[]} */ ([]), /** @type {string[]} */ ([])];
    for (const file of await library.ruleFiles()) {
      try {
        if ("error" in file) throw new Error(file.error);
        const known = this.#own.find((other) => other.file.revision === file.revision);
        own.push({ ruleSet: known?.ruleSet ?? (await rules.readRuleSet(file.text)), file });
      } catch (error) {
        if (error instanceof Disconnected) throw error;
        problems.push(`${file.name} is left out. ${sentence(error)}`);
      }
    }
    this.#own = own.sort((a, b) => a.ruleSet.name.localeCompare(b.ruleSet.name));
    this.problems = problems.join("\n");
  }

  #relist() {
    const before = this.all;
    const listed = [...this.#builtIn, ...this.#own.map(({ ruleSet }) => ruleSet), ...this.#offered];
    this.all = listed.filter((ruleSet, index) => listed.findIndex(sameAs(ruleSet)) === index);
    const detail = before.filter((ruleSet) => !this.all.some(sameAs(ruleSet)));
    this.dispatchEvent(new CustomEvent("change", { detail }));
  }

  /** @type {(ruleSet: RuleSet, text: string, replaced?: library.StoredFile) => Promise<void>} */
  async #store(ruleSet, text, replaced) {
    if (this.kindOf(ruleSet) !== "offered") return;
    const file = { name: replaced?.name ?? `${ruleSet.name}.toml`, text, time: Date.now() };
    const known = replaced ? [replaced.revision] : [];
    for (let copy = 2; !(await library.write(file, known)); copy++) {
      file.name = `${ruleSet.name}-${copy}.toml`;
    }
  }

  async #bringOver() {
    for (const key of browser.keys("localStorage", OLD_PREFIX)) {
      const ruleSet = await rules.ruleSet(browser.read("localStorage", key)).catch(() => null);
      if (!ruleSet) continue;
      await this.#store(ruleSet, ruleSet.variant);
      browser.remove("localStorage", key);
    }
  }
}
