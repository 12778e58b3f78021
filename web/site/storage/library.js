// Stands in for web/page/storage/library.js: the user's games and rule files are in IndexedDB.

import { resultOf, transact } from "../../page/storage/browser.js";

/** @import * as Library from "../../page/storage/library.js" */

/** @typedef {Library.NewFile & Library.StoredFile} Stored */

/** @param {string} name */
const storeOf = (name) => (name.endsWith(".toml") ? "ruleFiles" : "games");

/** Firefox asks the user, so this waits until there is something to keep. */
let hasAskedToPersist = false;

/** @type {typeof Library.games} */
export const games = (words, count) =>
  transact("games", "readonly", async (store) => {
    const total = await resultOf(store.count());
    const request = store.index("time").openCursor(null, "prev");
    /** @type {Library.GameRow[]} */
    const rows = [];
    for (
      let at = await resultOf(request);
      at && rows.length < count;
      at = await resultOf(request)
    ) {
      const { name, text, time, summary } = at.value;
      const searched = `${name} ${text}`.toLowerCase();
      if (words.every((word) => searched.includes(word))) rows.push({ ...summary, name, time });
      at.continue();
    }
    return { rows, total };
  });

/** @type {typeof Library.ruleFiles} */
export const ruleFiles = () =>
  transact("ruleFiles", "readonly", (store) => resultOf(store.getAll()));

/** @type {typeof Library.read} */
export const read = (name) =>
  transact(storeOf(name), "readonly", async (store) => (await resultOf(store.get(name))) ?? null);

/** @type {typeof Library.write} */
export function write(file, known) {
  if (!hasAskedToPersist) navigator.storage?.persist?.().catch(console.warn);
  hasAskedToPersist = true;
  return transact(storeOf(file.name), "readwrite", async (store) => {
    /** @type {Stored | undefined} */
    const old = await resultOf(store.get(file.name));
    if (old?.text === file.text) return true;
    if (old && !known.includes(old.revision)) return false;
    // A rule file is short enough to be its own revision.
    store.put({ ...file, revision: file.summary?.revision ?? file.text });
    return true;
  });
}

/** @type {typeof Library.remove} */
export const remove = (name, known) =>
  transact(storeOf(name), "readwrite", async (store) => {
    /** @type {Stored | undefined} */
    const old = await resultOf(store.get(name));
    if (old && !known.includes(old.revision)) return false;
    store.delete(name);
    return true;
  });

/** @type {typeof Library.allGames} */
export const allGames = () =>
  transact("games", "readonly", async (store) => {
    /** @type {Stored[]} */
    const all = await resultOf(store.index("time").getAll());
    return all.map(({ text }) => text);
  });
