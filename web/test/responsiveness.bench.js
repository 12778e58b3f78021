// Prints how soon the page is usable, and how soon a click shows while the engine thinks.

import { test } from "node:test";
import { open, serve } from "./harness.js";

/** @param {number[]} times */
function summary(times) {
  const sorted = times.toSorted((a, b) => a - b).map(Math.round);
  return `median ${sorted[sorted.length >> 1]} ms, worst ${sorted.at(-1)} ms, of ${times.length}`;
}

test("from the command to a board that takes a click, in an open browser", async (t) => {
  const { page } = await open(t);
  const times = [];
  for (let run = 0; run < 9; run++) {
    const began = performance.now();
    await page.goto((await serve(t)).url);
    await page.waitForFunction(() => document.querySelector(".movable"));
    times.push(performance.now() - began);
  }
  t.diagnostic(summary(times));
});

test("from a click to the frame that shows it, during analysis", async (t) => {
  const tab = await open(t, { reducedMotion: "no-preference" });
  await tab.page.getByLabel("Analysis").check();
  await tab.sees("#depth", "depth");
  /** @type {number[]} */
  const times = [];
  await tab.page.exposeFunction("record", (/** @type {number} */ time) => times.push(time));
  await tab.page.evaluate(() => {
    const { record } = /** @type {any} */ (window);
    const points = () => [...document.querySelectorAll(".point")].map((p) => p.ariaLabel).join();
    const watch = (/** @type {PointerEvent} */ { timeStamp }) => {
      const before = points();
      const poll = () => {
        if (points() === before) requestAnimationFrame(poll);
        else setTimeout(() => record(performance.now() - timeStamp));
      };
      requestAnimationFrame(poll);
    };
    document.getElementById("board")?.addEventListener("pointerdown", watch);
  });
  for (let round = 0; round < 5; round++) {
    for (const point of "c2 c3 c4 c2 c1 c3".split(" ")) {
      await tab.click(point);
      await tab.page.waitForTimeout(300);
    }
    await tab.press("First position");
  }
  t.diagnostic(summary(times));
});
