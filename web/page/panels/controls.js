// The buttons beside the board: which of them apply, what they do, and the keys that press them.

import { find, onPress, onSubmit, part, setShown, setUsable } from "../dom.js";

/** @import { Board } from "../board/board.js" */
/** @import { Adviser } from "../engines/adviser.js" */
/** @import { Entry } from "../game/entry.js" */
/** @import { Session } from "../game/session.js" */

/** @type {Record<string, string>} The element that each key presses. */
const BUTTONS = {
  arrowleft: "previous",
  arrowright: "next",
  home: "first",
  end: "last",
  a: "analyse",
  f: "flip",
  h: "hint",
  s: "stop-chain",
  u: "take-back",
  y: "redo",
  z: "undo",
};
/** @type {Record<string, number>} */
const SIBLINGS = { arrowup: -1, arrowdown: 1 };

/** @type {(session: Session, entry: Entry) => void} */
export function showControls(session, entry) {
  const { state, game, node, mover, atEnd, takesTurn, nextNode } = session;
  const next = entry.progress?.next;
  const midTurn = entry.begun && next?.points.length;
  const [done, undone] = [game.history.done.at(-1), game.history.undone.at(-1)];
  const analysing = state === "analysing";
  setShown({
    "stop-chain": midTurn && next?.complete,
    "cancel-turn": midTurn,
    pause: mover && !midTurn && (game.people.length === 0 || game.clock),
    resume: state === "paused" && !game.result,
    return: mover && !atEnd,
    "play-again": game.result && !analysing,
    hint: !analysing,
    resign: !analysing,
    "make-main": analysing,
    delete: analysing,
  });
  setUsable({
    "take-back": entry.begun || session.canTakeBack,
    hint: takesTurn,
    resign: mover && game.people.length > 0,
    "make-main": !game.wasPlayed(node),
    delete: node.parent,
    undo: done,
    redo: undone,
    first: node.parent,
    previous: node.parent,
    next: nextNode,
    last: nextNode,
  });
  part("undo").title = done ? `Undo ${done.name}` : "";
  part("redo").title = undone ? `Redo ${undone.name}` : "";
  find("analyse", HTMLInputElement).checked = analysing;
}

/** @type {(session: Session, entry: Entry, adviser: Adviser) => void} */
export function listenToControls(session, entry, adviser) {
  onPress({
    first: () => session.show(session.game.root),
    previous: () => session.show(session.node.parent),
    next: () => session.show(session.nextNode),
    last: () => session.show(endOfLine(session)),
    return: () => session.show(session.game.end),
    flip: () => session.flip(),
    hint: () => adviser.askHint(entry).catch(session.fail),
    pause: () => session.enter("paused"),
    resume: () => session.leave(),
    analyse: () => (session.state === "analysing" ? session.leave() : session.enter("analysing")),
    resign: () => find("resign-dialog", HTMLDialogElement).showModal(),
    "confirm-resign": () => session.resign(),
    "take-back": () => (entry.begun ? entry.cancel() : session.takeBack()),
    "make-main": () => session.promote(),
    delete: () => session.remove(),
    undo: () => session.reverse("undo"),
    redo: () => session.reverse("redo"),
    "undo-notice": () => session.reverse("undo"),
    "stop-chain": () => entry.stop(),
    "cancel-turn": () => entry.cancel(),
  });
  onSubmit("typed-form", () => {
    const box = find("typed-turn", HTMLInputElement);
    if (!session.takesTurn) return session.tell("No turn can be entered now.", "error");
    session.move(box.value).then(() => box.form?.reset(), session.fail);
  });
  document.addEventListener("keydown", (event) => onKey(event, session, entry));
}

/** @type {(event: KeyboardEvent, session: Session, entry: Entry) => void} */
function onKey(event, session, entry) {
  const { target, altKey, ctrlKey, metaKey, shiftKey } = event;
  // A browser that fills in a form sends a keydown with no key.
  const pressed = event.key?.toLowerCase();
  const key = pressed === "z" && shiftKey ? "y" : pressed;
  const typing = target instanceof Element && target.closest("form");
  if (typing || (part("game").hidden && !session.draft) || document.querySelector("dialog[open]"))
    return;
  const isChord = altKey || ((ctrlKey || metaKey) && key !== "z" && key !== "y");
  if (isChord || (session.state === "settingUp" && key !== "f")) return;
  const siblings = session.node.parent?.children ?? [];
  const sibling = siblings[siblings.indexOf(session.node) + SIBLINGS[key]];
  if (sibling) session.show(sibling);
  else if (key === "escape") entry.cancel();
  else if (!Object.hasOwn(BUTTONS, key)) return;
  else if (!part(BUTTONS[key]).hidden) part(BUTTONS[key]).click();
  event.preventDefault();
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

/** The game's own line ends where the game does. @param {Session} session */
function endOfLine({ game, node, atEnd }) {
  return game.wasPlayed(node) && !atEnd ? game.end : node.leaf();
}
