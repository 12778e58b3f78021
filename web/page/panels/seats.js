// The players' names, men and clocks, above and below the board.

import { part, setText } from "../dom.js";
import { SIDES } from "../game/side.js";
import { counted } from "../text.js";

/** @import { Scene } from "../board/board.js" */
/** @import { Session } from "../game/session.js" */

const LOW_TIME_MS = 10_000;

/** @type {(session: Session, scene: Scene) => void} */
export function showSeats({ game, flipped, mover, draft }, { men }) {
  SIDES.forEach((side, index) => {
    const seat = (index === 0) === flipped ? "far" : "near";
    const count = [...men.values()].filter((man) => man === side).length;
    const time = draft ? undefined : game.clock?.times[side];
    part(`${seat}-seat`).dataset.side = side;
    part(`${seat}-seat`).classList.toggle("to-move", side === mover);
    setText(`${seat}-name`, draft ? "" : game.player(side));
    setText(`${seat}-men`, counted(count, `${side} man`, `${side} men`));
    const clock = part(`${seat}-clock`);
    clock.hidden = time === undefined;
    clock.classList.toggle("low", (time ?? 0) < LOW_TIME_MS);
    setText(clock.id, clockFace(time ?? 0));
  });
}

/** @param {number} milliseconds */
function clockFace(milliseconds) {
  const seconds = Math.floor(milliseconds / 1000);
  const tenths = seconds < 10 ? `.${Math.floor(milliseconds / 100) % 10}` : "";
  return `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}${tenths}`;
}
