// The dialog that begins a game. Its choices are kept across visits.

import { attempt, field, find, onPress, onSubmit, setShown, setText } from "../dom.js";
import { newGame } from "../game/lineup.js";
import { loadSettings, saveSettings } from "../storage/settings.js";
import { RuleSetPicker } from "./rule-set-picker.js";

/** @import { Lineup } from "../game/lineup.js" */
/** @import { Session } from "../game/session.js" */
/** @import { About, RuleSet } from "../rules.js" */
/** @import { RuleSets } from "../storage/rule-sets.js" */

export class NewGameDialog {
  #dialog = find("new-game-dialog", HTMLDialogElement);
  #form = find("new-game-form", HTMLFormElement);
  #session;
  #engine;
  #picker;
  /** @type {RuleSet} */
  #ruleSet;
  /** What was on the board when the dialog opened. */
  #shown;

  /**
   * @param {Session} session
   * @param {About} about
   * @param {RuleSets} ruleSets
   */
  constructor(session, about, ruleSets) {
    this.#session = session;
    this.#engine = about.engine;
    this.#shown = session.shown;
    const { lineup, ruleSet } = loadSettings(about, ruleSets);
    this.#ruleSet = ruleSet;
    for (const [name, value] of Object.entries(lineup)) this.#field(name).value = value;
    this.#picker = new RuleSetPicker("new-rule-set", ruleSets, (picked) => {
      this.#ruleSet = picked;
      this.#showChoices();
    });
    this.#form.addEventListener("change", () => this.#showChoices());
    this.#form.addEventListener("input", () => this.#showLevels());
    onSubmit("new-game-form", () => attempt("new-game-error", () => this.#start()));
    onPress({ "new-game": () => this.open("start"), "play-again": () => this.open("start") });
  }

  /** @param {"start" | "here"} from */
  open(from) {
    this.#shown = this.#session.shown;
    this.#field("from").value = from;
    this.#showChoices();
    this.#dialog.showModal();
  }

  /** @param {string} name */
  #field(name) {
    return field(this.#form, name);
  }

  get #isFromHere() {
    return this.#field("from").value === "here";
  }

  #showChoices() {
    const who = this.#field("who").value;
    const { levels } = this.#engine;
    this.#picker.show(this.#isFromHere ? this.#shown.ruleSet : this.#ruleSet);
    find("new-rule-set", HTMLFieldSetElement).disabled = this.#isFromHere;
    setShown({
      "side-choice": who === "engine",
      "level-choice": levels && who !== "people",
      "black-level-choice": levels && who === "watch",
    });
    setText("level-label", who === "watch" ? "White’s level" : "Level");
    setText("new-game-error", "");
    this.#showLevels();
  }

  #showLevels() {
    setText("level-shown", this.#field("level").value);
    setText("black-level-shown", this.#field("blackLevel").value);
  }

  async #start() {
    const [who, side, level, blackLevel, clock] = [
      "who",
      "side",
      "level",
      "blackLevel",
      "clock",
    ].map((name) => this.#field(name).value);
    /** @type {Lineup} */
    const lineup = { who, side, level, blackLevel, clock };
    const first = { ruleSet: this.#ruleSet, position: this.#ruleSet.start };
    const { ruleSet, position } = this.#isFromHere ? this.#shown : first;
    if (!position) throw new Error("the position shown is not a legal one");
    const game = await newGame(lineup, this.#engine, ruleSet, position.fen);
    this.#ruleSet = ruleSet;
    saveSettings(lineup, ruleSet);
    this.#dialog.close();
    this.#session.begin(game, "playing");
  }
}
