/** @typedef {"white" | "black"} Side */

/** @type {Side[]} */
export const SIDES = ["white", "black"];

/** @type {(side: Side) => Side} */
export const opponent = (side) => (side === "white" ? "black" : "white");
