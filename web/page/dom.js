// Building and finding elements. Strings become text nodes, so nothing is ever read as markup.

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

/** @param {string} id */
export const button = (id) => find(id, HTMLButtonElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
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
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Replaces an element's children, keeping the focus on the button with the same value.
 * @param {Element} element
 * @param {Node[]} children
 */
export function refill(element, children) {
  const focused = element.querySelector("button:focus");
  element.replaceChildren(...children);
  if (!(focused instanceof HTMLButtonElement)) return;
  const buttons = [...element.querySelectorAll("button")];
  buttons.find(({ value }) => value === focused.value)?.focus({ preventScroll: true });
}

/**
 * Calls `handle` with the value of any button inside `element` that is pressed.
 * @param {Element} element
 * @param {(value: string) => void} handle
 */
export function onChoice(element, handle) {
  element.addEventListener("click", ({ target }) => {
    const chosen = target instanceof Element && target.closest("button");
    if (chosen) handle(chosen.value);
  });
}

/**
 * A form's control or group of radio buttons.
 * @param {HTMLFormElement} form
 * @param {string} name
 */
export const field = (form, name) => /** @type {{value: string}} */ (form.elements.namedItem(name));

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
