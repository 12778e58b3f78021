// Begins and ends lessons, and shows the one that is under way in place of the game.

import { paragraphs } from "../dialogs/help.js";
import { copy } from "../dialogs/share.js";
import { make, onPress, part, refill, setShown, setText, setUsable } from "../dom.js";
import { Entry } from "../game/entry.js";
import { Game } from "../game/game.js";
import { keepingFocus } from "../panels/controls.js";
import { showSeats } from "../panels/seats.js";
import { guidance } from "../panels/status.js";
import * as rules from "../rules.js";
import * as address from "../storage/address.js";
import * as browser from "../storage/browser.js";
import { account, instruction, sentence } from "../text.js";
import { listenToLessonsDialog, nextPuzzle } from "./dialog.js";
import { Practice, Unknown } from "./practice.js";
import { Puzzle } from "./puzzle.js";

/** @import { Board } from "../board/board.js" */
/** @import { View } from "../board/view.js" */
/** @import { Session } from "../game/session.js" */
/** @import { Subject } from "./lesson.js" */

/** The tab's lesson, across a reload. */
const KEY = "alquerque.lesson";
const VERSION = 1;
/** The game takes away any part of the address that is not its own. */
const FIRST_ADDRESS = location.href;
/** @type {Record<string, string>} The button that each key presses. */
const BUTTONS = { escape: "lesson-cancel", h: "lesson-hint", s: "lesson-stop", u: "lesson-again" };

/** @type {(subject: Subject) => string} */
function linkTo({ variant, fen }) {
  const hash = `${new URLSearchParams({ puzzle: `${variant} ${fen}` })}`.replaceAll("%2F", "/");
  return `${location.origin}${location.pathname}#${hash}`;
}

/** @type {(address: string) => Subject | null} */
function linkedIn(address) {
  const words = new URLSearchParams(new URL(address).hash.slice(1)).get("puzzle")?.split(" ");
  return words ? { kind: "puzzle", variant: words[0], fen: words.slice(1).join(" ") } : null;
}

export class Tutor {
  /** @type {{lesson: Puzzle | Practice, entry: Entry, beneath: Game} | null} */
  current = null;
  #session;
  #about;
  #board;
  #view;

  /**
   * @param {Session} session the tab's own
   * @param {rules.About} about
   * @param {Board} board
   * @param {View} view
   */
  constructor(session, about, board, view) {
    this.#session = session;
    this.#about = about;
    this.#board = board;
    this.#view = view;
    listenToLessonsDialog(
      () => this.current?.lesson ?? session,
      (subject) => this.#begin(subject),
    );
    this.#listen();
    session.addEventListener("change", () => {
      if (this.current && this.current.beneath !== session.game) this.#end();
    });
    addEventListener("hashchange", ({ newURL }) => {
      const subject = linkedIn(newURL);
      // Or a reload would go back to this puzzle from any later one.
      if (subject) address.follow(session);
      this.#arrive(subject);
    });
    const saved = browser.read("sessionStorage", KEY);
    // A link to a game takes the place of the tab's lesson.
    const resumes = saved?.version === VERSION && !FIRST_ADDRESS.includes("#");
    this.#arrive(linkedIn(FIRST_ADDRESS) ?? (resumes ? saved.subject : null));
  }

  /** @param {Subject | null} subject */
  async #arrive(subject) {
    try {
      if (subject) await this.#begin(subject);
    } catch (error) {
      const teller = this.current?.lesson ?? this.#session;
      teller.tell(`The ${subject?.kind} cannot be opened. ${sentence(error)}`, "error");
    }
  }

  /** @param {Subject} subject */
  async #begin(subject) {
    const session = this.#session;
    const lesson = await (subject.kind === "puzzle"
      ? Puzzle.open(subject)
      : this.#practice(subject));
    if (!lesson) {
      await this.#analyse(subject);
      return session.tell("That position is not among the built-in puzzles.");
    }
    this.current?.lesson.close();
    const entry = new Entry(lesson, (moved) => {
      this.#draw();
      if (moved) this.#board.animate(moved, lesson.side);
    });
    this.current = { lesson, entry, beneath: session.game };
    if (session.draft) session.leave();
    if (session.mover && (session.game.clock || !session.takesTurn)) session.enter("paused");
    lesson.addEventListener("change", () => {
      if (lesson !== this.current?.lesson) return;
      browser.write("sessionStorage", KEY, { version: VERSION, subject: lesson.subject });
      entry.sync();
      this.#draw();
    });
    lesson.changed();
  }

  /** @param {Subject} subject */
  #practice(subject) {
    const remedy = this.#about.engine.builds
      ? "Switch on Analysis there, and Build will offer what it can"
      : "No tables are at hand for it";
    return Practice.open(subject).catch((error) => {
      throw error instanceof Unknown
        ? new Error(`the exact value of that position is not known. ${remedy}`)
        : error;
    });
  }

  /** @param {{variant: string, fen: string}} where */
  async #analyse({ variant, fen }) {
    const game = Game.study(await rules.ruleSet(variant), await rules.readFen(variant, fen));
    this.#session.begin(game, "analysing");
  }

  #end() {
    this.current?.lesson.close();
    this.current = null;
    browser.remove("sessionStorage", KEY);
    setShown({ lesson: false });
  }

  #listen() {
    /** @type {(action: (lesson: Puzzle | Practice, entry: Entry) => unknown) => () => Promise<void>} */
    const inLesson = (action) => async () => {
      const { lesson, entry } = this.current ?? {};
      if (lesson && entry) await Promise.resolve(action(lesson, entry)).catch(lesson.fail);
    };
    onPress({
      "lesson-stop": inLesson((_, entry) => entry.stop()),
      "lesson-cancel": inLesson((_, entry) => entry.cancel()),
      "lesson-again": inLesson((lesson) => lesson.tryAgain()),
      "lesson-hint": inLesson((lesson) => lesson.askHint()),
      "lesson-solution": inLesson(
        (lesson) => lesson instanceof Puzzle && lesson.showSolution().catch(lesson.interrupt),
      ),
      "lesson-next": inLesson(async (lesson) => {
        if (!(lesson instanceof Puzzle)) return;
        const { variant, fen } = lesson.subject;
        await this.#begin(await nextPuzzle(variant, lesson.difficulty, fen));
      }),
      "lesson-link": inLesson((lesson) => {
        const link = linkTo(lesson.subject);
        const told = (/** @type {string} */ news) => lesson.tell(`${news} ${link}`);
        return copy(link).then(told, () => told("The link is"));
      }),
      "lesson-analyse": inLesson(({ game, node }) =>
        this.#analyse({ variant: game.ruleSet.variant, fen: node.position.fen }),
      ),
      "lesson-leave": () =>
        keepingFocus(this.#board, () => {
          this.#end();
          this.#session.changed();
        }),
    });
    document.addEventListener("keydown", ({ key = "", altKey, ctrlKey, metaKey }) => {
      const isBusy = altKey || ctrlKey || metaKey || document.querySelector("dialog[open]");
      if (!this.current || isBusy || !Object.hasOwn(BUTTONS, key.toLowerCase())) return;
      const button = part(BUTTONS[key.toLowerCase()]);
      if (key === "Escape" || !button.hidden) button.click();
    });
  }

  #draw() {
    const { lesson, entry } = this.current ?? {};
    if (!lesson || !entry) return;
    keepingFocus(this.#board, () => {
      document.body.dataset.state = "learning";
      this.#view.show(lesson, entry, { hint: lesson.hint, analysis: null });
      showSeats(lesson, this.#board.scene);
      showLesson(lesson, entry);
    });
  }
}

/** @type {(lesson: Puzzle | Practice, entry: Entry) => void} */
function showLesson(lesson, entry) {
  const { phase, game, node, notice, hint } = lesson;
  const { ruleSet } = game;
  const next = entry.progress?.next;
  const [isPuzzle, isMidTurn] = [lesson instanceof Puzzle, entry.begun && next?.points.length];
  setShown({
    game: false,
    editor: false,
    gauge: false,
    lesson: true,
    "lesson-stop": isMidTurn && next?.complete,
    "lesson-cancel": isMidTurn,
    "lesson-again": phase === "wrong" || phase === "over",
    "lesson-solution": isPuzzle,
    "lesson-next": isPuzzle,
    "lesson-link": isPuzzle,
  });
  setUsable({
    "lesson-hint": phase === "asking",
    "lesson-solution": phase === "asking" || phase === "wrong",
  });
  part("lesson").dataset.phase = phase;
  part("lesson-again").classList.toggle("primary", phase === "wrong" || !isPuzzle);
  part("lesson-next").classList.toggle("primary", phase === "over");
  setText("variant", ruleSet.name);
  setText("lesson-title", lesson.title);
  setText("lesson-headline", lesson.headline);
  setText("lesson-last", entry.begun ? "" : account(ruleSet, node));
  setText("lesson-detail", `${lesson.detail} ${guidance(lesson, entry, "")}`.trim());
  const rest = hint && entry.restOf(hint);
  setText("lesson-advice", rest ? `Hint: ${instruction(ruleSet, lesson.side, rest)}.` : "");
  setText("lesson-notice", notice?.text ?? "");
  part("lesson-notice").classList.toggle("error", notice?.kind === "error");
  const played = node.path().flatMap(({ turn, position }) => {
    return turn
      ? make("li", { className: position.side === lesson.side ? "" : "own" }, turn.text)
      : [];
  });
  refill(part("lesson-turns"), played);
  refill(part("lesson-rules"), paragraphs(ruleSet));
}
