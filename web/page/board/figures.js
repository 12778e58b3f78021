// The figures on the men of a hunt. Each is drawn as its right half, in a square from -50 to 50,
// and mirrored.

/** @import { Side } from "../game/side.js" */
/** @import { RuleSet } from "../rules.js" */

/** @typedef {[fill: string, outline: number, half: string]} Layer A dot is a line of no length. */

const INK = "#24160c";
const CREAM = "#fff8ea";
const PINK = "#e9a198";

/** @type {Layer[]} */
const CAT_FACE = [
  [CREAM, 0, "M0,7 C8,6 16,12 17,21 C17,30 9,36 0,36"],
  ["#f4f0a0", 2.2, "M7,-3 C10,-11 17,-11 23,-8 C21,-1 13,1 7,-3"],
  ["none", 6, "M15,-6 L15,-4.5"],
  ["#8c3326", 1.5, "M0,9 L8,9 L0,18"],
  ["none", 2.2, "M0,18 L0,21 C3,27 10,27 14,22"],
];

/** @type {Record<string, Layer[]>} */
const FIGURES = {
  tiger: [
    ["#f28c1e", 2, "M14,-28 C14,-45 39,-45 37,-27 C36,-22 33,-18 29,-16"],
    [INK, 0, "M22,-28 C23,-37 33,-36 30,-24"],
    [CREAM, 2, "M0,0 L34,-6 L44,5 L37,8 L41,18 L32,19 L31,28 C22,33 12,39 0,39"],
    ["#f28c1e", 0, "M0,-33 C19,-33 33,-23 35,-5 C33,10 24,17 14,20 L0,20"],
    [INK, 0, "M0,-29 L15,-26 L0,-23 M0,-19 L10,-17 L0,-14"],
    [INK, 0, "M30,-21 L18,-16 L33,-15 M35,-3 L21,4 L35,3 M36,11 L21,14 L33,16"],
    ...CAT_FACE,
  ],
  jaguar: [
    ["#e9ad3c", 2.4, "M14,-27 C14,-43 38,-43 36,-26 C35,-21 32,-17 29,-15"],
    [INK, 0, "M22,-27 C23,-35 32,-34 29,-23"],
    ["#e9ad3c", 2.4, "M0,-32 C20,-32 35,-21 35,0 C35,22 16,38 0,38"],
    ["none", 4.5, "M0,-25 L0,-25 M10,-24 L11,-24 M5,-15 L5,-15 M21,-19 L22,-18 M29,-3 L29,-1"],
    ["none", 4.5, "M21,6 L22,6 M28,11 L27,12 M22,19 L22,19"],
    ...CAT_FACE,
  ],
  goat: [
    ["#a9763f", 2.4, "M3,-21 C5,-42 23,-50 38,-35 C25,-38 18,-31 15,-17"],
    ["#e8d5b5", 2.4, "M14,-14 C25,-20 38,-13 44,-1 C33,2 22,-2 15,-6"],
    ["#c9b08a", 2.4, "M0,25 L8,25 C8,36 4,42 0,47"],
    ["#fff", 2.4, "M0,-25 C13,-25 20,-17 19,-4 C18,8 13,14 12,22 C11,29 6,32 0,32"],
    ["none", 5.5, "M9.5,-6 L11,-6.5"],
    ["none", 2.4, "M5,17 L0,22 L0,26 L4,27"],
  ],
  hare: [
    ["#d3b48c", 2, "M3,-5 C0,-24 6,-46 17,-46 C27,-42 23,-18 15,-2"],
    [PINK, 0, "M9,-10 C7,-22 10,-37 16,-39 C20,-34 17,-20 12,-9"],
    ["#d3b48c", 2, "M0,-9 C15,-9 24,5 26,20 C27,34 13,42 0,42"],
    [CREAM, 0, "M0,20 C8,19 14,25 13,32 C12,38 6,41 0,41"],
    ["none", 7, "M12,10 L12,12"],
    ["#b5574d", 1.5, "M0,22 L5,22 L0,28"],
    ["none", 2, "M0,28 C1,34 6,34 8,32 M14,26 L25,23 M14,30 L24,31"],
  ],
  dog: [
    ["#dcae74", 2, "M0,-32 C15,-32 24,-24 25,-9 C26,6 21,14 17,24 C14,33 6,36 0,36"],
    [CREAM, 0, "M0,-31 L3,-31 C3,-10 6,0 13,10 C19,22 12,35 0,35"],
    ["#9a5d2b", 2, "M15,-30 C30,-35 43,-19 44,3 C44,16 32,18 29,7 C26,-4 24,-17 15,-30"],
    ["none", 7, "M13,-8 L13,-7"],
    ["#e0675f", 1.5, "M0,24 L6,26 C7,37 4,41 0,41"],
    [INK, 1.5, "M0,8 C10,8 9,15 0,19"],
    ["none", 2.2, "M0,18 L0,22 C3,28 10,27 13,22"],
  ],
  hunter: [
    ["#f0c49a", 2.4, "M0,-14 L22,-14 C25,8 20,30 0,32"],
    ["#7a4a24", 2.4, "M0,14 C8,10 14,16 22,4 C25,26 12,42 0,44"],
    ["none", 5, "M10,-1 L10,0"],
    ["none", 2.4, "M0,8 L3,7 M0,23 L6,21"],
    ["#3f7d46", 2.4, "M0,-43 C12,-44 19,-34 22,-16 L0,-16"],
    ["#b3261e", 0, "M0,-26 L19,-26 L21,-17 L0,-17"],
    ["#3f7d46", 2.4, "M0,-19 C20,-19 32,-18 42,-21 C38,-10 20,-9 0,-9"],
  ],
  paw: [
    ["#e0822a", 2, "M0,-3 C12,-3 14,8 22,15 C32,26 20,37 8,33 C5,32 3,31 0,31"],
    ["#e0822a", 2, "M12,-36 C24,-36 24,-10 12,-10 C1,-10 1,-36 12,-36"],
    ["#e0822a", 2, "M33,-18 C44,-14 36,9 26,5 C18,1 24,-21 33,-18"],
  ],
};

/** The figure for each word that a side may be called by. */
const CREATURES = new Map([
  ...["tiger", "jaguar", "goat", "hare", "dog", "hunter"].map(
    (word) => /** @type {const} */ ([word, word]),
  ),
  ["leopard", "jaguar"],
  ["rabbit", "hare"],
  ["hound", "dog"],
]);

/**
 * What one of a side's men is, such as "goat", if there is a figure of that.
 * @type {(ruleSet: RuleSet, side: Side) => string | undefined}
 */
export function creatureOf({ sides }, side) {
  const word = sides[side].name?.toLowerCase().replace(/s$/, "") ?? "";
  return CREATURES.has(word) ? word : undefined;
}

/**
 * The attributes of the paths that draw a side's figure. Any other beast that hunts has a paw.
 * @type {(ruleSet: RuleSet, side: Side) => Record<string, string | number>[]}
 */
export function figureOf(ruleSet, side) {
  const { white, black } = ruleSet.sides;
  const hunts = white.captures !== black.captures && ruleSet.sides[side].captures;
  const name = CREATURES.get(creatureOf(ruleSet, side) ?? "") ?? (hunts ? "paw" : "");
  return (FIGURES[name] ?? []).map(([fill, outline, half]) => {
    const mirrored = half.replace(/([\d.]+),/g, "-$1,");
    return { d: `${half} ${mirrored}`, fill, stroke: INK, "stroke-width": outline };
  });
}
