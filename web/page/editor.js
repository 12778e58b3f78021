// Sets up a position by placing men or typing a FEN.

import { button, field, find, part, setText } from "./dom.js";
import { gameOf } from "./new-game.js";
import { readFen, SIDES, writeFen } from "./notation.js";
import { replay } from "./rules.js";
import { sentence } from "./text.js";

/** @import { NewGameDialog } from "./new-game.js" */
/** @import { About, Line } from "./rules.js" */
/** @import { Mode, Session } from "./session.js" */

export class Editor {
  /** What the board shows: the last FEN that could be drawn. */
  draft;
  #form = find("editor", HTMLFormElement);
  /** @type {Line | null} */
  #valid = null;
  /** @type {Mode} */
  #modeBefore = "playing";
  #session;
  #onChange;

  /**
   * @param {Session} session
   * @param {About} about
   * @param {NewGameDialog} newGame
   * @param {() => void} onChange
   */
  constructor(session, { starts }, newGame, onChange) {
    this.#session = session;
    this.#onChange = onChange;
    this.draft = readFen(session.fen);
    const start = () => starts[this.#field("variant").value];
    this.#form.addEventListener("submit", (event) => event.preventDefault());
    this.#form.addEventListener("input", ({ target }) => {
      const { name } = /** @type {HTMLInputElement} */ (target);
      if (name === "fen") return this.#check();
      if (name === "variant" && readFen(start()).size !== this.draft.size) {
        return this.#load(start());
      }
      if (name !== "tool") this.#write();
    });
    button("editor-start").onclick = () => this.#load(start());
    button("editor-clear").onclick = () => {
      this.draft.men.clear();
      this.#write();
    };
    button("editor-cancel").onclick = () => session.setMode(this.#modeBefore);
    button("editor-play").onclick = () => this.#valid && newGame.open(this.#valid);
    button("editor-analyse").onclick = () =>
      this.#valid && session.begin(gameOf(this.#valid), "analysing");
  }

  open() {
    const { mode, line, fen } = this.#session;
    if (mode === "editing") return;
    this.#modeBefore = mode;
    this.#field("variant").value = line.variant;
    this.#load(fen);
    this.#session.setMode("editing");
  }

  /** @param {string} point */
  choose(point) {
    const { men } = this.draft;
    const side = SIDES.find((name) => name === this.#field("tool").value);
    if (side && men.get(point) !== side) men.set(point, side);
    else men.delete(point);
    this.#write();
  }

  /** @param {string} name */
  #field(name) {
    return field(this.#form, name);
  }

  #write() {
    const side = SIDES[this.#field("side").value === "white" ? 0 : 1];
    this.#load(writeFen(this.draft.size, this.draft.men, side));
  }

  /** @param {string} fen */
  #load(fen) {
    this.#field("fen").value = fen;
    this.#draw(fen);
    this.#check();
  }

  /** @param {string} fen */
  #draw(fen) {
    this.draft = readFen(fen);
    this.#field("side").value = this.draft.side;
    this.#onChange();
  }

  async #check() {
    const start = this.#field("fen").value;
    let problem = "";
    const game = { variant: this.#field("variant").value, start, turns: [] };
    const line = await replay(game).catch((error) => {
      problem = sentence(error);
      return null;
    });
    if (start !== this.#field("fen").value) return;
    this.#valid = line;
    button("editor-play").disabled = button("editor-analyse").disabled = !line;
    setText(part("editor-error"), problem);
    if (line) this.#draw(line.start);
  }
}
