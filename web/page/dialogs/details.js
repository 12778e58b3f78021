// Shows and edits a game's tags and its result.

import { attempt, field, find, make, onPress, onSubmit, part, setText } from "../dom.js";
import { recordOf } from "../game/record.js";
import { SIDES } from "../game/side.js";
import * as rules from "../rules.js";

/** @import { Game } from "../game/game.js" */
/** @import { Session } from "../game/session.js" */

const USUAL_TAGS = ["White", "Black", "Event", "Site", "Date", "Round"];
const dialog = find("details-dialog", HTMLDialogElement);
const form = find("details-form", HTMLFormElement);
/** The game goes on behind the dialog, so a result that was left alone must not be applied. */
let resultAsOpened = "";

const resultAsEntered = () => `${field(form, "winner").value} ${field(form, "cause").value.trim()}`;

/** @param {Session} session */
export function showDetails({ game }) {
  const facts = ["Event", "Site", "Date"].flatMap((name) => game.tag(name) ?? []);
  setText("occasion", facts.join(", "));
}

/** @param {Session} session */
export function listenToDetails(session) {
  onPress({
    "open-details": () => open(session.game),
    "add-tag": () => part("tags").appendChild(row("", "")).querySelector("input")?.focus(),
  });
  onSubmit("details-form", () => attempt("details-error", () => apply(session)));
}

/** @param {Game} game */
function open({ tags, end, result, ruleSet }) {
  for (const side of SIDES) setText(`${side}-victory`, ruleSet.sides[side].victory);
  const has = (/** @type {string} */ name) =>
    tags.some(([key]) => key.toLowerCase() === name.toLowerCase());
  const blanks = USUAL_TAGS.filter((name) => !has(name)).map((name) => row(name, ""));
  part("tags").replaceChildren(...tags.map(([name, value]) => row(name, value)), ...blanks);
  field(form, "winner").value = result ? (result.winner ?? "draw") : "";
  field(form, "cause").value = result?.cause ?? "";
  resultAsOpened = resultAsEntered();
  find("result-choice", HTMLFieldSetElement).disabled = Boolean(result && !end.notes.verdict);
  setText("details-error", "");
  dialog.showModal();
}

/** @type {(name: string, value: string) => HTMLElement} */
function row(name, value) {
  return make(
    "li",
    {},
    make("input", { type: "text", name: "tag", value: name, "aria-label": "Name of a tag" }),
    make("input", { type: "text", name: "value", value, "aria-label": name || "Its value" }),
  );
}

/** @param {Session} session */
async function apply(session) {
  const { game } = session;
  const entries = new FormData(form);
  const values = entries.getAll("value").map((value) => `${value}`.trim());
  /** @type {Game["tags"]} */
  const tags = entries.getAll("tag").map((name, index) => [`${name}`, values[index]]);
  const filled = tags.filter(([, value]) => value);
  // Tags that no PGN can hold are refused now, and not when the game is to be saved.
  if (`${filled}` !== `${game.tags}`) await rules.writePgn({ ...recordOf(game), tags: filled });

  const [choice, cause] = [field(form, "winner").value, field(form, "cause").value.trim()];
  const winner = SIDES.find((side) => side === choice) ?? null;
  session.act("the change of details", () => {
    game.setTags(filled);
    if (resultAsEntered() !== resultAsOpened) game.decide(choice ? { winner, cause } : undefined);
  });
  dialog.close();
  session.changed();
}
