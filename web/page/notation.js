// FEN and turns taken apart for drawing. Whether they are legal is the server's business.

/** @typedef {"white" | "black"} Side */
/** @typedef {Map<string, Side>} Men The men by point, such as "c3". */
/** @typedef {{huff: string | null, path: string[]}} Route A turn, or the beginning of one. */

/** @type {Side[]} */
export const SIDES = ["white", "black"];

/** @type {(side: Side) => Side} */
export const opponent = (side) => (side === "white" ? "black" : "white");

/** @type {(file: number, rank: number) => string} */
export const pointAt = (file, rank) => `${"abcdefg"[file]}${rank + 1}`;

/** @type {(point: string) => [file: number, rank: number]} */
export const coordinates = (point) => ["abcdefg".indexOf(point[0]), Number(point[1]) - 1];

/** @param {string} fen as the server writes it */
export function readFen(fen) {
  const [placement, side, marks, , moveNumber] = fen.split(" ");
  const rows = placement.split("/").reverse();
  /** @type {Men} */
  const men = new Map();
  rows.forEach((row, rank) => {
    [...row.replace(/\d/g, (gap) => ".".repeat(Number(gap)))].forEach((symbol, file) => {
      if (symbol !== ".") men.set(pointAt(file, rank), symbol === "w" ? "white" : "black");
    });
  });
  return {
    size: rows.length,
    men,
    side: SIDES[side === "w" ? 0 : 1],
    bars: marks.match(/\w\d-\w\d/g)?.map((bar) => bar.split("-")) ?? [],
    marked: marks.split(",").filter((mark) => mark.length === 2),
    moveNumber: Number(moveNumber),
  };
}

/** @type {(size: number, men: Men, side: Side) => string} */
export function writeFen(size, men, side) {
  const indices = [...Array(size).keys()];
  const row = (/** @type {number} */ rank) =>
    indices.map((file) => men.get(pointAt(file, rank))?.[0] ?? ".").join("");
  const placement = indices.toReversed().map(row).join("/");
  return `${placement.replace(/\.+/g, (gap) => `${gap.length}`)} ${side[0]} - 0 1`;
}

/** @type {(turn: string) => Route} */
export function readRoute(turn) {
  const points = [...(turn.match(/[a-g]\d/g) ?? [])];
  return turn.startsWith("x")
    ? { huff: points[0], path: points.slice(1) }
    : { huff: null, path: points };
}

/** @type {(route: Route) => string} */
export const writeRoute = ({ huff, path }) => (huff ? `x${huff}` : "") + path.join("");

/**
 * The points that a path passes over, in order.
 * @param {string[]} path
 */
export function passedOver(path) {
  return path.slice(1).flatMap((landing, index) => {
    const [from, to] = [coordinates(path[index]), coordinates(landing)];
    const [file, rank] = [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2];
    return Number.isInteger(file) && Number.isInteger(rank) ? [pointAt(file, rank)] : [];
  });
}

/** @type {(route: Route) => string[]} */
export const removedBy = ({ huff, path }) => [...(huff ? [huff] : []), ...passedOver(path)];

/**
 * A turn as a screen reader should say it.
 * @param {string} turn
 */
export function spoken(turn) {
  const { huff, path } = readRoute(turn);
  const taken = passedOver(path);
  const parts = [
    huff && `huffs ${huff}`,
    path.length > 0 && `moves ${path.join(" to ")}`,
    taken.length > 0 && `taking ${taken.join(" and ")}`,
  ];
  return parts.filter(Boolean).join(", ");
}
