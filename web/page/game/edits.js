// What a player can do to the turns that are there. `undo` reverses any of it.

/** @import { Session } from "./session.js" */

/** @param {Session} session */
export function canTakeBack({ state, node, game }) {
  return Boolean(state === "analysing" ? node.parent : game.takeBackNode);
}

/**
 * In analysis this never touches the game: it drops the last turn tried, or else only steps back.
 * @param {Session} session
 */
export function takeBack(session) {
  const { state, node, game } = session;
  if (state === "analysing") {
    const wasTried = game.isStudy || !game.wasPlayed(node);
    return wasTried && node.children.length === 0 ? remove(session) : session.show(node.parent);
  }
  if (!game.takeBackNode) return;
  game.endAt(game.takeBackNode);
  session.node = game.end;
  session.tell("Taken back, and kept as a variation.", "undoable");
}

/** Deletes the turn shown and all after it. @param {Session} session */
export function remove(session) {
  const { node, game } = session;
  if (!node.parent) return;
  game.remove(node);
  session.node = node.parent;
  const rest = node.children.length > 0 ? " and the turns after it" : "";
  session.tell(`Deleted ${node.turn?.text}${rest}.`, "undoable");
}

/** Makes the line shown the game. @param {Session} session */
export function makeMainLine(session) {
  session.game.endAt(session.node.leaf());
  session.tell("This line is now the game.", "undoable");
}

/** @param {Session} session */
export function resign(session) {
  const { mover, game } = session;
  if (!mover) return;
  session.forfeit(game.people.length === 1 ? game.people[0] : mover, "resigns");
}

/** @param {Session} session */
export function undo(session) {
  session.show(session.game.undo());
}
