// Puts the session's position on the board, and animates the turn that led to it.

import { part, setText } from "./dom.js";
import { readFen, readRoute, spoken } from "./notation.js";

/** @import { Adviser } from "./adviser.js" */
/** @import { Board } from "./board.js" */
/** @import { Entry } from "./entry.js" */
/** @import { Session } from "./session.js" */

export class GameView {
  #board;
  #shown = { fen: "", begun: false };

  /** @param {Board} board */
  constructor(board) {
    this.#board = board;
  }

  /** @type {(session: Session, entry: Entry, adviser: Adviser) => void} */
  show({ line, ply, fen, flipped }, entry, { hint, analysis }) {
    const { size, side, marked, bars } = readFen(fen);
    const { progress, begun, selected, men } = entry;
    const last = ply > 0 ? line.turns[ply - 1] : null;
    const advice = hint ?? analysis?.lines[0]?.turns[0];
    const before = this.#shown;
    this.#shown = { fen, begun };
    // A person's own turn was animated as it was entered.
    const arrived = fen !== before.fen && !before.begun;
    if (arrived) this.#board.settle();
    const scene = {
      size,
      men,
      bars,
      selected,
      marked: begun ? [] : marked,
      mover: progress ? side : undefined,
      choices: progress?.next.points,
      trail: begun ? progress?.route : last ? readRoute(last) : null,
      advice: advice ? readRoute(advice) : null,
    };
    this.#board.show(scene, flipped);
    const mover = last && readFen(line.fens[ply - 1]).side;
    setText(part("spoken"), last ? `${mover} ${spoken(last)}.` : "");
    if (last && mover && arrived && before.fen === line.fens[ply - 1]) {
      this.#board.animate(readRoute(last), mover);
    }
  }
}
