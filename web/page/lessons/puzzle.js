// One built-in puzzle. It brings the value of every turn and what refutes it, so no engine is needed.

import * as rules from "../rules.js";
import { Lesson, verdictInWords } from "./lesson.js";
import * as progress from "./progress.js";

/** @import { Subject } from "./lesson.js" */

export class Puzzle extends Lesson {
  /** @type {"" | "hint" | "solution"} The most help that has been had. A wrong turn is a hint. */
  #help = "";
  #puzzle;

  /** @param {Subject} subject */
  static async open({ variant, fen }) {
    const [ruleSet, start, puzzle] = await Promise.all([
      rules.ruleSet(variant),
      rules.readFen(variant, fen),
      rules.puzzle(variant, fen),
    ]);
    return puzzle && new Puzzle(ruleSet, start, puzzle);
  }

  /**
   * @param {rules.RuleSet} ruleSet
   * @param {rules.Position} start
   * @param {rules.Puzzle} puzzle
   */
  constructor(ruleSet, start, puzzle) {
    super(ruleSet, start, start.side);
    this.#puzzle = puzzle;
    this.difficulty = puzzle.difficulty;
    this.title = `${ruleSet.name}, ${puzzle.difficulty} puzzle ${puzzle.number}`;
    this.tryAgain();
  }

  /** @returns {Subject} */
  get subject() {
    return { kind: "puzzle", variant: this.game.ruleSet.variant, fen: this.game.root.position.fen };
  }

  /** The steps from the last question on. */
  get #steps() {
    return this.#puzzle.steps.slice((this.question.path().length - 1) / 2);
  }

  tryAgain() {
    if (this.phase === "over") this.question = this.game.root;
    this.rewind();
    this.#ask();
  }

  #ask() {
    const { task, value } = this.#puzzle;
    const first = `Only one turn ${value === "win" ? "wins" : "does not lose"}.`;
    this.say("asking", task.slice(0, -1), this.node.parent ? "Right so far. Go on." : first);
  }

  /** @override @param {string} text */
  move(text) {
    return this.attempt(text, async (turn) => {
      const [{ others, reply }, { value }] = [this.#steps[0], this.#puzzle];
      const other = others[turn.text];
      if (other && other.value !== value) {
        this.#help ||= "hint";
        const verdict = verdictInWords(value, other.value);
        const rest = other.value === "draw" ? " It is now a draw." : "";
        this.say("wrong", "Not that one", verdict + rest);
        for (const next of other.refutation) await this.perform(next);
      } else if (reply) {
        this.say("waiting", "Right", "");
        await this.perform(reply);
        this.#ask();
      } else this.#finish(other ? `That works, and so does ${this.#steps[0].turn}. ` : "");
    });
  }

  /** @param {string} remark */
  #finish(remark) {
    const { variant, fen } = this.subject;
    const isKept = this.#help === "solution" || progress.note(variant, fen, this.#help !== "");
    const gain = this.#puzzle.value === "win" ? "The game is won." : "The draw is held.";
    this.say("over", "Solved", remark + gain);
    if (!isKept) this.tell("This browser cannot keep your progress.", "error");
  }

  /** First the man to move, and then the whole turn. */
  async askHint() {
    const { turn } = await this.unlessLeft(rules.play(this.line, this.#steps[0].turn));
    if (!this.takesTurn) return;
    const clue = `Hint: look at ${turn.huff ?? turn.path[0]}.`;
    this.#help ||= "hint";
    if (this.detail === clue || turn.isPlacement) this.hint = turn;
    else this.detail = clue;
    this.changed();
  }

  async showSolution() {
    this.#help = "solution";
    this.rewind();
    this.say("waiting", "The solution", "");
    for (const { turn, reply } of this.#steps) {
      await this.perform(turn);
      if (reply) await this.perform(reply);
    }
    this.say("over", "The solution", "Try it yourself another time.");
  }
}
