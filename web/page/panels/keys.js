// The keyboard: its shortcuts, and where its focus goes when a button vanishes.

import { part } from "../dom.js";

/** @import { Board } from "../board/board.js" */
/** @import { Session } from "../game/session.js" */

/** @type {Record<string, string>} The element that each key presses. */
const BUTTONS = {
  arrowleft: "previous",
  arrowright: "next",
  home: "first",
  end: "last",
  escape: "cancel-turn",
  a: "analyse",
  f: "flip",
  h: "hint",
  s: "stop-chain",
  u: "take-back",
  z: "undo",
};
/** @type {Record<string, number>} */
const SIBLINGS = { arrowup: -1, arrowdown: 1 };

/** @param {Session} session */
export function listenToKeys(session) {
  document.addEventListener("keydown", (event) => {
    const { target, altKey, ctrlKey, metaKey } = event;
    // A browser that fills in a form sends a keydown with no key.
    const key = event.key?.toLowerCase();
    const typing = target instanceof Element && target.closest("form");
    if (typing || document.querySelector("dialog[open]")) return;
    const isChord = altKey || ((ctrlKey || metaKey) && key !== "z");
    if (isChord || (session.state === "settingUp" && key !== "f")) return;
    const siblings = session.node.parent?.children ?? [];
    const sibling = siblings[siblings.indexOf(session.node) + SIBLINGS[key]];
    if (sibling) session.show(sibling);
    else if (!Object.hasOwn(BUTTONS, key)) return;
    else if (!part(BUTTONS[key]).hidden) part(BUTTONS[key]).click();
    event.preventDefault();
  });
}

/**
 * Redraws, and if that hides the element that the keyboard was on, gives the board the focus.
 * @type {(board: Board, draw: () => void) => void}
 */
export function keepingFocus(board, draw) {
  const focused = document.querySelector(":focus-visible");
  draw();
  const isLost = document.activeElement === document.body || focused?.closest("[hidden]");
  if (focused && isLost) board.tabStop?.focus({ preventScroll: true });
}
