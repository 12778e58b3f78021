// Edits the comment and the mark of the turn shown.

import { field, find, onSubmit, part, setShown, setValue } from "../dom.js";

/** @import { Session } from "../game/session.js" */

const form = find("notes", HTMLFormElement);

/** PGN's other glyphs, such as $14, speak of the position, and are left as they are. */
const judgesTurn = (/** @type {string} */ glyph) => !glyph.startsWith("$");

/** @param {Session} session */
export function listenToNotes(session) {
  form.addEventListener("input", ({ target }) => {
    const { name, value } = /** @type {HTMLInputElement} */ (target);
    const { game, node } = session;
    const others = node.notes.glyphs?.filter((glyph) => !judgesTurn(glyph)) ?? [];
    const glyphs = value ? [value, ...others] : others;
    game.annotate(node, name === "glyph" ? { glyphs } : { [name]: value });
    session.changed();
  });
  onSubmit("notes", () => {});
}

/** @param {Session} session */
export function showNotes({ state, node }) {
  const { preface, comment = "", glyphs } = node.notes;
  const isWritingPreface = document.activeElement === part("preface");
  setShown({ notes: state === "analysing", preface: preface || isWritingPreface });
  setValue(field(form, "preface"), preface ?? "");
  setValue(field(form, "comment"), comment);
  setValue(field(form, "glyph"), glyphs?.find(judgesTurn) ?? "");
  find("glyph", HTMLSelectElement).disabled = !node.turn;
}
