// Offers to build the tables and the proof that full strength lacks, and shows how that goes.

import { button, find, part, setText } from "./dom.js";
import { FULL_STRENGTH } from "./engine.js";
import { SIDES } from "./notation.js";
import { Socket } from "./socket.js";
import { sentence } from "./text.js";

/** @import { About } from "./rules.js" */
/** @import { Session } from "./session.js" */

/** @typedef {{text: string, fraction: number | null}} Stage */

/** @type {Record<string, string>} On two cores. */
const COSTS = { forced: "under a minute", huffing: "about two minutes", forward: "about a minute" };
/** @type {Record<string, string>} */
const RESULTS = { win: "White wins", draw: "it is a draw", loss: "Black wins" };

export class Builder {
  #questions = new Socket("/build");
  #build = new Socket("/build");
  /** @type {Map<string, boolean>} By rule set, once it has been asked about. */
  #missing = new Map();
  /** @type {Stage | null} */
  #stage = null;
  #session;
  #engine;
  #onBuilt;

  /**
   * @param {Session} session
   * @param {About} about
   * @param {() => void} onBuilt
   */
  constructor(session, { engine }, onBuilt) {
    this.#session = session;
    this.#engine = engine;
    this.#onBuilt = onBuilt;
    button("build").onclick = () => (this.#stage ? this.#end() : this.#begin());
  }

  sync() {
    const { game, line, mode } = this.#session;
    const { variant } = line;
    const isFull = SIDES.some((side) => game.players[side].level === FULL_STRENGTH);
    const matters = this.#engine.tables && (isFull || mode === "analysing");
    if (matters && !this.#missing.has(variant)) this.#ask(variant);

    const stage = this.#stage;
    part("build-offer").hidden = !stage && !(matters && this.#missing.get(variant));
    const offer = `Perfect play needs a proof, which takes ${COSTS[variant]} to build.`;
    setText(part("build-text"), stage?.text ?? offer);
    setText(button("build"), stage ? "Stop" : "Build");
    const progress = find("build-progress", HTMLProgressElement);
    progress.hidden = !stage;
    if (typeof stage?.fraction === "number") progress.value = stage.fraction;
    else progress.removeAttribute("value");
  }

  /** @param {string} variant */
  async #ask(variant) {
    this.#missing.set(variant, false);
    const missing = await this.#questions.ask({ ask: "missing", variant }).catch(() => false);
    this.#missing.set(variant, missing);
    this.sync();
  }

  async #begin() {
    const { variant } = this.#session.line;
    const show = (/** @type {Stage} */ stage) => {
      this.#stage = stage;
      this.sync();
    };
    show({ text: "Beginning", fraction: null });
    try {
      const value = await this.#build.ask({ ask: "build", variant }, show);
      this.#missing.set(variant, false);
      this.#session.tell(`Solved: with perfect play under ${variant}, ${RESULTS[value]}.`);
      this.#onBuilt();
    } catch (error) {
      this.#session.tell(sentence(error), true);
    }
    this.#end();
  }

  #end() {
    this.#build.close();
    this.#stage = null;
    this.sync();
  }
}
