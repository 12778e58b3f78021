// The dialog that sets up a game.

import { Clock } from "./clock.js";
import { field, find, part, setText } from "./dom.js";
import { FULL_STRENGTH } from "./engine.js";
import { opponent, SIDES } from "./notation.js";
import { replay } from "./rules.js";
import { capitalized, sentence } from "./text.js";

/** @import { Side } from "./notation.js" */
/** @import { About, Line } from "./rules.js" */
/** @import { Game, Player, Session } from "./session.js" */

/** @type {(line: Line, players?: Record<Side, Player>) => Game} */
export function gameOf(line, players = { white: person("White"), black: person("Black") }) {
  return { line, players, clock: null, verdict: null, notes: [] };
}

/** @type {(name: string) => Player} */
export const person = (name) => ({ name, level: null });

/** @type {(about: About, level: number) => Player} */
function machine({ engine }, level) {
  if (!engine.levels) return { name: engine.name, level: FULL_STRENGTH };
  return { name: `Level ${level} (${engine.name})`, level };
}

/**
 * The game that a newcomer finds waiting.
 * @param {About} about
 */
export async function firstGame(about) {
  const [variant] = about.engine.variants;
  const line = await replay({ variant, start: about.starts[variant], turns: [] });
  return gameOf(line, { white: person("You"), black: machine(about, about.firstLevel) });
}

export class NewGameDialog {
  #dialog = find("new-game-dialog", HTMLDialogElement);
  #form = find("new-game-form", HTMLFormElement);
  /** The position that is offered instead of the rule set's first. */
  #position = { variant: "", start: "" };
  #session;
  #about;

  /**
   * @param {Session} session
   * @param {About} about
   */
  constructor(session, about) {
    this.#session = session;
    this.#about = about;
    for (const name of ["level", "black-level"]) this.#field(name).value = `${about.firstLevel}`;
    this.#field("variant").value = session.line.variant;
    this.#form.addEventListener("input", () => this.#showChoices());
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#start().catch((error) => setText(part("new-game-error"), sentence(error)));
    });
  }

  /** @param {{variant: string, start: string}} [position] to play from */
  open(position) {
    this.#position = position ?? { variant: this.#session.line.variant, start: this.#session.fen };
    this.#field("from").value = position ? "here" : "start";
    this.#showChoices();
    this.#dialog.showModal();
  }

  /** @param {string} name */
  #field(name) {
    return field(this.#form, name);
  }

  #showChoices() {
    const who = this.#field("who").value;
    const { levels } = this.#about.engine;
    const here = this.#field("from").value === "here";
    if (here) this.#field("variant").value = this.#position.variant;
    find("variant-choice", HTMLFieldSetElement).disabled = here;
    part("side-choice").hidden = who !== "engine";
    part("level-choice").hidden = !levels || who === "people";
    part("black-level-choice").hidden = !levels || who !== "watch";
    setText(part("level-label"), who === "watch" ? "White’s level" : "Level");
    for (const name of ["level", "black-level"]) {
      setText(part(`${name}-shown`), this.#field(name).value);
    }
    setText(part("new-game-error"), "");
  }

  async #start() {
    const about = this.#about;
    const [who, variant, chosenSide, from, time] = ["who", "variant", "side", "from", "clock"].map(
      (name) => this.#field(name).value,
    );
    if (who !== "people" && !about.engine.variants.includes(variant)) {
      throw new Error(`the engine does not play ${variant}`);
    }
    const start = from === "here" ? this.#position.start : about.starts[variant];
    const game = gameOf(await replay({ variant, start, turns: [] }));
    const engine = (/** @type {string} */ name) => machine(about, Number(this.#field(name).value));
    const roll = who === "engine" && chosenSide === "dice" ? rollDice() : null;
    if (who === "watch") game.players = { white: engine("level"), black: engine("black-level") };
    if (who === "engine") {
      const side = roll?.side ?? SIDES[chosenSide === "white" ? 0 : 1];
      game.players[side] = person("You");
      game.players[opponent(side)] = engine("level");
    }
    const [minutes, increment] = time.split("+").map(Number);
    game.clock = time ? Clock.of(minutes, increment) : null;
    game.story = roll?.story;
    this.#dialog.close();
    this.#session.begin(game, "playing");
  }
}

/**
 * The higher throw takes White.
 * @returns {{side: Side, story: string}}
 */
function rollDice() {
  const die = () => 1 + Math.floor(Math.random() * 6);
  const [yours, theirs] = [die(), die()];
  if (yours === theirs) return rollDice();
  const side = SIDES[yours > theirs ? 0 : 1];
  const story = `You rolled ${yours} and the engine ${theirs}, so you play ${capitalized(side)}.`;
  return { side, story };
}
