// Says what is going on and what to do next, and offers the buttons that apply.

import { button, find, part, setText } from "./dom.js";
import { readFen } from "./notation.js";
import { capitalized } from "./text.js";

/** @import { Entry } from "./entry.js" */
/** @import { Session } from "./session.js" */

/** @type {(session: Session, entry: Entry) => void} */
export function showStatus(session, entry) {
  const { mode, result, mover, people, notice, atEnd, takesTurn, ply, line } = session;
  const [headline, detail] = describe(session, entry);
  setText(part("headline"), headline);
  setText(part("detail"), notice.text || detail);
  part("detail").classList.toggle("error", notice.error);
  part("status").classList.toggle("over", Boolean(result) && atEnd && !session.variation);

  const next = entry.progress?.next;
  const midTurn = entry.begun && Boolean(next?.points.length);
  const analysing = mode === "analysing";
  const offered = {
    "stop-chain": midTurn && next?.complete,
    "cancel-turn": midTurn,
    pause: mover && atEnd && people.length === 0,
    resume: !result && (mode === "paused" || (mode === "playing" && !atEnd)),
    "play-again": result && !analysing,
  };
  for (const [id, shown] of Object.entries(offered)) button(id).hidden = !shown;
  const enabled = {
    "take-back": session.takeBackPly >= 0,
    hint: takesTurn && !analysing,
    resign: mover && people.length > 0,
    first: ply > 0,
    previous: ply > 0,
    next: !atEnd,
    last: !atEnd,
  };
  for (const [id, usable] of Object.entries(enabled)) button(id).disabled = !usable;
  find("analyse", HTMLInputElement).checked = analysing;
  setText(part("variant"), line.variant);
}

/** @type {(session: Session, entry: Entry) => string[]} */
function describe(session, entry) {
  const { mode, atEnd, variation, people, takesTurn } = session;
  const toMove = `${capitalized(readFen(session.fen).side)} to move`;
  const result = variation ? variation.line.result : session.result;
  if (result && atEnd && !entry.selected) {
    const [headline, cause] = result.reason.split(/: (.*)/);
    return [headline, `${capitalized(cause ?? "")}.`];
  }
  if (mode === "analysing") return [toMove, guidance(entry, "Try turns for either side.")];
  if (!atEnd) return [toMove, "This is an earlier position."];
  if (mode === "paused") return ["Paused", `${toMove}.`];
  const story = session.takeBackPly < 0 ? session.game.story : undefined;
  if (!takesTurn) return [toMove, story ?? "The engine is thinking…"];
  const headline = people.length === 1 ? "Your turn" : toMove;
  return [headline, guidance(entry, story ?? "Click or drag a man with a green dot.")];
}

/** @type {(entry: Entry, atFirst: string) => string} */
function guidance({ progress }, atFirst) {
  if (!progress) return atFirst;
  const { route, next } = progress;
  if (route.path.length > 1 && next.points.length > 0) {
    return next.complete
      ? "Jump again, or stop here and risk a huff."
      : "Jump again: the chain must go on.";
  }
  if (route.path.length > 0) return "Choose a green point.";
  if (route.huff) return `You have huffed ${route.huff}. Now make your move.`;
  if (next.huffs.length === 0) return atFirst;
  const verb = next.points.length > 0 ? "may" : "must";
  return `A capture was passed up. You ${verb} huff first: click a man ringed in red.`;
}
