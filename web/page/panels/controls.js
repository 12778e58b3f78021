// The buttons beside the board: which of them apply, and what they do.

import { find, onPress, onSubmit, setShown, setUsable } from "../dom.js";
import * as edits from "../game/edits.js";

/** @import { Adviser } from "../engines/adviser.js" */
/** @import { Entry } from "../game/entry.js" */
/** @import { Session } from "../game/session.js" */

/** @type {(session: Session, entry: Entry) => void} */
export function showControls(session, entry) {
  const { state, game, node, mover, atEnd, takesTurn, nextNode } = session;
  const next = entry.progress?.next;
  const midTurn = entry.begun && next?.points.length;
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
    "take-back": entry.begun || edits.canTakeBack(session),
    hint: takesTurn,
    resign: mover && game.people.length > 0,
    "make-main": !game.wasPlayed(node),
    delete: node.parent,
    undo: game.canUndo,
    first: node.parent,
    previous: node.parent,
    next: nextNode,
    last: nextNode,
  });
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
    "confirm-resign": () => edits.resign(session),
    "take-back": () => (entry.begun ? entry.cancel() : edits.takeBack(session)),
    "make-main": () => edits.makeMainLine(session),
    delete: () => edits.remove(session),
    undo: () => edits.undo(session),
    "undo-notice": () => edits.undo(session),
    "stop-chain": () => entry.stop(),
    "cancel-turn": () => entry.cancel(),
  });
  onSubmit("typed-form", () => {
    const box = find("typed-turn", HTMLInputElement);
    if (!session.takesTurn) return session.tell("No turn can be entered now.", "error");
    session.move(box.value).then(() => box.form?.reset(), session.fail);
  });
}

/** The game's own line ends where the game does. @param {Session} session */
function endOfLine({ game, node, atEnd }) {
  return game.wasPlayed(node) && !atEnd ? game.end : node.leaf();
}
