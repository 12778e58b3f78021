// Measures the built site: its size, its speed beside the binary, and what exact values cost.
//
//     ALQUERQUE_ENGINE=$PWD/target/release/alquerque-engine TABLES=$PWD/tables npm --prefix web run measure

import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { loadEngine } from "../../engine/index.js";
import { BINARY, inRepository, open } from "../harness.js";
import { serveSite } from "./file-server.js";
import { exactValues } from "./sockets.js";

const DELAY_MS = 50;
const POSITIONS = 21;

/** @param {{bytes: number}[]} log */
const kilobytes = (log) => Math.round(log.reduce((sum, { bytes }) => sum + bytes, 0) / 1000);
/** @param {number[]} numbers */
const median = (numbers) => Math.round(numbers.toSorted((a, b) => a - b)[numbers.length >> 1]);

test("size", async (t) => {
  const { url, log, stop } = await serveSite();
  t.after(stop);
  const { page } = await open(t, { url });
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  t.diagnostic(`${kilobytes(log)} kB gzipped, with the copy for use offline`);
});

/** Searches the positions that the source of `bench` lists, and returns the sum of the nodes. */
async function bench() {
  const source = readFileSync(inRepository("src/cli/bench.rs"), "utf8");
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

// Processor time, which other work on the machine disturbs least.
test("speed", async (t) => {
  const before = process.cpuUsage();
  const nodes = await bench();
  const seconds = process.cpuUsage(before).user / 1e6;
  const native = spawnSync("bash", ["-c", 'TIMEFORMAT=%U; time "$0" bench', BINARY], {
    encoding: "utf8",
  });
  t.diagnostic(`the module: ${nodes} nodes in ${seconds.toFixed(1)} s`);
  t.diagnostic(
    `the binary: ${/^\d+ nodes/m.exec(native.stdout)} in ${Number(native.stderr).toFixed(1)} s`,
  );
});

/** Seeded placements of some men, such as "wwb", on the 5x5 board. @param {string} men */
function* placements(men) {
  for (let seed = 1; ; ) {
    const points = Array(25).fill("1");
    for (let placed = 0; placed < men.length; ) {
      seed = (seed * 48271) % 2147483647;
      if (points[seed % 25] === "1") points[seed % 25] = men[placed++];
    }
    const ranks = points.join("").match(/.{5}/g)?.join("/") ?? "";
    yield ranks.replace(/1+/g, (run) => String(run.length));
  }
}

const tables = process.env.TABLES;
test("exact values", { skip: !tables && "name a folder in TABLES" }, async (t) => {
  for (const variant of ["forced", "huffing", "bagh-chal"]) {
    const layers = readdirSync(tables ?? "").map((name) =>
      name.match(`^${variant}-(\\d+).values$`),
    );
    const men = Math.max(...layers.map((layer) => Number(layer?.[1] ?? 0)));
    if (men < 2) continue;
    const [onBoard, inHand] =
      variant === "bagh-chal"
        ? ["bbbbwwwwwwww", `[${men - 12}w]`]
        : ["wb".repeat(men).slice(0, men), ""];
    const { url, log, stop } = await serveSite({ tables, delay: DELAY_MS });
    t.after(stop);
    const { page } = await open(t, { url });
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    const [times, sizes] = /** @type {number[][]} */ ([[], []]);
    for (const board of placements(onBoard)) {
      const fen = `${board}${inHand} w`;
      log.length = 0;
      const { values, time } = await exactValues(page, variant, fen);
      if (values.length === 0) throw new Error(`no values came for ${fen}`);
      sizes.push(kilobytes(log));
      if (times.push(time) === POSITIONS) break;
    }
    const first = `the first, with the headers, ${Math.round(times[0])} ms and ${sizes[0]} kB`;
    t.diagnostic(
      `${variant}, ${men} men: ${median(times)} ms and ${median(sizes)} kB at the median; ${first}`,
    );
  }
});
