// Clicks, drags and keys on the board, turned into chosen points.

import { GAP } from "./layout.js";

/** @import { Board } from "./board.js" */
/** @import { Place } from "./layout.js" */

/**
 * @typedef {object} Hand
 * @property {(point: string, isRepeat: boolean) => void} choose told if it ends a double tap
 * @property {(from: string, to: string) => void} drop
 */

/** A press that strays less than this is a click. */
const SLACK = 0.15 * GAP;
const DOUBLE_TAP_MS = 500;

/** @type {Record<string, Place>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @type {(board: Board, hand: Hand) => void} */
export function listen(board, hand) {
  const { element } = board;
  let last = { point: "", time: 0 };
  // Two taps with anything done between them are no double tap.
  for (const name of ["pointerdown", "keydown"]) {
    addEventListener(name, ({ target }) => {
      if (!(target instanceof Node && element.contains(target))) last.point = "";
    });
  }
  element.addEventListener("pointerdown", (event) => {
    const point = board.layout.nearest(placeOf(board, event));
    if (!point || !event.isPrimary || event.button !== 0) return;
    const isRepeat = point === last.point && event.timeStamp - last.time < DOUBLE_TAP_MS;
    last = { point, time: event.timeStamp };
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    press(board, event, point, { tap: () => hand.choose(point, isRepeat), drop: hand.drop });
  });
  // The pointer gives the board no focus, so that the arrow keys go on stepping through the game.
  element.addEventListener("mousedown", (event) => event.preventDefault());
  element.addEventListener("click", ({ target, detail }) => {
    const byKey = detail === 0;
    if (byKey && target instanceof HTMLButtonElement) hand.choose(target.value, false);
  });
  element.addEventListener("keydown", (event) => moveFocus(board, event));
}

/** @type {(board: Board, event: PointerEvent) => Place} */
function placeOf({ element, layout }, { clientX, clientY }) {
  const { left, top, width } = element.getBoundingClientRect();
  return [((clientX - left) / width) * layout.width, ((clientY - top) / width) * layout.width];
}

/**
 * @param {Board} board
 * @param {PointerEvent} down
 * @param {string} from
 * @param {{tap: () => void, drop: Hand["drop"]}} outcomes
 */
function press(board, down, from, { tap, drop }) {
  const { layout, scene } = board;
  // A second click on the selected man means something, so it waits to see if this is a drag.
  const again = from === scene.selected;
  const man = scene.men.get(from) === scene.mover ? board.men.get(from) : undefined;
  if (!again) tap();
  if (!man) return;

  const [startX, startY] = placeOf(board, down);
  let dragged = false;
  const held = new AbortController();
  /** @type {(name: "pointermove" | "pointerup" | "pointercancel", handle: (at: Place) => void) => void} */
  const on = (name, handle) =>
    addEventListener(name, (event) => handle(placeOf(board, event)), { signal: held.signal });
  const release = () => {
    held.abort();
    man.classList.remove("held");
    man.style.removeProperty("transform");
  };
  on("pointermove", (at) => {
    dragged ||= Math.hypot(at[0] - startX, at[1] - startY) > SLACK;
    if (!dragged) return;
    man.classList.add("held");
    man.style.transform = layout.shift(from, at);
  });
  on("pointerup", (at) => {
    release();
    const to = layout.nearest(at);
    if (dragged && to && to !== from) drop(from, to);
    else if (again && !dragged) tap();
  });
  on("pointercancel", release);
}

/** @type {(board: Board, event: KeyboardEvent) => void} */
function moveFocus({ layout, points }, event) {
  const { target, key } = event;
  if (!(key in ARROWS && target instanceof HTMLButtonElement)) return;
  event.preventDefault();
  event.stopPropagation();
  const neighbour = points.get(layout.beside(target.value, ARROWS[key])) ?? target;
  target.tabIndex = -1;
  neighbour.tabIndex = 0;
  neighbour.focus();
}
