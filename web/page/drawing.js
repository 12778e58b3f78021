// The board's lines, and what is drawn over them, as SVG.

import { shape } from "./dom.js";
import { removedBy } from "./notation.js";

/** @import { Layout } from "./layout.js" */
/** @import { Route } from "./notation.js" */

/** @param {Layout} layout */
export function grid(layout) {
  const { rows, size, gap, margin } = layout;
  const strokes = rows.flatMap((row, y) => {
    const diagonals = row.slice(1).flatMap((point, x) => {
      const below = rows[y + 1];
      if (!below) return [];
      return [(x + y) % 2 === 0 ? [row[x], below[x + 1]] : [point, below[x]]];
    });
    return [[row[0], row[size - 1]], [rows[0][y], rows[size - 1][y]], ...diagonals];
  });
  const d = strokes.map((ends) => `M${ends.map((end) => layout.place(end)).join("L")}`).join("");
  const edge = margin * 0.23;
  return [
    shape("path", { d, class: "groove-light" }),
    shape("path", { d, class: "groove" }),
    ...rows.flat().map((point) => disc(layout, point, 0.055, "pit")),
    ...rows.flatMap((row, index) => [
      shape("text", { x: edge, y: margin + index * gap }, row[0][1]),
      shape("text", { x: margin + index * gap, y: 100 - edge }, rows[0][index][0]),
    ]),
  ];
}

/**
 * Where a man has gone, and where men were taken.
 * @type {(layout: Layout, route: Route) => SVGElement[]}
 */
export function trail(layout, route) {
  const points = route.path.map((point) => layout.place(point)).join(" ");
  return [
    shape(
      "g",
      { class: "trail" },
      shape("polyline", { points, "stroke-width": layout.gap * 0.16 }),
      ...route.path.slice(0, 1).map((point) => disc(layout, point, 0.2, "")),
      ...route.path.slice(-1).map((point) => disc(layout, point, 0.41, "")),
    ),
    ...removedBy(route).map((point) => cross(layout, point, "taken")),
  ];
}

/**
 * A turn that is advised.
 * @type {(layout: Layout, route: Route) => SVGElement[]}
 */
export function arrow(layout, { huff, path }) {
  const points = path.map((point) => layout.place(point)).join(" ");
  return [
    shape("polyline", { points, class: "arrow", "stroke-width": layout.gap * 0.1 }),
    ...(huff ? [cross(layout, huff, "advised-huff")] : []),
  ];
}

/**
 * A stroke across the line along which a man may not step.
 * @type {(layout: Layout, ends: string[]) => SVGElement}
 */
export function bar(layout, ends) {
  const [[x1, y1], [x2, y2]] = ends.map((end) => layout.place(end));
  const [dx, dy] = [(y2 - y1) * 0.09, (x1 - x2) * 0.09];
  const d = `M${(x1 + x2) / 2 - dx},${(y1 + y2) / 2 - dy}l${2 * dx},${2 * dy}`;
  return shape("path", { d, class: "bar" });
}

/** @type {(layout: Layout, point: string, radius: number, name: string) => SVGElement} */
function disc(layout, point, radius, name) {
  const [cx, cy] = layout.place(point);
  return shape("circle", { cx, cy, r: radius * layout.gap, class: name });
}

/** @type {(layout: Layout, point: string, name: string) => SVGElement} */
function cross(layout, point, name) {
  const [x, y] = layout.place(point);
  const arm = layout.gap * 0.12;
  const d = `M${x - arm},${y - arm}L${x + arm},${y + arm}M${x + arm},${y - arm}L${x - arm},${y + arm}`;
  return shape("path", { d, class: name });
}
