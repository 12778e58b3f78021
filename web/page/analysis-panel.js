// The evaluation bar, the best lines, and the exact values of the endgame tables.

import { make, part, refill, setText } from "./dom.js";

/** @import { Adviser } from "./adviser.js" */
/** @import { BestLine, ExactValue } from "./engine.js" */
/** @import { Session } from "./session.js" */

const VALUE_ORDER = ["win", "draw", "loss"];

/** @type {(session: Session, adviser: Adviser) => void} */
export function showAnalysis(session, { analysis }) {
  const { mode, line, atEnd, flipped } = session;
  const { lines = [], values = [] } = analysis ?? {};
  part("analysis").hidden = part("gauge").hidden = mode !== "analysing";
  setText(part("depth"), lines[0] ? `depth ${lines[0].depth}` : "");
  refill(part("lines"), lines.map(lineItem));
  const rank = (/** @type {ExactValue} */ { value }) => VALUE_ORDER.indexOf(value);
  refill(part("values"), values.toSorted((a, b) => rank(a) - rank(b)).map(valueItem));
  part("exact").hidden = values.length === 0;

  const gauge = part("gauge");
  gauge.classList.toggle("flipped", flipped);
  const result = atEnd ? line.result : null;
  const decided = result && { white: 1, black: -1, none: 0 }[result.winner ?? "none"];
  const advantage = decided ?? lines[0]?.score.advantage;
  if (advantage === undefined) return;
  const share = Math.round(50 + 50 * advantage);
  gauge.style.setProperty("--share", `${share}%`);
  gauge.ariaLabel = `Evaluation for White: ${result?.reason ?? lines[0].score.text}`;
}

/** @param {BestLine} line */
function lineItem({ score, turns }) {
  const leader = score.advantage < 0 ? "black" : "white";
  const choice = make(
    "button",
    { value: turns[0] },
    make("b", { className: `score ${leader}` }, score.text),
    make("span", {}, turns.join(" ")),
  );
  return make("li", {}, choice);
}

/** @param {ExactValue} exact */
function valueItem({ turn, value }) {
  const choice = make("button", { value: turn, className: value }, turn, " ", make("b", {}, value));
  return make("li", {}, choice);
}
