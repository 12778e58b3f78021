// Building and finding elements. Strings become text nodes, so nothing is ever read as markup.

import { sentence } from "./text.js";

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 */
export function find(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return element;
}

/** @param {string} id */
export const part = (id) => find(id, HTMLElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]> & {"aria-label"?: string}} properties
 * @param {(Node | string)[]} children
 * @returns {NoInfer<HTMLElementTagNameMap[Tag]>}
 */
export function make(tag, { "aria-label": label, ...properties }, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  if (label) element.setAttribute("aria-label", label);
  element.append(...children);
  return element;
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...children);
  return element;
}

/**
 * Leaves unchanged text alone, so that a screen reader does not say it again.
 * @type {(id: string, text: string) => void}
 */
export function setText(id, text) {
  if (part(id).textContent !== text) part(id).textContent = text;
}

/**
 * Leaves an unchanged value alone, and with it the caret.
 * @type {(control: {value: string}, value: string) => void}
 */
export function setValue(control, value) {
  if (control.value !== value) control.value = value;
}

/** @param {Record<string, unknown>} shown by id */
export function setShown(shown) {
  for (const [id, isShown] of Object.entries(shown)) part(id).hidden = !isShown;
}

/**
 * Unlike `disabled`, this lets a button keep the keyboard's focus. `onPress` obeys it.
 * @param {Record<string, unknown>} usable by id
 */
export function setUsable(usable) {
  for (const [id, isUsable] of Object.entries(usable)) {
    part(id).setAttribute("aria-disabled", `${!isUsable}`);
  }
}

/** @param {Record<string, () => unknown>} actions by id */
export function onPress(actions) {
  for (const [id, action] of Object.entries(actions)) {
    part(id).addEventListener("click", () => !part(id).matches("[aria-disabled=true]") && action());
  }
}

/**
 * Calls `handle` with the value of any button inside an element that is pressed.
 * @type {(id: string, handle: (value: string) => unknown) => void}
 */
export function onChoice(id, handle) {
  part(id).addEventListener("click", ({ target }) => {
    const chosen = target instanceof Element && target.closest("button");
    if (chosen) handle(chosen.value);
  });
}

/** @type {(id: string, handle: () => unknown) => void} */
export function onSubmit(id, handle) {
  part(id).addEventListener("submit", (event) => {
    event.preventDefault();
    handle();
  });
}

/**
 * A form's control or group of radio buttons.
 * @type {(form: HTMLFormElement, name: string) => {value: string}}
 */
export const field = (form, name) => /** @type {RadioNodeList} */ (form.elements.namedItem(name));

/**
 * Runs an action, and shows in an element why it failed, or else any text that it returns.
 * @type {(id: string, action: () => Promise<unknown>) => Promise<void>}
 */
export async function attempt(id, action) {
  setText(id, "");
  try {
    const news = await action();
    part(id).classList.remove("error");
    if (typeof news === "string") setText(id, news);
  } catch (error) {
    part(id).classList.add("error");
    setText(id, sentence(error));
  }
}

/**
 * For news that can come faster than the screen shows it.
 * @param {() => void} draw
 */
export function oncePerFrame(draw) {
  let request = 0;
  return () => {
    cancelAnimationFrame(request);
    request = requestAnimationFrame(draw);
  };
}

/** @type {Node | null} Where a pointer is down. A button replaced now would never get its click. */
let pressed = null;
/** @type {Map<Element, Node[]>} */
const postponed = new Map();

/**
 * Redraws a list without losing the click or the focus that a player has put on it.
 * @type {(element: Element, children: Node[]) => void}
 */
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
