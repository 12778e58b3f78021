// The board's lines, and what is drawn over them, as SVG.

import { shape } from "../dom.js";
import { GAP } from "./layout.js";

/** @import { Move, Setup } from "../rules.js" */
/** @import { Layout } from "./layout.js" */

/** @param {Layout} layout */
export function grid(layout) {
  const { lines } = layout.ruleSet;
  const d = lines.map((line) => `M${line.map((point) => layout.place(point)).join("L")}`).join("");
  return [
    shape("path", { d, class: "groove-light" }),
    shape("path", { d, class: "groove" }),
    ...[...layout.places.keys()].map((point) => disc(layout, point, 0.055, "pit")),
  ];
}

/**
 * A small picture of a position.
 * @type {(layout: Layout, setup: Pick<Setup, "white" | "black">) => SVGElement[]}
 */
export function thumbnail(layout, { white, black }) {
  return [
    shape("rect", { width: layout.width, height: layout.height, rx: 4 }),
    ...grid(layout),
    ...white.map((point) => disc(layout, point, 0.3, "white")),
    ...black.map((point) => disc(layout, point, 0.3, "black")),
  ];
}

/**
 * Where a man has gone, and where men were taken or huffed.
 * @type {(layout: Layout, move: Move) => SVGElement[]}
 */
export function trail(layout, { huff, path, taken }) {
  return [
    shape(
      "g",
      { class: "trail" },
      polyline(layout, path, ""),
      ...path.slice(0, 1).map((point) => disc(layout, point, 0.2, "")),
      ...path.slice(-1).map((point) => disc(layout, point, 0.41, "")),
    ),
    ...taken.map((point) => cross(layout, point, "taken")),
    ...(huff ? [huffMark(layout, huff, "huffed")] : []),
  ];
}

/**
 * A move that is advised. With nowhere left to go, it is a ring round the man.
 * @type {(layout: Layout, move: Move) => SVGElement[]}
 */
export function arrow(layout, { huff, path }) {
  return [
    path.length === 1 ? disc(layout, path[0], 0.45, "stay") : polyline(layout, path, "arrow"),
    ...(huff ? [huffMark(layout, huff, "advised-huff")] : []),
  ];
}

/**
 * A stroke across the line along which a man may not step.
 * @type {(layout: Layout, ends: string[]) => SVGElement}
 */
export function bar(layout, ends) {
  const [[x1, y1], [x2, y2]] = ends.map((end) => layout.place(end));
  const scale = (0.09 * GAP) / Math.hypot(x2 - x1, y2 - y1);
  const [dx, dy] = [(y2 - y1) * scale, (x1 - x2) * scale];
  const d = `M${(x1 + x2) / 2 - dx},${(y1 + y2) / 2 - dy}l${2 * dx},${2 * dy}`;
  return shape("path", { d, class: "bar" });
}

/** @type {(layout: Layout, path: string[], name: string) => SVGElement} */
function polyline(layout, path, name) {
  const points = path.map((point) => layout.place(point)).join(" ");
  return shape("polyline", { points, class: name });
}

/** @type {(layout: Layout, point: string, radius: number, name: string) => SVGElement} */
function disc(layout, point, radius, name) {
  const [cx, cy] = layout.place(point);
  return shape("circle", { cx, cy, r: radius * GAP, class: name });
}

/** @type {(layout: Layout, point: string, name: string) => SVGElement} */
function cross(layout, point, name) {
  const [x, y] = layout.place(point);
  const arm = GAP * 0.12;
  const d = `M${x - arm},${y - arm}l${2 * arm},${2 * arm}m0,${-2 * arm}l${-2 * arm},${2 * arm}`;
  return shape("path", { d, class: name });
}

/**
 * The ring is wider than a man, so it shows even where the huffer has landed.
 * @type {(layout: Layout, point: string, name: string) => SVGElement}
 */
function huffMark(layout, point, name) {
  const [x, y] = layout.place(point);
  const word = shape("text", { x, y }, "huff");
  return shape("g", { class: `huff ${name}` }, disc(layout, point, 0.37, ""), word);
}
