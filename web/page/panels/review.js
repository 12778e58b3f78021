// The graph of a game's score, with its errors marked.

import { find, onPress, part, refill, setShown, setText, setUsable, shape } from "../dom.js";
import { SIDES } from "../game/side.js";
import { capitalized } from "../text.js";

/** @import { Reviewer } from "../engines/reviewer.js" */
/** @import { Game } from "../game/game.js" */
/** @import { Session } from "../game/session.js" */
/** @import { Node } from "../game/tree.js" */

const [WIDTH, HEIGHT, PADDING] = [360, 72, 6];
const graph = find("graph", SVGElement);

/** @type {(session: Session, reviewer: Reviewer) => void} */
export function listenToReview(session, reviewer) {
  graph.addEventListener("click", ({ clientX }) => {
    const { left, width } = graph.getBoundingClientRect();
    const played = session.game.end.path();
    session.show(played[Math.round(((clientX - left) / width) * (played.length - 1))]);
  });
  onPress({
    "start-review": () => reviewer.review(),
    better() {
      const { parent, notes } = session.node;
      if (!parent || !notes.fault) return;
      session.enter("analysing");
      session.tryLine(parent, notes.fault.better, 1).catch(session.fail);
    },
  });
}

/** @type {(session: Session, reviewer: Reviewer) => void} */
export function showReview({ game, node, state }, { progress, isDone }) {
  const played = game.end.path();
  const fault = progress ? undefined : node.notes.fault;
  const wanted = (state === "analysing" || game.result) && played.length > 1;
  setShown({ review: wanted, "graph-frame": progress || isDone, better: fault });
  if (!wanted) return;
  setUsable({ "start-review": !progress });
  setText("start-review", isDone ? "Review again" : "Review the game");
  setText("better", fault?.better[0] ?? "");
  if (progress) setText("verdict", `Reviewing… ${progress.done} of ${progress.total}`);
  else if (fault) setText("verdict", `${capitalized(fault.name)}: ${node.turn?.text}. Better was`);
  else setText("verdict", isDone ? tally(game) : "");
  const fork = node.path().findLastIndex((before, ply) => before === played[ply]);
  if (!part("graph-frame").hidden) refill(graph, plot(played, fork));
}

/** @type {(played: Node[], plyShown: number) => SVGElement[]} */
function plot(played, plyShown) {
  const x = (/** @type {number} */ ply) => (ply / (played.length - 1)) * WIDTH;
  const scored = played.flatMap(({ notes: { score, fault }, turn }, ply) => {
    if (!score) return [];
    return { cx: x(ply), cy: HEIGHT / 2 - score.advantage * (HEIGHT / 2 - PADDING), fault, turn };
  });
  const curve = scored.map(({ cx, cy }) => `${cx},${cy}`);
  const floor = [scored.at(-1), scored[0]].map((point) => `${point?.cx ?? 0},${HEIGHT}`);
  const marks = scored.flatMap(({ cx, cy, fault, turn }) => {
    if (!fault) return [];
    const title = shape("title", {}, `${turn?.text}${fault.mark}`);
    return shape("circle", { cx, cy, r: 4, class: fault.name }, title);
  });
  return [
    shape("polygon", { points: [...curve, ...floor].join(" ") }),
    shape("path", { d: `M0,${HEIGHT / 2}H${WIDTH}`, class: "level" }),
    shape("path", { d: `M${x(plyShown)},0V${HEIGHT}`, class: "now" }),
    ...marks,
  ];
}

/** How often each side erred. @param {Game} game */
function tally({ end, ruleSet }) {
  const played = end.path();
  const counts = SIDES.map((side) => {
    const own = played.filter(({ notes, parent }) => notes.fault && parent?.position.side === side);
    return `${ruleSet.sides[side].title} ${own.length}`;
  });
  return `Errors: ${counts.join(", ")}`;
}
