// The game's turns in two columns, broken by their comments and variations.

import { make, onChoice, part, refill } from "../dom.js";
import { account, resultWithCause } from "../text.js";

/** @import { Game } from "../game/game.js" */
/** @import { Session } from "../game/session.js" */
/** @import { Node } from "../game/tree.js" */
/** @import { RuleSet } from "../rules.js" */

/** @type {Record<string, string>} */
const GLYPH_CLASSES = { "?!": "inaccuracy", "?": "mistake", "??": "blunder" };
/** @type {Record<string, string>} The usual signs for what PGN's glyphs say of a position. */
const GLYPH_SIGNS = {
  $10: "=",
  $13: "∞",
  $14: "+=",
  $15: "=+",
  $16: "±",
  $17: "∓",
  $18: "+-",
  $19: "-+",
};

export class TurnList {
  #element = part("turns");
  #session;
  #drawn = "";

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    onChoice("turns", (id) => {
      session.show(session.game.root.subtree().find((node) => node.id === Number(id)));
    });
  }

  show() {
    const { game, node } = this.#session;
    const version = `${game.root.id} ${game.revision}`;
    const isStale = version !== this.#drawn;
    this.#drawn = version;
    if (isStale) refill(this.#element, rows(game));
    part("middle").classList.toggle("has-turns", this.#element.hasChildNodes());

    const current = this.#element.querySelector(`[value="${node.id}"]`);
    const previous = this.#element.querySelector("[aria-current]");
    // The list is one stop for the Tab key; the arrows move within it.
    this.#element.querySelector('[tabindex="0"]')?.setAttribute("tabindex", "-1");
    (current ?? this.#element.querySelector("button"))?.setAttribute("tabindex", "0");
    if (current === previous) return;
    previous?.removeAttribute("aria-current");
    if (!(current instanceof HTMLElement)) return;
    current.setAttribute("aria-current", "step");
    if (previous === document.activeElement) current.focus({ preventScroll: true });
    // scrollIntoView would scroll the page too, and take the board off a phone's screen.
    const box = part("record");
    const below = current.offsetTop - box.scrollTop;
    // The list's heading stays over its first row.
    const row = current.offsetHeight;
    const isInView = below >= row && below + row <= box.clientHeight;
    if (!isInView) box.scrollTop = current.offsetTop - box.clientHeight / 2;
  }
}

/** @param {Game} game */
function rows({ end, ruleSet }) {
  /** @type {HTMLElement[]} */
  const items = [];
  const remark = (/** @type {string | undefined} */ text) =>
    text && items.push(make("li", { className: "comment" }, text));
  const branch = (/** @type {Node} */ first) =>
    items.push(make("li", { className: "variation" }, ...line(ruleSet, first)));
  for (const node of end.path()) {
    const { parent, notes } = node;
    remark(notes.preface);
    if (parent) {
      const { side, moveNumber } = parent.position;
      if (side === "white" || items.at(-1)?.className !== "move") {
        items.push(make("li", { className: "move" }, make("span", {}, `${moveNumber}`)));
      }
      items.at(-1)?.append(turnButton(ruleSet, node, ""));
    }
    remark(notes.comment);
    parent?.children.slice(1).forEach(branch);
  }
  end.children.forEach(branch);
  return items;
}

/**
 * A variation as running text, with those inside it in brackets.
 * @type {(ruleSet: RuleSet, first: Node) => (HTMLElement | string)[]}
 */
function line(ruleSet, first) {
  /** @type {(HTMLElement | string)[]} */
  const words = [];
  // A stack rather than recursion, since a record may nest its variations to any depth.
  /** @type {(string | {node: Node, opens: boolean})[]} */
  const waiting = [{ node: first, opens: true }];
  for (let item = waiting.pop(); item; item = waiting.pop()) {
    if (typeof item === "string") {
      words.push(item);
      continue;
    }
    const { node, opens } = item;
    const { parent, children, notes } = node;
    const { side, moveNumber } = (parent ?? node).position;
    const followsTurn = words.at(-1) instanceof HTMLButtonElement;
    const number = side === "white" ? `${moveNumber}. ` : followsTurn ? "" : `${moveNumber}… `;
    words.push(...aside(notes.preface), turnButton(ruleSet, node, number), ...aside(notes.comment));
    words.push(...aside(notes.verdict && resultWithCause(ruleSet, notes.verdict)));
    if (children[0]) waiting.push({ node: children[0], opens: false });
    const others = opens ? [] : (parent?.children.slice(1) ?? []);
    for (const other of others.reverse()) waiting.push(") ", { node: other, opens: true }, " (");
  }
  return words;
}

/** @param {string | undefined} comment */
const aside = (comment) => (comment ? [make("span", { className: "comment" }, comment)] : []);

/** @type {(ruleSet: RuleSet, node: Node, number: string) => HTMLElement} */
function turnButton(ruleSet, node, number) {
  const marks = [node.mark ?? [], node.otherGlyphs].flat();
  const properties = {
    value: `${node.id}`,
    className: [node.parent?.position.side, ...marks.map((mark) => GLYPH_CLASSES[mark])].join(" "),
    title: account(ruleSet, node),
    tabIndex: -1,
  };
  const suffix = marks
    .map((mark) => (mark.startsWith("$") ? ` ${GLYPH_SIGNS[mark] ?? mark}` : mark))
    .join("");
  return make("button", properties, `${number}${node.turn?.text}${suffix}`);
}
