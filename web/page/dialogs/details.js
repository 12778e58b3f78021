// Shows and edits a game's tags and its result.

import { attempt, field, find, make, onPress, onSubmit, part, setText } from "../dom.js";
import { pgnOf } from "../game/record.js";
import { SIDES } from "../game/side.js";

/** @import { Game } from "../game/game.js" */
/** @import { Session } from "../game/session.js" */

const USUAL_TAGS = ["White", "Black", "Event", "Site", "Date", "Round"];
const dialog = find("details-dialog", HTMLDialogElement);
const form = find("details-form", HTMLFormElement);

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
function open({ tags, end, result }) {
  const has = (/** @type {string} */ name) =>
    tags.some(([key]) => key.toLowerCase() === name.toLowerCase());
  const blanks = USUAL_TAGS.filter((name) => !has(name)).map((name) => row(name, ""));
  part("tags").replaceChildren(...tags.map(([name, value]) => row(name, value)), ...blanks);
  field(form, "winner").value = result ? (result.winner ?? "draw") : "";
  field(form, "cause").value = result?.cause ?? "";
  find("result-choice", HTMLFieldSetElement).disabled = Boolean(result && !end.notes.verdict);
  setText("details-error", "");
  dialog.showModal();
}

/** @type {(name: string, value: string) => HTMLElement} */
function row(name, value) {
  return make(
    "li",
    {},
    make("input", { type: "text", name: "tag", value: name, ariaLabel: "Name of a tag" }),
    make("input", { type: "text", name: "value", value, ariaLabel: name || "Its value" }),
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
  await pgnOf(game, filled);
  game.setTags(filled);

  const [choice, cause] = [entries.get("winner"), `${entries.get("cause")}`.trim()];
  const winner = SIDES.find((side) => side === choice) ?? null;
  const verdict = choice ? { winner, cause } : undefined;
  const before = game.end.notes.verdict;
  const isSame = verdict?.winner === before?.winner && verdict?.cause === before?.cause;
  if (choice !== null && !isSame) game.decide(verdict);
  dialog.close();
  session.changed();
}
