// The graph of a game's score, with its mistakes marked.

import { find, part, setText, shape } from "./dom.js";
import { readFen, SIDES } from "./notation.js";
import { capitalized } from "./text.js";

/** @import { Adviser } from "./adviser.js" */
/** @import { Session } from "./session.js" */

const [WIDTH, HEIGHT, PADDING] = [360, 84, 6];
const graph = find("graph", SVGElement);

/** @param {Session} session */
export function listenToGraph(session) {
  graph.addEventListener("click", ({ clientX }) => {
    const { left, width } = graph.getBoundingClientRect();
    session.showInGame(Math.round(((clientX - left) / width) * session.game.line.turns.length));
  });
}

/** @type {(session: Session, adviser: Adviser) => void} */
export function showReview(session, { reviewing, reviewed }) {
  const { game, ply, variation, mode, result } = session;
  const { line } = game;
  const notes = game.notes.filter((note) => note !== null);
  const wanted = (mode === "analysing" || result) && line.turns.length > 0;
  part("review-offer").hidden = Boolean(!wanted || reviewing || reviewed);
  part("review").hidden = !(reviewing || reviewed);
  if (part("review").hidden) return;

  const x = (/** @type {number} */ at) => (at / line.turns.length) * WIDTH;
  const y = (/** @type {number} */ advantage) => HEIGHT / 2 - advantage * (HEIGHT / 2 - PADDING);
  const curve = notes.map((note) => `${x(note.ply)},${y(note.score.advantage)}`);
  const floor = [notes.at(-1), notes[0]].map((note) => `${x(note?.ply ?? 0)},${HEIGHT}`);
  const marks = notes.flatMap(({ fault, ply: before }) => {
    const after = game.notes[before + 1];
    if (!fault || !after) return [];
    const place = { cx: x(after.ply), cy: y(after.score.advantage) };
    const title = shape("title", {}, line.turns[before] + fault.mark);
    return shape("circle", { ...place, r: 4, class: fault.name }, title);
  });
  graph.replaceChildren(
    shape("polygon", { points: [...curve, ...floor].join(" ") }),
    shape("path", { d: `M0,${HEIGHT / 2}H${WIDTH}`, class: "level" }),
    shape("path", {
      d: `M${x(Math.min(ply, variation?.branch ?? ply))},0V${HEIGHT}`,
      class: "now",
    }),
    ...marks,
  );
  const progress = `Reviewing… ${notes.length} of ${line.fens.length}`;
  setText(part("verdict"), reviewing ? progress : caption(session));
}

/**
 * What was wrong with the turn shown, or else how often each side erred.
 * @param {Session} session
 */
function caption({ game: { line, notes }, ply, variation }) {
  const fault = variation ? null : notes[ply - 1]?.fault;
  if (fault)
    return `${capitalized(fault.name)}: ${line.turns[ply - 1]}. Better was ${fault.better}.`;
  const counts = SIDES.map((side) => {
    const own = notes.filter((note) => note?.fault && readFen(line.fens[note.ply]).side === side);
    return `${capitalized(side)} ${own.length}`;
  });
  return `Errors: ${counts.join(", ")}`;
}
