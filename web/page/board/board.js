// Shows men on the board. The picture is always the present; animation only replays the way there.

import { find, make, part, refill } from "../dom.js";
import { opponent } from "../game/side.js";
import { manInWords, valueInWords } from "../text.js";
import * as drawing from "./drawing.js";
import { Layout } from "./layout.js";

/** @import { Value } from "../engine.js" */
/** @import { Side } from "../game/side.js" */
/** @import { Move, RuleSet } from "../rules.js" */

/**
 * @typedef {object} Scene
 * @property {RuleSet} ruleSet
 * @property {Map<string, Side>} men
 * @property {Record<Side, number>} inHand
 * @property {string[]} marked
 * @property {string[][]} bars
 * @property {Side} [mover] whose men may be dragged
 * @property {string[]} [choices] the men that can move, or where the selected one can go
 * @property {string[]} [captures] the choices that make a capture
 * @property {Map<string, Value | undefined>} [values] the best that each choice can lead to
 * @property {string | null} [selected]
 * @property {Move | null} [trail]
 * @property {Move | null} [advice]
 */

const LEG_MS = 220;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
/** @param {number} share of the time, for which it gives the share of the way */
const eased = (share) => share * share * (3 - 2 * share);

export class Board {
  element = part("board");
  /** @type {Map<string, HTMLButtonElement>} */
  points = new Map();
  /** @type {Map<string, HTMLElement>} */
  men = new Map();
  #restsAt = 0;
  #room = new DOMRect();

  /** @param {RuleSet} ruleSet */
  constructor(ruleSet) {
    /** @type {Scene} */
    this.scene = { ruleSet, ...ruleSet.start, men: new Map() };
    this.layout = new Layout(ruleSet, false);
    this.#lay();
    new ResizeObserver(([{ contentRect }]) => {
      this.#room = contentRect;
      this.show(this.scene, this.layout.flipped);
    }).observe(part("room"));
  }

  /** @type {(scene: Scene, flipped: boolean) => void} */
  show(scene, flipped) {
    const { ruleSet } = scene;
    const isSame =
      ruleSet.variant === this.layout.ruleSet.variant && flipped === this.layout.flipped;
    const usual = isSame ? this.layout : new Layout(ruleSet, flipped);
    const isTurned = usual.fitsBetterTurned(this.#room);
    if (!isSame || isTurned !== usual.isTurned) {
      this.layout = new Layout(ruleSet, flipped, isTurned);
      this.#lay();
    }
    this.scene = scene;
    for (const [point, button] of this.points) this.#showPoint(point, button);
    const { layout } = this;
    const { trail, advice, bars } = scene;
    refill(find("below-men", SVGElement), [
      ...(trail ? drawing.trail(layout, trail) : []),
      ...bars.map((ends) => drawing.bar(layout, ends)),
    ]);
    refill(find("above-men", SVGElement), advice ? drawing.arrow(layout, advice) : []);
  }

  /**
   * Replays, jump by jump, a move that ends in the scene that is shown.
   * @type {(move: Move, mover: Side) => void}
   */
  animate(move, mover) {
    if (reducedMotion.matches) return;
    const { huff, path, taken } = move;
    const start = huff ? LEG_MS : 0;
    if (huff) this.#fade(huff, opponent(mover), 0);
    taken.forEach((point, leg) => {
      this.#fade(point, opponent(mover), start + (leg + 0.6) * LEG_MS);
    });
    if (path.length === 0) return;
    const end = path[path.length - 1];
    const way = this.layout
      .trace(move, eased)
      .map((at) => ({ transform: this.layout.shift(end, at) }));
    const frames = move.isPlacement ? [{ opacity: 0, scale: 1.5 }, {}] : way;
    const man = this.men.get(end);
    // The last child passes over the others.
    if (man) part("men").append(man);
    man?.animate(frames, {
      delay: start,
      duration: Math.max(1, path.length - 1) * LEG_MS,
      fill: "backwards",
    });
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

  /** The board is one stop for the Tab key, and this is the point that it comes to. */
  get tabStop() {
    return [...this.points.values()].find(({ tabIndex }) => tabIndex === 0);
  }

  #lay() {
    const { layout } = this;
    const { width, height, places } = layout;
    document.body.style.setProperty("--board-width", `${width}`);
    document.body.style.setProperty("--board-height", `${height}`);
    for (const svg of this.element.querySelectorAll("svg")) {
      svg.setAttribute("viewBox", layout.viewBox);
    }
    find("grid", SVGElement).replaceChildren(...drawing.grid(layout));
    part("coordinates").replaceChildren(...coordinates(layout));
    part("coordinates").classList.toggle("at-points", layout.ruleSet.hasOwnLayout);
    this.men.clear();
    part("men").replaceChildren();
    // The same buttons serve a flipped board, so that one can keep the focus.
    if (`${[...this.points.keys()]}` !== `${[...places.keys()]}`) {
      const names = [...places.keys()];
      const middle = layout.nearest([width / 2, height / 2]) ?? names[0];
      const buttons = names.map((value) =>
        make("button", { value, tabIndex: value === middle ? 0 : -1 }),
      );
      this.points = new Map(buttons.map((button) => [button.value, button]));
      part("points").replaceChildren(...buttons);
    }
    for (const [point, button] of this.points) this.#put(button, point);
  }

  /** @type {(point: string, button: HTMLButtonElement) => void} */
  #showPoint(point, button) {
    const side = this.scene.men.get(point);
    if (this.men.get(point)?.dataset.side !== side) {
      this.men.get(point)?.remove();
      if (side) this.men.set(point, this.#addMan(point, side));
      else this.men.delete(point);
    }
    const [look, words] = roleOf(point, this.scene);
    const value = valueInWords(this.scene.values?.get(point) ?? "");
    button.className = `point ${look}${this.men.get(point)?.matches(".figured") ? " on-figure" : ""}`;
    if (value) button.dataset.value = value;
    else delete button.dataset.value;
    const label = [point, side ? manInWords(this.scene.ruleSet, side) : "empty", words, value];
    button.setAttribute("aria-label", label.filter(Boolean).join(", "));
  }

  /** @type {(point: string, side: Side) => HTMLElement} */
  #addMan(point, side) {
    const man = drawing.man(this.scene.ruleSet, side, "man");
    this.#put(man, point);
    return part("men").appendChild(man);
  }

  /** @type {(point: string, side: Side, delay: number) => void} */
  #fade(point, side, delay) {
    const ghost = this.#addMan(point, side);
    const fading = ghost.animate({ opacity: 0, scale: 0.6 }, { delay, duration: LEG_MS });
    fading.onfinish = () => ghost.remove();
  }

  /** @type {(element: HTMLElement, point: string) => void} */
  #put({ style }, point) {
    const [x, y] = this.layout.place(point);
    style.left = `${(100 * x) / this.layout.width}%`;
    style.top = `${(100 * y) / this.layout.height}%`;
  }
}

/**
 * The files' letters and the ranks' numbers, or each point's name where those are not in rows. They
 * are no part of the drawing, so that they can stay legible however small that is.
 * @param {Layout} layout
 */
function coordinates(layout) {
  const { places, width, height, isTurned, ruleSet } = layout;
  const labels = new Map();
  for (const [point, place] of places) {
    const [x, y] = ruleSet.hasOwnLayout ? layout.placeForName(point) : place;
    const [left, top] = [`${(100 * x) / width}%`, `${(100 * y) / height}%`];
    const [file, rank] = [point[0], point.slice(1)];
    if (ruleSet.hasOwnLayout) labels.set(point, { left, top });
    else labels.set(isTurned ? rank : file, { left }).set(isTurned ? file : rank, { top });
  }
  return [...labels].map(([text, place]) => {
    const label = make("span", {}, text);
    Object.assign(label.style, place);
    return label;
  });
}

/** @type {(point: string, scene: Scene) => [look: string, words: string]} */
function roleOf(point, { men, marked, choices, captures, selected }) {
  if (point === selected) return ["selected", "selected"];
  if (marked.includes(point)) return ["marked", "may be huffed"];
  if (!choices?.includes(point)) return ["", ""];
  const capturing = captures?.includes(point);
  if (men.has(point))
    return capturing ? ["movable capture", "can capture"] : ["movable", "can move"];
  if (!selected) return ["target place", "place here"];
  return capturing ? ["target capture", "jump here"] : ["target", "step here"];
}
