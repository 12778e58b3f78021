// Where the points of any board are drawn.

/** @import { RuleSet } from "../rules.js" */

/** @typedef {[x: number, y: number]} Place */

/** The distance between the two closest points, in the units of the drawing. */
export const GAP = 20;
const MARGIN = 13;
/** A board more than this many times as long as it is wide is widened, so that its men are larger. */
const MAX_ELONGATION = 3;
const MAX_WIDENING = 1.75;
/** A board is turned on its side if its points would be closer than this many pixels, */
const SMALL_GAP_PX = 56;
/** and turning it makes it larger by this factor. */
const TURNING_GAIN = 1.15;

export class Layout {
  /** @type {Map<string, Place>} */
  places;

  /**
   * @param {RuleSet} ruleSet
   * @param {boolean} flipped
   * @param {boolean} isTurned so that the near side is on the left
   */
  constructor(ruleSet, flipped, isTurned = false) {
    this.ruleSet = ruleSet;
    this.flipped = flipped;
    this.isTurned = isTurned;
    const { points } = ruleSet;
    const sign = flipped ? -1 : 1;
    const columns = fromZero(points.map(({ file, rank }) => sign * (isTurned ? rank : file)));
    const rows = fromZero(points.map(({ file, rank }) => sign * (isTurned ? file : -rank)));
    const [across, down] = [Math.max(...columns), Math.max(...rows)];
    const xs = columns.map((column) => column * widening(across, down));
    const ys = rows.map((row) => row * widening(down, across));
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

  /** Whether the board should lie on its side in a room. @param {DOMRectReadOnly} room */
  fitsBetterTurned(room) {
    const [width, height] = this.isTurned ? [this.height, this.width] : [this.width, this.height];
    const upright = Math.min(room.width / width, room.height / height);
    const turned = Math.min(room.width / height, room.height / width);
    return upright * GAP < SMALL_GAP_PX && turned > upright * TURNING_GAIN;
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
   * The next point along the row, or the nearest on the next row, so that every one is reached.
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
