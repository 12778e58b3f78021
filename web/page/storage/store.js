// JSON in the browser's storage, which may be full, forbidden or damaged.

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
