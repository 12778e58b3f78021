// A game against perfect defence, in which the engine's tables or proof judge every turn at once.

import { Engine, FULL_STRENGTH } from "../engine.js";
import * as rules from "../rules.js";
import { resultInWords, sentence } from "../text.js";
import { Lesson, verdictInWords } from "./lesson.js";

/** @import { Outlook } from "../engine.js" */
/** @import { Subject } from "./lesson.js" */

const TASKS = {
  win: ["Win this", "With best play you win."],
  draw: ["Hold the draw", "With best play you do not lose."],
  loss: ["Hold out", "With best play you lose, so no turn gives anything away."],
};
const RESULTS = ["loss", "draw", "win"];

export class Unknown extends Error {}

export class Practice extends Lesson {
  #engine = new Engine();
  /** @type {Outlook} At the last question. */
  #outlook = { due: null, turns: {} };

  /** Fails with `Unknown` where the engine has no exact values. @param {Subject} subject */
  static async open({ variant, fen, side, turns = [] }) {
    const [ruleSet, start] = [await rules.ruleSet(variant), await rules.readFen(variant, fen)];
    const practice = new Practice(ruleSet, start, side ?? start.side);
    try {
      for (const turn of turns) practice.advance(await rules.play(practice.line, turn));
      if (practice.node.position.result) throw new Error("the game is over there");
      if (!(await practice.#engine.outlook(practice.line)).due) throw new Unknown();
    } catch (error) {
      practice.close();
      throw error;
    }
    practice.title = `${ruleSet.name}, practice with ${ruleSet.sides[practice.side].phrase}`;
    practice.question = practice.node;
    practice.tryAgain();
    return practice;
  }

  /** @returns {Subject} */
  get subject() {
    const { variant, start, turns } = this.game.textUpTo(this.question);
    return { kind: "practice", variant, fen: start, side: this.side, turns };
  }

  /** @override */
  close() {
    super.close();
    this.#engine.quit();
  }

  tryAgain() {
    if (this.phase === "over") this.question = this.game.root;
    this.rewind();
    this.say("waiting", "Practice", "");
    this.#goOn().catch(this.interrupt);
  }

  /** Has the engine move if it is to, and then asks the player. */
  async #goOn() {
    if (!this.node.position.result && this.node.position.side !== this.side) {
      await this.perform(this.#engine.defend(this.line));
    }
    const { result } = this.node.position;
    if (result) {
      return this.say("over", resultInWords(this.game.ruleSet, result), sentence(result.cause));
    }
    this.#outlook = await this.unlessLeft(this.#engine.outlook(this.line));
    const { due } = this.#outlook;
    if (!due) return this.say("over", "No longer known", "The exact values end here.");
    const [headline, detail] = TASKS[due];
    this.say("asking", headline, detail);
  }

  /** @override @param {string} text */
  move(text) {
    return this.attempt(text, async (turn) => {
      const due = this.#outlook.due ?? "loss";
      const [least, most] = this.#outlook.turns[turn.text] ?? ["loss", "win"];
      if (least === due) {
        this.say("waiting", this.headline, due === "loss" ? "" : `That keeps the ${due}.`);
        return this.#goOn();
      }
      if (RESULTS.indexOf(most) >= RESULTS.indexOf(due)) {
        const doubt = `That may keep the ${due}, but only another turn is proved to.`;
        return this.say("wrong", "Not proved", doubt);
      }
      this.say("wrong", "Not that one", verdictInWords(due, most));
      if (!this.node.position.result) await this.perform(this.#engine.defend(this.line));
    });
  }

  async askHint() {
    const { line, node } = this;
    const text = await this.unlessLeft(this.#engine.turn(line, FULL_STRENGTH, null));
    const { turn } = await rules.play(line, text);
    if (this.takesTurn && node === this.node) this.hint = turn;
    this.changed();
  }
}
