// The rules in words: of the game on the board beside it, and of any rule set in a dialog.

import { find, make, onPress, part, refill, setShown, setText } from "../dom.js";
import { RuleSetPicker } from "./rule-set-picker.js";

/** @import { Session } from "../game/session.js" */
/** @import { RuleSet } from "../rules.js" */
/** @import { RuleSets } from "../storage/rule-sets.js" */
/** @import { NewGameDialog } from "./new-game.js" */

/** @param {Session} session */
export function showRules({ shown, state, game }) {
  setText("variant", shown.ruleSet.name);
  setShown({ primer: state !== "analysing" && !game.result });
  refill(part("primer-rules"), paragraphs(shown.ruleSet));
}

/** @type {(session: Session, ruleSets: RuleSets, newGame: NewGameDialog) => void} */
export function listenToHelp(session, ruleSets, newGame) {
  const dialog = find("rules-dialog", HTMLDialogElement);
  let chosen = session.shown.ruleSet;
  const picker = new RuleSetPicker("help-rule-set", ruleSets, show);
  /** @param {RuleSet} ruleSet */
  function show(ruleSet) {
    chosen = ruleSet;
    picker.show(ruleSet);
    const { white, black } = ruleSet.sides;
    const colours = `Here White means ${white.phrase}, and Black ${black.phrase}.`;
    setText("colours", white.name || black.name ? colours : "");
    part("help-rules").replaceChildren(...paragraphs(ruleSet));
  }
  onPress({
    "open-rules"() {
      show(session.shown.ruleSet);
      dialog.showModal();
    },
    "play-rules"() {
      dialog.close();
      newGame.open({ ruleSet: chosen });
    },
  });
}

/** @param {RuleSet} ruleSet */
export const paragraphs = ({ rules }) =>
  rules.map(({ title, text }) => make("p", {}, make("b", {}, title), " ", text));
