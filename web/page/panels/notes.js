// Edits the comment and the mark of the turn shown.

import { field, find, part, setShown, setValue } from "../dom.js";

/** @import { Session } from "../game/session.js" */

const form = find("notes", HTMLFormElement);

/** @param {Session} session */
export function listenToNotes(session) {
  /** What is typed in one visit to a box is undone as one. */
  let visit = 0;
  form.addEventListener("focusin", () => visit++);
  form.addEventListener("input", ({ target }) => {
    const { name, value } = /** @type {HTMLInputElement} */ (target);
    const { game, node } = session;
    if (name === "glyph") {
      // With no mark of a person's, the review's would show again.
      const glyphs = node.otherGlyphs;
      const notes = value ? { glyphs: [value, ...glyphs] } : { glyphs, fault: undefined };
      session.act("the mark", () => game.annotate(node, notes));
    } else {
      const topic = `${name} ${node.id} ${visit}`;
      session.act("the comment", () => game.annotate(node, { [name]: value }), topic);
    }
    session.changed();
  });
}

/** @param {Session} session */
export function showNotes({ state, node }) {
  const { preface, comment = "" } = node.notes;
  const isWritingPreface = document.activeElement === part("preface");
  setShown({ notes: state === "analysing", preface: preface || isWritingPreface });
  setValue(field(form, "preface"), preface ?? "");
  setValue(field(form, "comment"), comment);
  setValue(field(form, "glyph"), node.mark ?? "");
  find("glyph", HTMLSelectElement).disabled = !node.turn;
}
