// Where the points of any board are drawn.

/** @import { RuleSet } from "../rules.js" */

/** @typedef {[x: number, y: number]} Place */

/** The distance between the two closest points, in the units of the drawing. */
export const GAP = 20;
const MARGIN = 13;
/** A board more than this many times as long as it is wide is widened, so that its men are larger. */
const MAX_ELONGATION = 3;
const MAX_WIDENING = 1.75;

export class Layout {
  /** @type {Map<string, Place>} */
  places;

  /**
   * @param {RuleSet} ruleSet
   * @param {boolean} flipped
   */
  constructor(ruleSet, flipped) {
    this.ruleSet = ruleSet;
    this.flipped = flipped;
    const { points } = ruleSet;
    const turned = flipped ? -1 : 1;
    const files = fromZero(points.map(({ file }) => turned * file));
    const ranks = fromZero(points.map(({ rank }) => -turned * rank));
    const [across, down] = [Math.max(...files), Math.max(...ranks)];
    const xs = files.map((file) => file * widening(across, down));
    const ys = ranks.map((rank) => rank * widening(down, across));
    const distances = xs.flatMap((x, i) =>
      xs.slice(0, i).map((other, j) => Math.hypot(x - other, ys[i] - ys[j])),
    );
    const scale = GAP / Math.min(...distances);
    this.width = Math.max(...xs) * scale + 2 * MARGIN;
    this.height = Math.max(...ys) * scale + 2 * MARGIN;
    this.places = new Map(
      points.map(({ name }, i) => [name, [MARGIN + xs[i] * scale, MARGIN + ys[i] * scale]]),
    );
  }

  get viewBox() {
    return `0 0 ${this.width} ${this.height}`;
  }

  /** @type {(point: string) => Place} */
  place(point) {
    return this.places.get(point) ?? [0, 0];
  }

  /**
   * A CSS transform that moves a man from a point to a place.
   * @type {(point: string, place: Place) => string}
   */
  shift(point, [x, y]) {
    const [homeX, homeY] = this.place(point);
    const unit = 100 / this.width;
    return `translate(${(x - homeX) * unit}cqw, ${(y - homeY) * unit}cqw)`;
  }

  /** The nearest point, if any is near. @param {Place} place */
  nearest([x, y]) {
    const away = (/** @type {Place} */ [px, py]) => Math.hypot(px - x, py - y);
    const [point, place] = least([...this.places], ([, at]) => away(at));
    return away(place) < 0.75 * GAP ? point : undefined;
  }

  /**
   * The next point along the rank, or the nearest on the next rank, so that every one is reached.
   * @type {(point: string, direction: Place) => string}
   */
  beside(point, [dx, dy]) {
    const [x, y] = this.place(point);
    const ahead = [...this.places].filter(([, [px, py]]) =>
      dy === 0 ? py === y && (px - x) * dx > 0 : (py - y) * dy > 0,
    );
    if (ahead.length === 0) return point;
    return least(ahead, ([, [px, py]]) => Math.abs(py - y) * this.width + Math.abs(px - x))[0];
  }
}

/** @param {number[]} values */
const fromZero = (values) => values.map((value) => value - Math.min(...values));

/** @type {(span: number, otherSpan: number) => number} */
const widening = (span, otherSpan) =>
  Math.min(MAX_WIDENING, Math.max(1, otherSpan / Math.max(span, 1) / MAX_ELONGATION));

/** @type {<T>(items: T[], cost: (item: T) => number) => T} */
const least = (items, cost) =>
  items.reduce((best, item) => (cost(item) < cost(best) ? item : best));
