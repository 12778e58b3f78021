import { coordinates, pointAt } from "./notation.js";

/** Where the points lie on a board that is 100 units wide. */
export class Layout {
  /**
   * @param {number} size
   * @param {boolean} flipped
   */
  constructor(size, flipped) {
    this.size = size;
    this.flipped = flipped;
    this.gap = 100 / (size + 0.3);
    this.margin = (100 - this.gap * (size - 1)) / 2;
    /** The points as they are seen, from the top left. */
    this.rows = [...Array(size).keys()].map((row, _, columns) =>
      columns.map((column) => pointAt(this.#turned(column), this.#turned(size - 1 - row))),
    );
  }

  /** @type {(point: string) => [column: number, row: number]} */
  cell(point) {
    const [file, rank] = coordinates(point);
    return [this.#turned(file), this.size - 1 - this.#turned(rank)];
  }

  /** @param {string} point */
  place(point) {
    return this.cell(point).map((index) => this.margin + index * this.gap);
  }

  /** @type {(x: number, y: number) => string | undefined} */
  nearest(x, y) {
    const [column, row] = [x, y].map((offset) => Math.round((offset - this.margin) / this.gap));
    return this.rows[row]?.[column];
  }

  /** @param {number} index */
  #turned(index) {
    return this.flipped ? this.size - 1 - index : index;
  }
}
