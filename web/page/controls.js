// What the buttons and keys beside the board do.

import { find, onChoice, part } from "./dom.js";
import { sentence } from "./text.js";

/** @import { Adviser } from "./adviser.js" */
/** @import { Entry } from "./entry.js" */
/** @import { Session } from "./session.js" */

/** @type {Record<string, string>} The element that each key presses. */
const KEYS = {
  ArrowLeft: "previous",
  ArrowRight: "next",
  Home: "first",
  End: "last",
  Escape: "cancel-turn",
  a: "analyse",
  f: "flip",
  h: "hint",
  s: "stop-chain",
  u: "take-back",
};

/** @type {(session: Session, entry: Entry, adviser: Adviser) => void} */
export function listenToControls(session, entry, adviser) {
  const report = (/** @type {unknown} */ error) => session.tell(sentence(error), true);
  const actions = {
    first: () => session.show(0),
    previous: () => session.show(session.ply - 1),
    next: () => session.show(session.ply + 1),
    last: () => session.show(Infinity),
    flip: () => session.flip(),
    hint: () => adviser.askHint(),
    resign: () => session.resign(),
    pause: () => session.setMode("paused"),
    resume: () => session.setMode("playing"),
    analyse: () => session.setMode(session.mode === "analysing" ? "playing" : "analysing"),
    "take-back": () => session.takeBack().catch(report),
    "stop-chain": () => entry.stop(),
    "cancel-turn": () => entry.cancel(),
    "start-review": () => adviser.review(),
    "open-rules": () => openRules(session.line.variant),
  };
  for (const [id, action] of Object.entries(actions)) part(id).addEventListener("click", action);
  onChoice(part("analysis"), (turn) => session.enter(turn).catch(report));

  part("typed-form").addEventListener("submit", (event) => {
    event.preventDefault();
    const box = find("typed-turn", HTMLInputElement);
    if (!session.takesTurn) return session.tell("No turn can be entered now.", true);
    session.enter(box.value).then(() => box.form?.reset(), report);
  });
  for (const dialog of document.querySelectorAll("dialog")) {
    onChoice(dialog, (value) => value === "close" && dialog.close());
  }
  document.addEventListener("keydown", (event) => {
    const { key, target, altKey, ctrlKey, metaKey } = event;
    const typing = target instanceof Element && target.closest("form, dialog");
    if (typing || altKey || ctrlKey || metaKey || !(key in KEYS)) return;
    if (session.mode === "editing") return;
    event.preventDefault();
    part(KEYS[key]).click();
  });
}

/** @param {string} variant whose rules are unfolded */
function openRules(variant) {
  const dialog = find("rules-dialog", HTMLDialogElement);
  for (const section of dialog.querySelectorAll("details")) {
    section.open = section.dataset.variant === variant;
  }
  dialog.showModal();
}
