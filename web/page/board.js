// Shows men on the board. The picture is always the present; animation only replays the way there.

import { find, make, part } from "./dom.js";
import * as drawing from "./drawing.js";
import { Layout } from "./layout.js";
import { opponent, passedOver } from "./notation.js";

/** @import { Men, Route, Side } from "./notation.js" */

/**
 * @typedef {object} Scene
 * @property {number} size
 * @property {Men} men
 * @property {Side} [mover] whose men may be dragged
 * @property {string[]} [marked]
 * @property {string[][]} [bars]
 * @property {string[]} [choices] the men that can move, or where the selected one can go
 * @property {string | null} [selected]
 * @property {Route | null} [trail]
 * @property {Route | null} [advice]
 */

const LEG_MS = 220;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export class Board {
  element = part("board");
  layout = new Layout(0, false);
  /** @type {Scene} */
  scene = { size: 0, men: new Map() };
  /** @type {Map<string, HTMLButtonElement>} */
  points = new Map();
  /** @type {Map<string, HTMLElement>} */
  men = new Map();
  #restsAt = 0;

  /** @type {(scene: Scene, flipped: boolean) => void} */
  show(scene, flipped) {
    if (scene.size !== this.layout.size || flipped !== this.layout.flipped) {
      this.#lay(new Layout(scene.size, flipped));
    }
    this.scene = scene;
    for (const [point, button] of this.points) this.#showPoint(point, button);
    const { layout } = this;
    const { trail, advice, bars = [] } = scene;
    overlay("below-men", [
      ...(trail ? drawing.trail(layout, trail) : []),
      ...bars.map((ends) => drawing.bar(layout, ends)),
    ]);
    overlay("above-men", advice ? drawing.arrow(layout, advice) : []);
  }

  /**
   * Replays, jump by jump, a route that ends in the scene that is shown.
   * @type {(route: Route, mover: Side) => void}
   */
  animate({ huff, path }, mover) {
    if (reducedMotion.matches) return;
    const start = huff ? LEG_MS : 0;
    if (huff) this.#fade(huff, opponent(mover), 0);
    passedOver(path).forEach((point, leg) => {
      this.#fade(point, opponent(mover), start + (leg + 0.6) * LEG_MS);
    });
    if (path.length === 0) return;
    const end = path[path.length - 1];
    const [endX, endY] = this.layout.place(end);
    const frames = path.map((point) => {
      const [x, y] = this.layout.place(point);
      return { transform: `translate(${x - endX}cqw, ${y - endY}cqw)`, easing: "ease" };
    });
    const man = this.men.get(end);
    // The last child passes over the others.
    if (man) part("men").append(man);
    man?.animate(frames, { delay: start, duration: (path.length - 1) * LEG_MS, fill: "backwards" });
    this.#restsAt = performance.now() + start + path.length * LEG_MS;
  }

  /** Settles when no man is moving. It goes by a timer, since a hidden tab does not animate. */
  atRest() {
    return new Promise((resolve) => setTimeout(resolve, this.#restsAt - performance.now()));
  }

  /** Cuts every animation short. */
  settle() {
    for (const animation of part("men").getAnimations({ subtree: true })) animation.finish();
  }

  /** @param {Layout} layout */
  #lay(layout) {
    this.layout = layout;
    this.element.style.setProperty("--gap", `${layout.gap}%`);
    find("grid", SVGElement).replaceChildren(...drawing.grid(layout));
    this.men.clear();
    part("men").replaceChildren();
    this.points.clear();
    for (const point of layout.rows.flat()) {
      const button = make("button", { value: point, tabIndex: point === "c3" ? 0 : -1 });
      Object.assign(button.style, this.#offsets(point));
      this.points.set(point, button);
    }
    part("points").replaceChildren(...this.points.values());
  }

  /** @type {(point: string, button: HTMLButtonElement) => void} */
  #showPoint(point, button) {
    const { men, marked, choices, selected } = this.scene;
    const side = men.get(point);
    if (this.men.get(point)?.dataset.side !== side) {
      this.men.get(point)?.remove();
      if (side) this.men.set(point, this.#addMan(point, side));
      else this.men.delete(point);
    }
    const offered = choices?.includes(point);
    const [state, words] =
      (point === selected && ["selected", ", selected"]) ||
      (side && marked?.includes(point) && ["marked", ", may be huffed"]) ||
      (offered && (side ? ["movable", ", can move"] : ["target", ", legal destination"])) ||
      [];
    button.className = `point ${state ?? ""}`;
    button.ariaLabel = `${point}, ${side ? `${side} man` : "empty"}${words ?? ""}`;
  }

  /** @type {(point: string, side: Side) => HTMLElement} */
  #addMan(point, side) {
    const man = make("div", { className: "man" });
    man.dataset.side = side;
    Object.assign(man.style, this.#offsets(point));
    return part("men").appendChild(man);
  }

  /** @type {(point: string, side: Side, delay: number) => void} */
  #fade(point, side, delay) {
    const ghost = this.#addMan(point, side);
    const fading = ghost.animate({ opacity: 0, scale: 0.6 }, { delay, duration: LEG_MS });
    fading.onfinish = () => ghost.remove();
  }

  /** @param {string} point */
  #offsets(point) {
    const [x, y] = this.layout.place(point);
    return { left: `${x}%`, top: `${y}%` };
  }
}

/**
 * Leaves an unchanged layer alone, which spares the browser a repaint of the board.
 * @type {(id: string, shapes: SVGElement[]) => void}
 */
function overlay(id, shapes) {
  const layer = find(id, SVGElement);
  const old = layer.children;
  const same = shapes.length === old.length && shapes.every((s, i) => s.isEqualNode(old[i]));
  if (!same) layer.replaceChildren(...shapes);
}
