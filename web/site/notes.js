// What the site has to say for itself, beside the game.

/** @type {Map<string, string>} By topic. */
export const faults = new Map();
let news = "";

/** @type {(topic: string, text: string | null) => void} Null says that it is mended. */
export function showFault(topic, text) {
  if (text === null) faults.delete(topic);
  else faults.set(topic, text);
  draw();
}

/** @param {string} text shown while there is no fault */
export function showNews(text) {
  news = text;
  draw();
}

function draw() {
  const note = /** @type {HTMLElement} */ (document.getElementById("site-note"));
  const [fault] = faults.values();
  note.textContent = fault ?? news;
  note.classList.toggle("error", fault !== undefined);
}
