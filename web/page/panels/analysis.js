// The evaluation bar, the best lines, the exact values of the endgame tables, and the offer to build
// the tables that are lacking.

import { find, make, onChoice, onPress, part, refill, setShown, setText } from "../dom.js";
import { opponent } from "../game/side.js";
import { balanceInWords, capitalized, instruction, resultInWords, valueInWords } from "../text.js";

/** @import { BestLine, ExactValue } from "../engine.js" */
/** @import { Adviser } from "../engines/adviser.js" */
/** @import { Builder, Offer } from "../engines/builder.js" */
/** @import { Session } from "../game/session.js" */
/** @import { Turn } from "../rules.js" */

/** @typedef {(turn: Turn, ply: number) => string} Describe For a turn so far into a line. */

/** Every button here holds the turns that it plays. @param {Session} session */
export function listenToAnalysis(session) {
  onChoice("analysis", (turns) => {
    session.tryLine(session.node, turns.split(" ")).catch(session.fail);
  });
}

/** @type {(session: Session, adviser: Adviser) => void} */
export function showAnalysis({ state, game: { ruleSet }, node, flipped }, { analysis }) {
  const { lines = [], values = [] } = analysis ?? {};
  const { result, side } = node.position;
  const best = lines.at(0);
  const analysing = state === "analysing";
  setShown({
    analysis: analysing,
    gauge: analysing,
    exact: values.length > 0,
    "cut-short": values.some(({ value }) => /cursed|blessed/.test(value)),
    unsettled: values.some(({ value }) => value.includes("-or-")),
  });
  setText("depth", best ? `depth ${best.depth}` : "");
  const meaning = best ? `${best.score.text} means that ${best.meaning}.` : "";
  const men = best?.isEstimate ? balanceInWords(ruleSet, node.position) : "";
  setText("meaning", result ? "The game is over here." : `${meaning} ${men}`.trim());
  /** @type {Describe} */
  const describe = (turn, ply) => instruction(ruleSet, ply % 2 ? opponent(side) : side, turn);
  refill(
    part("lines"),
    lines.map((line) => lineItem(line, describe)),
  );
  setText("values-title", `Exact values for ${ruleSet.sides[side].phrase}`);
  refill(
    part("values"),
    values.map((value) => valueItem(value, describe)),
  );

  const gauge = part("gauge");
  gauge.classList.toggle("flipped", flipped);
  const decided = result && { white: 1, black: -1, none: 0 }[result.winner ?? "none"];
  const advantage = decided ?? best?.score.advantage;
  if (advantage === undefined) return;
  gauge.style.setProperty("--share", `${Math.round(50 + 50 * advantage)}%`);
  const words = result ? resultInWords(ruleSet, result) : best?.score.text;
  gauge.setAttribute("aria-label", `Evaluation for ${ruleSet.sides.white.phrase}: ${words}`);
}

/** @type {(line: BestLine, describe: Describe) => HTMLElement} */
function lineItem({ score, meaning, turns }, describe) {
  const className = `score ${score.advantage < 0 ? "black" : "white"}`;
  const title = capitalized(meaning);
  const texts = turns.map(({ text }) => text);
  const choices = turns.map((turn, index) => {
    const value = texts.slice(0, index + 1).join(" ");
    const properties = { value, title: capitalized(describe(turn, index)), tabIndex: -1 };
    return make("button", properties, turn.text);
  });
  const label = `${score.text}: ${describe(turns[0], 0)}`;
  const first = make(
    "button",
    { className, title, value: texts[0], "aria-label": label },
    score.text,
  );
  return make("li", {}, first, make("span", {}, ...choices));
}

/** @type {(exact: ExactValue, describe: Describe) => HTMLElement} */
function valueItem({ turn, value }, describe) {
  const properties = { value: turn.text, className: value, title: capitalized(describe(turn, 0)) };
  const word = make("b", {}, valueInWords(value));
  return make("li", {}, make("button", properties, turn.text, " ", word));
}

/** @param {Builder} builder */
export function listenToBuild(builder) {
  onPress({ build: () => (builder.status?.stage ? builder.stop() : builder.build()) });
}

/** @type {(session: Session, builder: Builder) => void} */
export function showBuild({ node }, { status, matters }) {
  const { stage, offer } = status ?? {};
  setShown({ "build-offer": stage || (offer && matters), "build-progress": stage });
  setText("build", stage ? "Stop" : "Build");
  const progress = find("build-progress", HTMLProgressElement);
  if (typeof stage?.fraction === "number") progress.value = stage.fraction;
  else progress.removeAttribute("value");
  const { white, black, inHand } = node.position;
  const men = white.length + black.length + inHand.white + inHand.black;
  setText("build-text", stage?.text ?? (offer ? promise(offer, men) : ""));
}

/** @type {(offer: Offer, menShown: number) => string} */
function promise({ menNow, men, isLarge, solves }, menShown) {
  const cost = `It may take ${isLarge ? "an hour or more, and gigabytes" : "some minutes"}.`;
  if (menShown > menNow && menShown <= men) {
    return `Build would settle this position: win, draw or loss for every turn. ${cost}`;
  }
  const tables = men > menNow ? [`every position with up to ${men} men`] : [];
  const settled = [...(solves ? ["the first position"] : []), ...tables].join(", and ");
  return `Build would settle ${settled}. ${cost}`;
}
