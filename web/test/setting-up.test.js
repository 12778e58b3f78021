// Setting up a position, and the rule sets and their boards.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { open, SERVER_ONLY, serve } from "./harness.js";

/** @import { Tab } from "./tab.js" */

/** A jump from a1 passes b1, which is not midway to e1; and one line bends. */
const CROOKED = `name = "crooked"
base = "forced"
lines = ["a1 b1 e1", "a1 a3 c4", "c4 e3 e1"]
start = "b/1b/wb1 w"
`;

/** @type {(tab: Tab, fen: string) => Promise<unknown>} */
const hasFen = (tab, fen) =>
  tab.page.waitForFunction(
    (wanted) => new FormData(document.forms.namedItem("editor") ?? undefined).get("fen") === wanted,
    fen,
  );

test("a position that is set up is the one shown, and can be played from", async (t) => {
  const tab = await open(t);
  await tab.press("Set up");
  await tab.press("Clear the board");
  await tab.sees("#editor-error", "the board is empty");
  await tab.click("a1");
  await tab.sees("#editor-error", "The game is over here");
  await tab.page.getByLabel("Black men").check();
  await tab.click("b2 e5 e5");
  await hasFen(tab, "5/5/5/1b3/w4 w - 0 1");
  assert.equal((await tab.shared()).fen, "5/5/5/1b3/w4 w - 0 1");
  await tab.newGame({ from: "The position shown" });
  await tab.hears("a1, white man, can capture");
  await tab.click("a1 c3");
  await tab.sees("#headline", "White wins");
});

test("clearing the board clears its marks and counters too", async (t) => {
  const tab = await open(t);
  await tab.load("FEN", "3bb/5/5/5/w4 w e5 100 60");
  await tab.press("Set up");
  await tab.press("Clear the board");
  await tab.click("a1 b1 c1");
  await tab.page.getByLabel("Black men").check();
  await tab.click("e5");
  await hasFen(tab, "4b/5/5/5/www2 w - 0 1");
});

test("a typed FEN outlasts a click, another rule set and a reload", async (t) => {
  const tab = await open(t);
  const editor = tab.page.locator("#editor");
  await tab.press("Set up");
  await editor.getByLabel("FEN").fill("3bb/5/5/5/w4 w e5 7 9");
  await tab.hears("e5, black man, may be huffed");
  await tab.click("b1");
  await editor.getByLabel("Huff marks").check();
  await tab.click("d5");
  const fen = "3bb/5/5/5/ww3 w d5,e5 7 9";
  await hasFen(tab, fen);
  await editor.getByLabel("Rule set").selectOption("codecup");
  await tab.sees("#editor-error", "7 ranks");
  await tab.reload();
  await hasFen(tab, fen);
  await editor.getByLabel("Rule set").selectOption("huffing");
  await tab.hears("d5, black man, may be huffed");
  await editor.getByLabel("FEN").press("Enter");
  await tab.press("Start");
  await tab.sees("#detail", "huff a man ringed in red");
});

test("every built-in rule set is drawn whole, and played", async (t) => {
  const tab = await open(t);
  await tab.press("New game");
  const names = await tab.page.locator("#new-rule-set option").allTextContents();
  await tab.press("Cancel");
  /** @type {Record<string, number>} */
  const points = {};
  for (const rules of names) {
    await tab.newGame({ who: "Two people", rules });
    await tab.sees("#variant", rules);
    await tab.sees(".movable, .place");
    if ((await tab.page.locator(".place").count()) === 0) await tab.page.click(".movable");
    await tab.page.locator(".target").first().click();
    await tab.turns(1);
    points[rules] = await tab.page.locator(".point").count();
  }
  assert.equal(names.length, 16);
  const { huffing, codecup, felli, awithlaknannai, peralikatuma } = points;
  assert.deepEqual([huffing, codecup, felli, awithlaknannai, peralikatuma], [25, 49, 13, 25, 49]);
});

test("a user's rule set is played, kept, and carried by its games", async (t) => {
  const tab = await open(t);
  await tab.press("New game");
  await tab.upload("#new-rule-set-file", "bad.toml", CROOKED.replace("base", "bass"));
  await tab.sees("#new-rule-set-error", /line 2.*bass/is);
  await tab.upload("#new-rule-set-file", "crooked.toml", CROOKED);
  await tab.sees("#new-rule-set-summary", /1 .*3 .*on 6 points/);
  await tab.press("Start");
  await tab.click("a1 e1");
  await tab.hears("b1, empty");
  await tab.turns(2);

  const later = await tab.sibling();
  await later.newGame({ who: "Two people", rules: "crooked" });
  await later.type("a1xe1");
  const stranger = await open(t);
  await stranger.load("PGN", (await later.shared()).pgn);
  await stranger.sees("#variant", "crooked");
  await stranger.sees("#last-turn", "White jumped from a1 to e1, taking b1.");
  await stranger.sees("#depth", "depth");
});

test("gui --variant opens a file's rule set", SERVER_ONLY, async (t) => {
  const file = join((await serve(t)).home, "crooked.toml");
  writeFileSync(file, CROOKED);
  const { url } = await serve(t, ["--variant", file]);
  const tab = await open(t, { url });
  await tab.sees("#variant", "crooked");
  await tab.click("a1 e1");
  await tab.turns(2);
});
