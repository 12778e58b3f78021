// The form for setting up a position.

import { RuleSetPicker } from "../dialogs/rule-set-picker.js";
import { field, find, onPress, onSubmit, setShown, setText, setUsable, setValue } from "../dom.js";
import { Draft } from "../game/draft.js";
import { Game } from "../game/game.js";
import { SIDES } from "../game/side.js";
import { resultWithCause } from "../text.js";

/** @import { NewGameDialog } from "../dialogs/new-game.js" */
/** @import { Session } from "../game/session.js" */
/** @import { RuleSets } from "../storage/rule-sets.js" */

export class Editor {
  #form = find("editor", HTMLFormElement);
  #session;
  #picker;

  /**
   * @param {Session} session
   * @param {RuleSets} ruleSets
   * @param {NewGameDialog} newGame
   */
  constructor(session, ruleSets, newGame) {
    this.#session = session;
    this.#picker = new RuleSetPicker("editor-rule-set", ruleSets, (ruleSet) => {
      this.#change((draft) => draft.setRuleSet(ruleSet));
    });
    this.#form.addEventListener("input", ({ target }) => {
      const { name, value, validity } = /** @type {HTMLInputElement} */ (target);
      const isCount = validity.valid && value !== "";
      if (name === "fen") this.#change((draft) => draft.type(value));
      if (name === "side") this.#change((draft) => draft.setSide(SIDES[value === "white" ? 0 : 1]));
      const owner = SIDES.find((side) => name === `${side}Hand`);
      if (owner && isCount) this.#change((draft) => draft.setHand(owner, Number(value)));
    });
    onSubmit("editor", async () => {
      await session.draft?.checked;
      if (session.draft?.position?.result === null) newGame.open({ from: "here" });
    });
    onPress({
      edit() {
        const { draft, game, node } = session;
        if (!draft) session.setUp(Draft.of(game.ruleSet, node.position));
      },
      "editor-start": () => this.#change((draft) => draft.type(draft.ruleSet.start.fen)),
      "editor-clear": () => this.#change((draft) => draft.clear()),
      "editor-cancel": () => session.leave(),
      async "editor-analyse"() {
        await session.draft?.checked;
        const { ruleSet, position } = session.shown;
        if (position) session.begin(Game.study(ruleSet, position), "analysing");
      },
    });
  }

  show() {
    const { draft } = this.#session;
    setShown({ editor: draft, game: !draft });
    if (!draft) return;
    const { ruleSet, fen, setup, position, problem } = draft;
    const hasHuffs = ruleSet.capturing === "huffed";
    this.#picker.show(ruleSet);
    setShown({ "mark-tool": hasHuffs, hands: ruleSet.hasHands });
    for (const side of SIDES) {
      const { name, title } = ruleSet.sides[side];
      setText(`${side}-tool`, name ? title : `${title} men`);
      setText(`${side}-to-move`, title);
      setText(`${side}-hand`, title);
      setValue(field(this.#form, `${side}Hand`), `${setup.inHand[side]}`);
    }
    if (!hasHuffs && this.#tool === "mark") field(this.#form, "tool").value = "white";
    setValue(field(this.#form, "fen"), fen);
    setValue(field(this.#form, "side"), setup.side);
    const result = position?.result;
    const ending = result ? `The game is over here. ${resultWithCause(ruleSet, result)}.` : "";
    setText("editor-error", problem || ending);
    setUsable({ "editor-play": position && !result, "editor-analyse": position });
  }

  /** @param {string} point */
  choose(point) {
    const tool = this.#tool;
    const side = SIDES.find((name) => name === tool) ?? null;
    this.#change((draft) => (tool === "mark" ? draft.mark(point) : draft.place(point, side)));
  }

  get #tool() {
    return field(this.#form, "tool").value;
  }

  /** @param {(draft: Draft) => Promise<void>} action */
  async #change(action) {
    if (!this.#session.draft) return;
    await action(this.#session.draft);
    this.#session.changed();
  }
}
