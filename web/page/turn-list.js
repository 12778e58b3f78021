// The game's turns, with the review's marks and the variation that is being tried.

import { make, onChoice, part, refill } from "./dom.js";
import { readFen } from "./notation.js";

/** @import { Line } from "./rules.js" */
/** @import { Session } from "./session.js" */

export class TurnList {
  #element = part("turns");
  #session;
  /** @type {unknown[]} */
  #drawnFrom = [];

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    onChoice(this.#element, (value) => {
      const [owner, ply] = value.split(" ");
      if (owner === "game") session.showInGame(Number(ply));
      else session.show(Number(ply));
    });
  }

  show() {
    const { game, variation, ply, mode } = this.#session;
    const sources = [game.line, variation, game.notes.filter((note) => note?.fault).length];
    if (sources.some((source, index) => source !== this.#drawnFrom[index])) {
      this.#drawnFrom = sources;
      refill(this.#element, this.#rows());
    }
    part("primer").hidden = this.#element.childElementCount > 0 || mode === "analysing";
    part("huff-primer").hidden = game.line.variant !== "huffing";
    const owner = variation && ply > variation.branch ? "variation" : "game";
    const current = this.#element.querySelector(`[value="${owner} ${ply}"]`);
    const previous = this.#element.querySelector("[aria-current]");
    // The list is one stop for the Tab key; the arrows move within it.
    this.#element.querySelector('[tabindex="0"]')?.setAttribute("tabindex", "-1");
    (current ?? this.#element.querySelector("button"))?.setAttribute("tabindex", "0");
    if (current === previous) return;
    previous?.removeAttribute("aria-current");
    if (!(current instanceof HTMLElement)) return;
    current.ariaCurrent = "step";
    if (previous === document.activeElement) current.focus({ preventScroll: true });
    // scrollIntoView would scroll the page too, and take the board off a phone's screen.
    const box = part("record");
    box.scrollTop = current.offsetTop - box.clientHeight / 2;
  }

  #rows() {
    const { game, variation } = this.#session;
    const end = game.line.turns.length;
    if (!variation) return this.#moves(game.line, "game", 0, end);
    const { line, branch } = variation;
    const resumed = Math.min(branch + 1, end);
    return [
      ...this.#moves(game.line, "game", 0, resumed),
      ...this.#moves(line, "variation", branch, line.turns.length),
      ...this.#moves(game.line, "game", resumed, end),
    ];
  }

  /** @type {(line: Line, owner: string, from: number, to: number) => HTMLElement[]} */
  #moves(line, owner, from, to) {
    /** @type {HTMLElement[]} */
    const rows = [];
    for (let ply = from; ply < to; ply++) {
      const { side, moveNumber } = readFen(line.fens[ply]);
      if (side === "white" || ply === from) {
        rows.push(make("li", { className: owner }, make("span", {}, `${moveNumber}`)));
      }
      const fault = owner === "game" ? this.#session.game.notes[ply]?.fault : null;
      const properties = {
        value: `${owner} ${ply + 1}`,
        className: `${side} ${fault?.name ?? ""}`,
        title: fault ? `${fault.name}: ${fault.better} was better` : "",
        tabIndex: -1,
      };
      rows.at(-1)?.append(make("button", properties, line.turns[ply] + (fault?.mark ?? "")));
    }
    return rows;
  }
}
