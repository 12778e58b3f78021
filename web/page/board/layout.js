// Where the points of any board are drawn.

/** @import { Move, RuleSet, Spot } from "../rules.js" */

/** @typedef {[x: number, y: number]} Place */

/** The distance between the two closest points, in the units of the drawing. */
export const GAP = 20;
const MARGIN = 13;
/** With room for the name of a point beside it. */
const WIDE_MARGIN = 17;
/** A board more than this many times as long as it is wide is widened, so that its men are larger. */
const MAX_ELONGATION = 3;
const MAX_WIDENING = 1.75;
/** A board is turned on its side if its points would be closer than this many pixels, */
const SMALL_GAP_PX = 56;
/** and turning it makes it larger by this factor. */
const TURNING_GAIN = 1.15;
/** Men overlap rather than shrink further, where a user has drawn two points all but together. */
const MAX_GAPS_ACROSS = 30;
/** The places by which each step or jump is traced. It is even, so that a jump has a middle. */
const LEG_PARTS = 12;
const NAME_DISTANCE = 0.52 * GAP;

export class Layout {
  /** @type {Map<string, Place>} */
  places;
  /** @type {{points: string[], centre: Place, radius: number}[]} */
  circles;

  /**
   * @param {RuleSet} ruleSet
   * @param {boolean} flipped
   * @param {boolean} isTurned so that the near side is on the left
   */
  constructor(ruleSet, flipped, isTurned = false) {
    this.ruleSet = ruleSet;
    this.flipped = flipped;
    this.isTurned = isTurned;
    const { points, lines, hasOwnLayout } = ruleSet;
    const sign = flipped ? -1 : 1;
    /** @type {(spot: Spot) => Place} */
    const facing = ([x, y]) => (isTurned ? [sign * y, sign * x] : [sign * x, -sign * y]);
    const circles = lines.flatMap(({ points, circle }) => (circle ? { points, ...circle } : []));
    const corners = circles.flatMap(({ centre: [x, y], radius }) =>
      [radius, -radius].map((reach) => facing([x + reach, y + reach])),
    );
    const all = [...points.map(({ at }) => facing(at)), ...corners];
    const [[left, across], [top, down]] = [0, 1].map((axis) => extent(all.map((at) => at[axis])));
    const [wider, taller] = hasOwnLayout
      ? [1, 1]
      : [widening(across, down), widening(down, across)];
    /** @type {(spot: Spot, scale?: number, margin?: number) => Place} */
    const drawn = (spot, scale = 1, margin = 0) => {
      const [x, y] = facing(spot);
      return [margin + (x - left) * wider * scale, margin + (y - top) * taller * scale];
    };
    const distances = points.flatMap(({ at }, index) =>
      points.slice(0, index).map((other) => distance(drawn(at), drawn(other.at))),
    );
    const scale = GAP / Math.max(Math.min(...distances), Math.max(across, down) / MAX_GAPS_ACROSS);
    const margin = hasOwnLayout ? WIDE_MARGIN : MARGIN;
    this.width = across * wider * scale + 2 * margin;
    this.height = down * taller * scale + 2 * margin;
    this.places = new Map(points.map(({ name, at }) => [name, drawn(at, scale, margin)]));
    this.circles = circles.map(({ points, centre, radius }) => ({
      points,
      centre: drawn(centre, scale, margin),
      radius: radius * scale,
    }));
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
  nearest(place) {
    const [point, at] = least([...this.places], ([, other]) => distance(place, other));
    return distance(place, at) < 0.75 * GAP ? point : undefined;
  }

  /**
   * The next point along the row, or the nearest on the next row. Where there are no rows, it is the
   * nearest in that quarter. Either way, every point is reached.
   * @type {(point: string, direction: Place) => string}
   */
  beside(point, [dx, dy]) {
    const [x, y] = this.place(point);
    const ahead = [...this.places].flatMap(([name, [px, py]]) => {
      const [along, aside] = [
        (px - x) * dx + (py - y) * dy,
        Math.abs((px - x) * dy + (py - y) * dx),
      ];
      if (along <= 0) return [];
      if (this.ruleSet.hasOwnLayout) {
        return aside <= along ? { name, cost: Math.hypot(along, aside) } : [];
      }
      return dy !== 0 || aside === 0 ? { name, cost: along * this.width + aside } : [];
    });
    return ahead.length > 0 ? least(ahead, ({ cost }) => cost).name : point;
  }

  /**
   * The places that a man passes, along the lines however they bend.
   * @param {Move} move
   * @param {(share: number) => number} pace how much of a leg is behind it, by the time gone
   */
  trace({ path, taken }, pace = (share) => share) {
    const places = path.slice(0, 1).map((point) => this.place(point));
    path.slice(1).forEach((to, leg) => {
      const stops = [path[leg], taken[leg] ?? [], to].flat();
      for (let part = 1; part <= LEG_PARTS; part++) {
        const gone = pace(part / LEG_PARTS) * (stops.length - 1);
        const next = Math.ceil(gone);
        places.push(this.#between(stops[next - 1], stops[next], gone - next + 1));
      }
    });
    return places;
  }

  /** Where a point's name is clearest of lines and other points. @type {(point: string) => Place} */
  placeForName(point) {
    const place = this.place(point);
    const neighbours = this.ruleSet.lines.flatMap(({ points }) => neighboursIn(points, point));
    const bearings = neighbours.map((other) => bearing(place, this.#between(point, other, 0.2)));
    // Of clear places all take the same, so that it is plain whose name each is.
    const usual = -Math.PI / 4;
    const choices = Array.from({ length: 24 }, (_, index) => (index * Math.PI) / 12);
    const others = [...this.places.values()].filter((other) => other !== place);
    const crowding = (/** @type {number} */ angle) => {
      const name = towards(place, angle, NAME_DISTANCE);
      const room = Math.min(GAP, ...others.map((other) => distance(name, other))) / GAP;
      const nearness = Math.max(...bearings.map((line) => Math.cos(line - angle)));
      return nearness - room - Math.cos(usual - angle) / 8;
    };
    return towards(place, least(choices, crowding), NAME_DISTANCE);
  }

  /** @type {(from: string, to: string, share: number) => Place} For two neighbours. */
  #between(from, to, share) {
    const [start, end] = [this.place(from), this.place(to)];
    const circle = this.circles.find(({ points }) => neighboursIn(points, from).includes(to));
    if (!circle) return towards(start, bearing(start, end), share * distance(start, end));
    const { centre, radius } = circle;
    const turn = bearing(centre, end) - bearing(centre, start);
    const shortest = Math.atan2(Math.sin(turn), Math.cos(turn));
    return towards(centre, bearing(centre, start) + share * shortest, radius);
  }
}

/** @type {(line: string[], point: string) => string[]} */
const neighboursIn = (line, point) =>
  line.filter((_, index) => line[index - 1] === point || line[index + 1] === point);

/** @type {(from: Place, to: Place) => number} */
const distance = (from, to) => Math.hypot(to[0] - from[0], to[1] - from[1]);

/** @type {(from: Place, to: Place) => number} */
const bearing = (from, to) => Math.atan2(to[1] - from[1], to[0] - from[0]);

/** @type {(from: Place, angle: number, length: number) => Place} */
const towards = ([x, y], angle, length) => [
  x + length * Math.cos(angle),
  y + length * Math.sin(angle),
];

/** @type {(values: number[]) => [least: number, span: number]} */
const extent = (values) => [Math.min(...values), Math.max(...values) - Math.min(...values)];

/** @type {(span: number, otherSpan: number) => number} */
const widening = (span, otherSpan) =>
  Math.min(MAX_WIDENING, Math.max(1, otherSpan / Math.max(span, 1) / MAX_ELONGATION));

/** @type {<T>(items: T[], cost: (item: T) => number) => T} */
const least = (items, cost) =>
  items.reduce((best, item) => (cost(item) < cost(best) ? item : best));
