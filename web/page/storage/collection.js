// The games of the PGN that this tab opened last. One that the user changes is saved as any other
// game is, and from then on stands in for the original.

import { gameOf, pgnOf } from "../game/record.js";
import * as rules from "../rules.js";
import * as browser from "./browser.js";
import * as games from "./games.js";

/** @import { Game } from "../game/game.js" */
/** @import { Listed } from "../rules.js" */

const KEY = "alquerque.collection";
/** Nothing tells when a tab has closed for good, so the browser keeps the latest few. */
const MAX_KEPT = 16;

export class Collection {
  /** @param {{name: string, fileName: string, listed: Listed[]}} fields */
  constructor({ name, fileName, listed }) {
    this.name = name;
    this.fileName = fileName;
    this.listed = listed;
  }

  /** @type {(fileName: string, listed: Listed[]) => Collection} */
  static of(fileName, listed) {
    return new Collection({ name: `${Date.now()}.${Math.random()}`, fileName, listed });
  }

  /** The one from before a reload. */
  static async restore() {
    const name = browser.read("sessionStorage", KEY);
    if (!name) return null;
    const get = (/** @type {IDBObjectStore} */ store) => browser.resultOf(store.get(name));
    const fields = await browser.transact("collections", "readonly", get);
    return fields ? new Collection(fields) : null;
  }

  async keep() {
    await browser.transact("collections", "readwrite", async (store) => {
      store.put({ ...this });
      const names = await browser.resultOf(store.getAllKeys());
      for (const name of names.slice(0, -MAX_KEPT)) store.delete(name);
    });
    browser.write("sessionStorage", KEY, this.name);
  }

  /** @param {number} index */
  originOf(index) {
    return `${this.name}.${index}`;
  }

  /**
   * A game as the user has changed it, or null.
   * @type {(index: number, present: Game) => Promise<Game | null>}
   */
  async edited(index, present) {
    const name = games.editedName(this.originOf(index));
    if (!name) return null;
    return name === games.placeOf(present).name ? present : games.open(name);
  }

  /** The PGN of each game, edited or not. @param {Game} present */
  async texts(present) {
    const texts = [];
    for (const [index, { text }] of this.listed.entries()) {
      const game = await this.edited(index, present);
      texts.push(game ? await pgnOf(game) : text);
    }
    return texts;
  }
}

/** @param {Listed} listed */
export async function gameOfListed({ text, detail, isDamaged }) {
  if (isDamaged) throw new Error(detail);
  return gameOf(await rules.readPgn(text));
}
