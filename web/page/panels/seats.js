// Who plays each side, with how many men and how much time; and in a hunt, the men in hand and
// those taken.

import * as drawing from "../board/drawing.js";
import { make, part, refill, setText } from "../dom.js";
import { LOW_TIME_MS } from "../game/clock.js";
import { opponent, SIDES } from "../game/side.js";
import { menCounted } from "../text.js";

/** @import { Scene } from "../board/board.js" */
/** @import { Session } from "../game/session.js" */
/** @import { Side } from "../game/side.js" */

/** More men than this are only counted. */
const MAX_IN_PILE = 24;

/** @type {(session: Session, side: Side) => string} */
const seatOf = ({ flipped }, side) => ((side === "white") === flipped ? "far" : "near");

/** @type {(scene: Scene, side: Side) => number} On the board and in hand. */
const menOf = ({ men, inHand }, side) =>
  [...men.values()].filter((man) => man === side).length + inHand[side];

/** @type {(session: Session, scene: Scene) => void} */
export function showSeats(session, scene) {
  const { game, mover, draft } = session;
  const { ruleSet } = scene;
  document.body.classList.toggle("hunt", ruleSet.isHunt);
  for (const side of SIDES) {
    const seat = seatOf(session, side);
    part(`${seat}-seat`).classList.toggle("to-move", side === mover);
    refill(part(`${seat}-man`), [drawing.man(ruleSet, side, "token")]);
    // The count of men says a side's own name.
    const isUnsaid = draft || (ruleSet.sides[side].name && !game.tag(side));
    setText(`${seat}-name`, isUnsaid ? "" : game.player(side));
    setText(`${seat}-men`, menCounted(ruleSet, side, menOf(scene, side)));
    refill(
      part(`${seat}-tray`),
      ruleSet.isHunt ? [...hand(scene, side), ...prey(scene, side)] : [],
    );
  }
  showClocks(session);
}

/** @param {Session} session */
export function showClocks(session) {
  for (const side of SIDES) {
    const time = session.draft ? undefined : session.game.clock?.times[side];
    const clock = part(`${seatOf(session, side)}-clock`);
    clock.hidden = time === undefined;
    clock.classList.toggle("low", (time ?? 0) < LOW_TIME_MS);
    setText(clock.id, clockFace(time ?? 0));
  }
}

/** @type {(scene: Scene, side: Side) => HTMLElement[]} */
function hand({ ruleSet, inHand }, side) {
  const count = inHand[side];
  return count > 0
    ? pile(`${count} in hand`, count, () => drawing.man(ruleSet, side, "token"))
    : [];
}

/**
 * The men that a side has taken, with a ring for each that it must yet take to win.
 * @type {(scene: Scene, side: Side) => HTMLElement[]}
 */
function prey(scene, side) {
  const [{ ruleSet }, enemy] = [scene, opponent(side)];
  const { sides, start } = ruleSet;
  if (!sides[side].captures) return [];
  const men = menOf(scene, enemy);
  const taken = Math.max(0, start[enemy].length + start.inHand[enemy] - men);
  const needed = taken + Math.max(0, men + 1 - sides[enemy].fewest);
  return pile(`${taken} of ${needed} taken`, needed, (index) =>
    index < taken ? drawing.man(ruleSet, enemy, "token") : make("span", { className: "token" }),
  );
}

/** @type {(words: string, count: number, token: (index: number) => HTMLElement) => HTMLElement[]} */
function pile(words, count, token) {
  const length = Math.min(count, MAX_IN_PILE);
  const places = Array.from({ length }, (_, index) =>
    make("span", { className: "berth" }, token(index)),
  );
  return [make("span", {}, words), make("span", { className: "pile" }, ...places)];
}

/** @param {number} milliseconds */
function clockFace(milliseconds) {
  const seconds = Math.floor(milliseconds / 1000);
  const tenths = seconds < 10 ? `.${Math.floor(milliseconds / 100) % 10}` : "";
  return `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}${tenths}`;
}
