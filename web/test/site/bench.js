// The searches of `alquerque-engine bench`, for the module to repeat.

import { readFileSync } from "node:fs";
import { loadEngine } from "../../engine/index.js";

/** Searches the positions that the binary's source lists, and returns the sum of the nodes. */
export async function bench() {
  const source = readFileSync(new URL("../../../src/cli/bench.rs", import.meta.url), "utf8");
  let [nodes, total] = [0, 0];
  const engine = await loadEngine((line) => {
    nodes = Number(/ nodes (\d+)/.exec(line)?.[1] ?? nodes);
  });
  for (const [, variant, depth, fens] of source.matchAll(
    /Variant::(\w+),\s+(\d+),\s+\[([^\]]+)\]/g,
  )) {
    engine.send(`setoption name Variant value ${variant.toLowerCase()}`);
    for (const [, fen] of fens.matchAll(/"(.+)"/g)) {
      engine.send(`uginewgame\nposition fen ${fen}\ngo depth ${depth}`);
      total += nodes;
    }
  }
  return total;
}
