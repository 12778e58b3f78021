// The dialog that begins a game. Its choices are kept across visits.

import * as drawing from "../board/drawing.js";
import {
  attempt,
  field,
  find,
  make,
  onPress,
  onSubmit,
  part,
  refill,
  setShown,
  setText,
} from "../dom.js";
import { lineupOf, newGame } from "../game/lineup.js";
import { SIDES } from "../game/side.js";
import { loadSettings, saveSettings } from "../storage/settings.js";
import { RuleSetPicker } from "./rule-set-picker.js";

/** @import { Game } from "../game/game.js" */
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
  /** @type {Record<string, Session["shown"]>} The other starts, as they were when it opened. */
  #starts = {};

  /**
   * @param {Session} session
   * @param {About} about
   * @param {RuleSets} ruleSets
   */
  constructor(session, about, ruleSets) {
    this.#session = session;
    this.#engine = about.engine;
    const { lineup, ruleSet } = loadSettings(about, ruleSets);
    this.#ruleSet = ruleSet;
    this.#fill(lineup);
    this.#picker = new RuleSetPicker("new-rule-set", ruleSets, (picked) => {
      this.#ruleSet = picked;
      this.#showChoices();
    });
    this.#picker.addGallery();
    this.#form.addEventListener("change", () => this.#showChoices());
    this.#form.addEventListener("input", () => this.#showLevels());
    onSubmit("new-game-form", () => attempt("new-game-error", () => this.#start()));
    onPress({
      "new-game": () => this.open({}),
      "play-again": () => {
        const { game } = session;
        this.#fill(lineupOf(game));
        this.open({ ruleSet: game.ruleSet, from: hasOwnStart(game) ? "again" : "start" });
      },
    });
  }

  /** @param {{from?: "start" | "here" | "again", ruleSet?: RuleSet}} choices */
  open({ from = "start", ruleSet = this.#ruleSet }) {
    const { shown, game } = this.#session;
    this.#ruleSet = ruleSet;
    this.#starts = { here: shown, again: { ruleSet: game.ruleSet, position: game.root.position } };
    find("from-again", HTMLOptionElement).disabled = !hasOwnStart(game);
    this.#field("from").value = from;
    this.#showChoices();
    this.#dialog.showModal();
  }

  /** @param {string} name */
  #field(name) {
    return field(this.#form, name);
  }

  /** @param {Partial<Lineup>} lineup */
  #fill(lineup) {
    for (const [name, value] of Object.entries(lineup)) {
      if (value !== undefined) this.#field(name).value = value;
    }
  }

  get #beginning() {
    const first = { ruleSet: this.#ruleSet, position: this.#ruleSet.start };
    return this.#starts[this.#field("from").value] ?? first;
  }

  #showChoices() {
    const who = this.#field("who").value;
    const { levels } = this.#engine;
    const { ruleSet } = this.#beginning;
    this.#picker.show(ruleSet);
    for (const side of SIDES) {
      const { title } = ruleSet.sides[side];
      refill(part(`play-${side}`), [drawing.man(ruleSet, side, "token"), make("span", {}, title)]);
      setText(`${side}-level-label`, who === "watch" ? `${title}: level` : "Level");
    }
    find("new-rule-set", HTMLFieldSetElement).disabled = this.#field("from").value !== "start";
    setShown({
      "side-choice": who === "engine",
      "level-choice": levels && who !== "people",
      "black-level-choice": levels && who === "watch",
    });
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
    const { ruleSet, position } = this.#beginning;
    if (!position) throw new Error("the position shown is not a legal one");
    const game = await newGame(lineup, this.#engine, ruleSet, position.fen);
    this.#ruleSet = ruleSet;
    saveSettings(lineup, ruleSet);
    this.#dialog.close();
    this.#session.begin(game, "playing");
  }
}

/** @param {Game} game */
const hasOwnStart = ({ root, ruleSet }) => root.position.fen !== ruleSet.start.fen;
