// Says what has just happened, what is going on, and what to do next.

import { part, setShown, setText } from "../dom.js";
import { account, capitalized, instruction, resultInWords, sentence, theOrAMan } from "../text.js";
import { WHEN_LOST } from "../transport.js";

/** @import { Adviser } from "../engines/adviser.js" */
/** @import { Entry } from "../game/entry.js" */
/** @import { Session } from "../game/session.js" */
/** @import { Result, RuleSet } from "../rules.js" */

/** @type {Record<RuleSet["capturing"], (man: string) => string>} */
const CAPTURE_WORDS = {
  optional: (man) => `${capitalized(man)} dotted orange can capture.`,
  huffed: (man) => `A capture is due: jump with ${man} dotted orange, or risk a huff.`,
  compulsory: (man) => `A capture is due: ${man} dotted orange must jump.`,
};

/** @type {(session: Session, entry: Entry, adviser: Adviser) => void} */
export function showStatus(session, entry, { hint, seeksHint }) {
  const { notice, node, game } = session;
  const result = resultShown(session, entry);
  const [headline, detail] = describe(session, entry);
  setText("headline", headline);
  setText("last-turn", entry.begun ? "" : account(game.ruleSet, node));
  setText("detail", detail);
  part("status").classList.toggle("over", Boolean(result));

  const rest = hint && entry.restOf(hint);
  const advice = rest ? `Hint: ${instruction(game.ruleSet, node.position.side, rest)}.` : "";
  setText("advice-text", seeksHint ? "Looking for a good turn…" : advice);
  setText("notice-text", notice?.text ?? "");
  part("notice-text").classList.toggle("error", notice?.kind === "error");
  setShown({ "undo-notice": notice?.kind === "undoable" });
}

/**
 * Outside analysis, the game's result stands whichever position is shown.
 * @type {(session: Session, entry: Entry) => Result | null}
 */
function resultShown({ state, game, node, atEnd }, { selected }) {
  if (state !== "analysing") return game.result;
  if (selected) return null;
  return atEnd ? game.result : node.position.result;
}

/** @type {(session: Session, entry: Entry) => [headline: string, detail: string]} */
function describe(session, entry) {
  const { state, game, node, atEnd, takesTurn, connected } = session;
  if (!connected) return ["No connection", sentence(WHEN_LOST)];
  const toMove = `${game.ruleSet.sides[node.position.side].title} to move`;
  const elsewhere = game.wasPlayed(node) ? "This is an earlier position." : "This is a variation.";
  const result = resultShown(session, entry);
  if (result) {
    const playsOn = node.children.length > 0 && !atEnd ? "The record plays on." : "";
    const aside = state === "analysing" || atEnd ? playsOn : elsewhere;
    return [
      resultInWords(game.ruleSet, result),
      `${result.cause && sentence(result.cause)} ${aside}`.trim(),
    ];
  }
  if (state === "analysing")
    return [toMove, guidance(session, entry, "Try turns for either side.")];
  if (state === "paused") return ["Paused", atEnd ? `${toMove}.` : elsewhere];
  if (!atEnd) return [toMove, `${elsewhere} The game goes on.`];
  const story = game.takeBackNode ? "" : game.story;
  if (!takesTurn) return [toMove, story || "The engine is thinking…"];
  const headline = game.people.length === 1 ? "Your turn" : toMove;
  const usual = `Click or drag ${theOrAMan(game.ruleSet, node.position)} with a dot.`;
  return [headline, `${story} ${guidance(session, entry, usual)}`];
}

/** @type {(session: Session, entry: Entry, otherwise: string) => string} */
export function guidance({ game, node }, { progress }, otherwise) {
  if (!progress) return otherwise;
  const { move, next } = progress;
  const { capturing } = game.ruleSet;
  const man = theOrAMan(game.ruleSet, node.position);
  if (next.isPlacing) return `Click an empty point to place ${man}.`;
  if (move.path.length > 1) {
    if (next.points.length === 0) return "";
    if (!next.complete) return "Jump again: the chain must go on.";
    return `Jump again, or stop here${capturing === "huffed" ? " and risk a huff" : ""}.`;
  }
  if (move.path.length === 1) {
    return `Choose a point with a dot${next.captures[0] ? ": orange is a jump" : ""}.`;
  }
  const capture = next.captures.length > 0 ? CAPTURE_WORDS[capturing](man) : "";
  if (move.huff) return `You have huffed ${move.huff}. ${capture || "Now make your move."}`;
  if (next.huffs.length === 0) return capture || otherwise;
  const verb = next.points.length > 0 ? "may" : "must";
  return `You ${verb} first huff a man ringed in red: it passed up a capture. ${capture}`.trim();
}
