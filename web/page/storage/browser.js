// The browser's own storage, which may be full, forbidden or damaged.

/** The tab's own, or the one that all tabs share across visits. */
/** @typedef {"sessionStorage" | "localStorage"} Area */

/** @type {(area: Area, key: string) => string | null} */
export function readText(area, key) {
  try {
    return window[area].getItem(key);
  } catch {
    return null;
  }
}

/**
 * For what the page can do without: gives null if the value is missing or damaged.
 * @type {(area: Area, key: string) => any}
 */
export function read(area, key) {
  try {
    return JSON.parse(readText(area, key) ?? "null");
  } catch {
    return null;
  }
}

/**
 * Tells whether the value was stored.
 * @type {(area: Area, key: string, value: unknown) => boolean}
 */
export function write(area, key, value) {
  try {
    window[area].setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** @type {(area: Area, prefix: string) => string[]} */
export function keys(area, prefix) {
  try {
    return Object.keys(window[area]).filter((key) => key.startsWith(prefix));
  } catch {
    return [];
  }
}

/** @type {(area: Area, key: string) => void} */
export function remove(area, key) {
  if (readText(area, key) !== null) window[area].removeItem(key);
}

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
export const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/**
 * Does all of `work` in one of IndexedDB's stores, or none of it. Each call has a connection of its
 * own, since Safari drops those of a hidden tab.
 * @template T
 * @param {"games" | "ruleFiles" | "collections"} name
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => Promise<T>} work may wait only for requests on that store
 */
export async function transact(name, mode, work) {
  const opening = indexedDB.open("alquerque", 1);
  opening.onupgradeneeded = () => {
    for (const each of ["games", "ruleFiles", "collections"]) {
      opening.result.createObjectStore(each, { keyPath: "name" }).createIndex("time", "time");
    }
  };
  const database = await resultOf(opening);
  const transaction = database.transaction(name, mode, { durability: "strict" });
  database.close();
  const committed = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const [result] = await Promise.all([work(transaction.objectStore(name)), committed]);
  return result;
}
