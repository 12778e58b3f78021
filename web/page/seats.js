// The players' names, men and clocks, above and below the board.

import { clockFace } from "./clock.js";
import { part, setText } from "./dom.js";
import { readFen, SIDES } from "./notation.js";

/** @import { Session } from "./session.js" */

const LOW_TIME_MS = 10_000;

/** @param {Session} session */
export function showSeats({ game, fen, flipped, mover }) {
  const men = [...readFen(fen).men.values()];
  SIDES.forEach((side, index) => {
    const seat = (index === 0) === flipped ? "far" : "near";
    const count = men.filter((man) => man === side).length;
    const time = game.clock?.times[side];
    part(`${seat}-seat`).dataset.side = side;
    part(`${seat}-seat`).classList.toggle("to-move", side === mover);
    setText(part(`${seat}-name`), game.players[side].name);
    setText(part(`${seat}-men`), `${count} ${side} ${count === 1 ? "man" : "men"}`);
    const clock = part(`${seat}-clock`);
    clock.hidden = time === undefined;
    clock.classList.toggle("low", (time ?? 0) < LOW_TIME_MS);
    setText(clock, clockFace(time ?? 0));
  });
}
