// Clicks, drags and keys on the board, turned into chosen points.

/** @import { Board } from "./board.js" */

/** @typedef {{choose: (point: string) => void, drop: (from: string, to: string) => void}} Hand */

/** A press that strays less than this share of the way to a neighbour is a click. */
const SLACK = 0.15;

/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @type {(board: Board, hand: Hand) => void} */
export function listen(board, hand) {
  const { element } = board;
  element.addEventListener("pointerdown", (event) => {
    if (event.isPrimary && event.button === 0) press(board, hand, event);
  });
  // The pointer gives the board no focus, so that the arrow keys go on stepping through the game.
  element.addEventListener("mousedown", (event) => event.preventDefault());
  element.addEventListener("click", ({ target, detail }) => {
    const byKey = detail === 0;
    if (byKey && target instanceof HTMLButtonElement) hand.choose(target.value);
  });
  element.addEventListener("keydown", (event) => moveFocus(board, event));
}

/** @type {(board: Board, hand: Hand, down: PointerEvent) => void} */
function press(board, hand, down) {
  const { element, layout, scene } = board;
  const box = element.getBoundingClientRect();
  const place = (/** @type {PointerEvent} */ { clientX, clientY }) => [
    ((clientX - box.left) / box.width) * 100,
    ((clientY - box.top) / box.height) * 100,
  ];
  const [startX, startY] = place(down);
  const from = layout.nearest(startX, startY);
  if (!from) return;
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  // A second click on the selected man means something, so it waits to see if this is a drag.
  const again = from === scene.selected;
  const man = scene.men.get(from) === scene.mover ? board.men.get(from) : undefined;
  if (!again) hand.choose(from);
  if (!man) return;

  let dragged = false;
  const held = new AbortController();
  /** @type {(name: "pointermove" | "pointerup" | "pointercancel", handle: (at: number[]) => void) => void} */
  const on = (name, handle) =>
    window.addEventListener(name, (event) => handle(place(event)), { signal: held.signal });
  const release = () => {
    held.abort();
    man.classList.remove("held");
    man.style.removeProperty("transform");
  };
  on("pointermove", ([x, y]) => {
    dragged ||= Math.hypot(x - startX, y - startY) > SLACK * layout.gap;
    if (!dragged) return;
    const [homeX, homeY] = layout.place(from);
    man.classList.add("held");
    man.style.transform = `translate(${x - homeX}cqw, ${y - homeY}cqw)`;
  });
  on("pointerup", ([x, y]) => {
    release();
    const to = layout.nearest(x, y);
    if (dragged && to && to !== from) hand.drop(from, to);
    else if (again && !dragged) hand.choose(from);
  });
  on("pointercancel", release);
}

/** @type {(board: Board, event: KeyboardEvent) => void} */
function moveFocus({ layout, points }, event) {
  const { target, key } = event;
  if (!(key in ARROWS && target instanceof HTMLButtonElement)) return;
  event.preventDefault();
  event.stopPropagation();
  const [column, row] = layout.cell(target.value).map((index, axis) => index + ARROWS[key][axis]);
  const neighbour = points.get(layout.rows[row]?.[column]);
  if (!neighbour) return;
  target.tabIndex = -1;
  neighbour.tabIndex = 0;
  neighbour.focus();
}
