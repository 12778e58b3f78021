// Undo and redo. An act is the properties that it wrote, each with its other value, so one
// exchange of values serves both ways, and no act needs an inverse of its own.

/** @import { Node } from "./tree.js" */

/**
 * @typedef {object} Act
 * @property {string} name such as "the take back"
 * @property {unknown} [topic] an act joins the one before it if both have the same
 * @property {Node} before the node that was shown
 * @property {Node} after
 * @property {{object: any, key: PropertyKey, other: unknown}[]} writes
 */

export class History {
  /** @type {Act[]} */
  done = [];
  /** @type {Act[]} */
  undone = [];
  /** @type {Act["writes"] | null} Of the act that is under way. */
  #writes = null;

  /**
   * What is written outside an act, such as a review's scores, is never undone.
   * @type {<T, K extends keyof T>(object: T, key: K, value: T[K]) => void}
   */
  write(object, key, value) {
    if (object[key] === value) return;
    this.#writes?.push({ object, key, other: object[key] });
    object[key] = value;
  }

  /**
   * @param {Pick<Act, "name" | "topic" | "before">} act
   * @param {() => Node} deed makes the writes, and gives the node to show
   */
  record(act, deed) {
    /** @type {Act["writes"]} */
    const writes = [];
    this.#writes = writes;
    const after = deed();
    this.#writes = null;
    if (writes.length === 0) return after;
    this.undone = [];
    const last = this.done.at(-1);
    const whole = last?.topic && last.topic === act.topic ? last : { ...act, after, writes: [] };
    if (whole !== last) this.done.push(whole);
    whole.after = after;
    for (const write of writes) {
      const isFirst = !whole.writes.some((w) => w.object === write.object && w.key === write.key);
      if (isFirst) whole.writes.push(write);
    }
    return after;
  }

  undo() {
    return exchange(this.done, this.undone);
  }

  redo() {
    return exchange(this.undone, this.done);
  }
}

/** @type {(from: Act[], to: Act[]) => Act | undefined} */
function exchange(from, to) {
  const act = from.pop();
  if (!act) return;
  for (const write of act.writes) {
    [write.object[write.key], write.other] = [write.other, write.object[write.key]];
  }
  to.push(act);
  return act;
}
