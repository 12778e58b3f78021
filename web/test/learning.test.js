// Puzzles and practice.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { BINARY, inRepository, open, SERVER_ONLY, serve } from "./harness.js";

/** @import { Tab } from "./tab.js" */

const PUZZLES = readFileSync(inRepository("puzzles/forced.tsv"), "utf8")
  .split("\n")
  .map((line) => line.split("\t"));

/** @type {(tab: Tab, turn: string) => Promise<void>} */
async function play(tab, turn) {
  await tab.sees("#lesson[data-phase=asking] #lesson-status");
  await tab.page.locator(".movable").first().waitFor({ state: "attached" });
  await tab.click(turn.split(/[-x]/).join(" "));
}

test("a puzzle refutes a wrong turn, is solved with a hint, and is remembered", async (t) => {
  const [fen, , right, , solution] = PUZZLES[0];
  const tab = await open(t);
  const home = tab.page.url().split("#")[0];
  // As version 1 stores it.
  const stored = `{"version":1,"solved":{"forced ${PUZZLES[1][0]}":"alone"}}`;
  await tab.page.evaluate((text) => localStorage.setItem("alquerque.puzzles", text), stored);
  await tab.page.goto(`${home}#puzzle=forced+${fen.replaceAll(" ", "+")}`);
  await tab.sees("#lesson-title", "forced, easy puzzle 1");

  await tab.page
    .locator(`.movable:not([value=${right.slice(0, 2)}])`)
    .first()
    .click();
  await tab.sees("#lesson-detail", "Choose a point");
  await tab.page.locator(".target").first().click();
  await tab.sees("#lesson-headline", "Not that one");
  await tab.sees("#lesson-turns li:nth-child(2)");
  await tab.press("Try again");
  await tab.press("Hint");
  await tab.sees("#lesson-detail", `look at ${right.slice(0, 2)}`);
  await tab.keys("h");
  await tab.sees("#lesson-advice", `from ${right.slice(0, 2)} to ${right.slice(3, 5)}`);
  for (const turn of solution.split(" ").filter((_, ply) => ply % 2 === 0)) await play(tab, turn);
  await tab.sees("#lesson-headline", "Solved");

  await tab.press("Next puzzle");
  await tab.sees("#lesson-title", "puzzle 3");
  await tab.reload();
  await tab.press("Solution");
  await tab.sees("#lesson[data-phase=over] #lesson-turns", PUZZLES[2][4].replaceAll(" ", ""));
  await tab.press("Puzzles");
  await tab.sees("#easy-solved", /^2 of/);
  await tab.hears("Puzzle 1, solved with help");
  await tab.press("Close");
  await tab.press("Back to the game");
  await tab.click("c2 c3");
  assert.equal((await tab.turns(2))[0], "c2-c3");
});

test("practice stops at a turn that gives the draw away, and goes on", SERVER_ONLY, async (t) => {
  const { url, env } = await serve(t);
  const build = ["tables", "build", "--variant", "forced", "--men", "2"];
  execFileSync(BINARY, build, { env, stdio: "ignore" });
  const tab = await open(t, { url });
  await tab.press("Puzzles");
  await tab.press("Practise");
  await tab.sees("#lessons-error", "The exact value of that position is not known");
  await tab.press("Close");

  await tab.load("PGN", '[Variant "forced"] [FEN "5/5/2b2/5/w4 w"] *');
  await tab.press("Practice");
  await tab.page.getByLabel("Practise from").selectOption("The position shown");
  await tab.press("Practise");
  await tab.sees("#lesson-headline", "Hold the draw");
  await play(tab, "a1-b2");
  await tab.sees("#lesson-detail", "That loses");
  await tab.sees("#lesson-turns", "a1-b2c3xa1");
  await tab.press("Try again");
  await play(tab, "a1-a2");
  await tab.sees("#lesson[data-phase=asking] #lesson-turns li:nth-child(2)");
  await tab.reload();
  await tab.sees("#lesson[data-phase=asking] #lesson-turns", /^a1-a2c3-/);
});
