// The board's lines, its men, and what is drawn over them.

import { make, shape } from "../dom.js";
import { SIDES } from "../game/side.js";
import { figureOf } from "./figures.js";
import { GAP } from "./layout.js";

/** @import { Side } from "../game/side.js" */
/** @import { Move, RuleSet } from "../rules.js" */
/** @import { Layout } from "./layout.js" */

/** The path of all the lines. @param {Layout} layout */
function grooves(layout) {
  const lines = layout.ruleSet.lines.map(({ points, circle }) =>
    circle ? "" : `M${points.map((point) => layout.place(point)).join("L")}`,
  );
  const circles = layout.circles.map(({ centre: [x, y], radius }) => {
    const half = `a${radius},${radius} 0 0 0`;
    return `M${x - radius},${y}${half} ${2 * radius},0${half} ${-2 * radius},0`;
  });
  return [...lines, ...circles].join("");
}

/** @param {Layout} layout */
export function grid(layout) {
  const d = grooves(layout);
  return [
    shape("path", { d, class: "groove-light" }),
    shape("path", { d, class: "groove" }),
    ...[...layout.places.keys()].map((point) => disc(layout, point, 0.055, "pit")),
  ];
}

/**
 * A man, with its side's figure, or else the first letter of its side's name.
 * @type {(ruleSet: RuleSet, side: Side, className: string) => HTMLElement}
 */
export function man(ruleSet, side, className) {
  const element = make("span", { className });
  element.dataset.side = side;
  const { name, title } = ruleSet.sides[side];
  const paths = figureOf(ruleSet, side).map((attributes) => shape("path", attributes));
  const [initial] = title;
  const figure = paths.length === 0 && name ? [shape("text", {}, initial)] : paths;
  if (figure.length === 0) return element;
  element.classList.add("figured");
  element.append(shape("svg", { viewBox: "-54 -54 108 108", "aria-hidden": "true" }, ...figure));
  return element;
}

/**
 * A small picture of a rule set's first position.
 * @param {Layout} layout
 */
export function thumbnail(layout) {
  const { ruleSet, viewBox, width, height } = layout;
  const men = SIDES.flatMap((side) => {
    const [places, figure] = [
      ruleSet.start[side].map((at) => layout.place(at)),
      figureOf(ruleSet, side),
    ];
    const d = places.map((place) => `M${place}z`).join("");
    const figures = (figure[0] ? places : []).map((place) => {
      const paths = figure.map((attributes) => shape("path", attributes));
      return shape("g", { transform: `translate(${place}) scale(${GAP / 130})` }, ...paths);
    });
    const size = (figure[0] ? 0.84 : 0.64) * GAP;
    return [shape("path", { d, class: side, "stroke-width": size }), ...figures];
  });
  const wood = shape("rect", { width, height, rx: Math.max(width, height) / 20 });
  return shape(
    "svg",
    { viewBox, class: "thumbnail", "aria-hidden": "true" },
    wood,
    shape("path", { d: grooves(layout), class: "groove" }),
    ...men,
  );
}

/**
 * Where a man has gone, and where men were taken or huffed.
 * @type {(layout: Layout, move: Move) => SVGElement[]}
 */
export function trail(layout, move) {
  const { huff, path, taken } = move;
  return [
    shape(
      "g",
      { class: "trail" },
      polyline(layout, move, ""),
      ...path.slice(0, 1).map((point) => disc(layout, point, 0.2, "")),
      ...path.slice(-1).map((point) => disc(layout, point, 0.41, "")),
    ),
    ...taken.map((point) => cross(layout, point, "taken")),
    ...(huff ? [huffMark(layout, huff, "huffed")] : []),
  ];
}

/**
 * A move that is advised. A placement, or a man with nowhere left to go, gets a ring.
 * @type {(layout: Layout, move: Move) => SVGElement[]}
 */
export function arrow(layout, move) {
  const { huff, path } = move;
  return [
    path.length === 1 ? disc(layout, path[0], 0.45, "stay") : polyline(layout, move, "arrow"),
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

/** @type {(layout: Layout, move: Move, name: string) => SVGElement} */
function polyline(layout, move, name) {
  return shape("polyline", { points: layout.trace(move).join(" "), class: name });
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
