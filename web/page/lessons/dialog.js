// The dialog that chooses a puzzle, or a position to practise.

import { attempt, field, find, make, onChoice, onPress, part, setText } from "../dom.js";
import { SIDES } from "../game/side.js";
import * as rules from "../rules.js";
import * as progress from "./progress.js";

/** @import { Session } from "../game/session.js" */
/** @import { Subject } from "./lesson.js" */

const DIFFICULTIES = ["easy", "medium", "hard"];
const FEATS = { alone: "solved", helped: "solved with help" };

/** @type {rules.PuzzleLists | undefined} */
let lists;

/** The FENs of some puzzles, in order. @type {(variant: string, difficulty: string) => Promise<string[]>} */
async function listed(variant, difficulty) {
  lists ??= await rules.puzzles();
  return lists[variant]?.[difficulty] ?? [];
}

/**
 * The first unsolved puzzle after one, going round; if all are solved, simply the next.
 * @type {(variant: string, difficulty: string, after?: string) => Promise<Subject>}
 */
export async function nextPuzzle(variant, difficulty, after = "") {
  const [fens, solved] = [await listed(variant, difficulty), progress.solved()];
  const place = fens.indexOf(after) + 1;
  const others = [...fens.slice(place), ...fens.slice(0, Math.max(0, place - 1))];
  const fen = others.find((each) => !solved[`${variant} ${each}`]) ?? others[0];
  return { kind: "puzzle", variant, fen };
}

/**
 * `shown` gives the session whose position is on the board.
 * @type {(shown: () => Session, begin: (subject: Subject) => Promise<void>) => void}
 */
export function listenToLessonsDialog(shown, begin) {
  const [dialog, form] = [
    find("lessons-dialog", HTMLDialogElement),
    find("lessons-form", HTMLFormElement),
  ];
  const [variant, difficulty] = [field(form, "variant"), field(form, "difficulty")];
  /** @param {() => Promise<unknown>} action */
  const reported = (action) => attempt("lessons-error", action);
  /** @param {() => Promise<Subject>} choose */
  const start = (choose) =>
    reported(() =>
      choose()
        .then(begin)
        .then(() => dialog.close()),
    );

  async function showPuzzles() {
    const solved = progress.solved();
    for (const each of DIFFICULTIES) {
      const fens = await listed(variant.value, each);
      const feats = fens.map((fen) => solved[`${variant.value} ${fen}`]);
      setText(`${each}-solved`, `${feats.filter(Boolean).length} of ${fens.length}`);
      if (each !== difficulty.value) continue;
      const buttons = feats.map((feat, index) => {
        const label = `Puzzle ${index + 1}${feat ? `, ${FEATS[feat]}` : ""}`;
        const properties = { value: fens[index], className: feat ?? "", title: label };
        return make(
          "button",
          { type: "button", ...properties, "aria-label": label },
          `${index + 1}`,
        );
      });
      part("puzzle-list").replaceChildren(...buttons);
    }
  }

  /** @param {string} focused the id of the button that is likeliest to be wanted */
  async function open(focused) {
    const { ruleSet, position } = shown().shown;
    lists ??= await rules.puzzles();
    const names = Object.keys(lists);
    const chosen = names.includes(ruleSet.variant) ? ruleSet.variant : variant.value || names[0];
    part("puzzle-rule-set").replaceChildren(...names.map((name) => make("option", {}, name)));
    variant.value = chosen;
    setText("practice-rule-set", ruleSet.name);
    for (const side of SIDES) setText(`practise-${side}`, ruleSet.sides[side].title);
    field(form, "side").value = position?.side ?? "white";
    await showPuzzles();
    dialog.showModal();
    part(focused).focus();
  }

  /** @returns {Promise<Subject>} */
  async function practice() {
    const { ruleSet, position } = shown().shown;
    const fen = field(form, "from").value === "start" ? ruleSet.start.fen : position?.fen;
    if (!fen) throw new Error("the rules refuse the position shown");
    const side = SIDES.find((each) => each === field(form, "side").value);
    return { kind: "practice", variant: ruleSet.variant, fen, side };
  }

  form.addEventListener("input", () => reported(showPuzzles));
  onChoice("puzzle-list", (fen) =>
    start(async () => ({ kind: "puzzle", variant: variant.value, fen })),
  );
  onPress({
    "open-puzzles": () => reported(() => open("start-puzzle").catch(shown().fail)),
    "open-practice": () => reported(() => open("start-practice").catch(shown().fail)),
    "start-puzzle": () => start(() => nextPuzzle(variant.value, difficulty.value)),
    "start-practice": () => start(practice),
  });
}
