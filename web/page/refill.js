// Redraws a list without losing the click or the focus that a player has put on it.

/** @type {Node | null} Where a pointer is down. A button replaced now would never get its click. */
let pressed = null;
/** @type {Map<Element, Node[]>} */
const postponed = new Map();

/** @type {(element: Element, children: Node[]) => void} */
export function refill(element, children) {
  postponed.delete(element);
  const old = element.childNodes;
  const same = children.length === old.length && children.every((c, i) => c.isEqualNode(old[i]));
  if (same) return;
  if (element.contains(pressed)) return void postponed.set(element, children);
  const focused = element.querySelector("button:focus");
  element.replaceChildren(...children);
  if (!(focused instanceof HTMLButtonElement)) return;
  const buttons = [...element.querySelectorAll("button")];
  const heir = buttons.find(({ value }) => value === focused.value) ?? buttons[0];
  heir?.focus({ preventScroll: true });
}

function release() {
  pressed = null;
  for (const [element, children] of postponed) refill(element, children);
}

addEventListener("pointerdown", ({ target }) => {
  pressed = target instanceof Node ? target : null;
});
// The click comes after the pointer is up, and has found its button by the time that it begins.
addEventListener("click", release, { capture: true });
for (const name of ["pointerup", "pointercancel", "contextmenu"]) {
  addEventListener(name, () => setTimeout(release));
}
