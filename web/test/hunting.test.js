// Hunts, men in hand, and boards with a layout of their own.

import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "./harness.js";

/** @import { Tab } from "./tab.js" */

const PEOPLE = { who: "Two people" };
const WOLF = `name = "wolf"
base = "optional"
start = "5/5/5/5/5[3w1b] w"
white = { name = "<i>geese", captures = false, fewest = 2 }
black = { name = "wolf" }
`;

/** @type {(tab: Tab, point: string) => Promise<[x: number, y: number]>} */
async function centreOf(tab, point) {
  const { x, y, width, height } = (await tab.point(point).boundingBox()) ?? assert.fail();
  return [x + width / 2, y + height / 2];
}

/** @type {(tab: Tab, selector: string) => Promise<number>} */
const count = (tab, selector) => tab.page.locator(selector).count();

test("goats are placed by a tap or a key, counted in hand and when taken, and kept", async (t) => {
  const tab = await open(t, { hasTouch: true });
  await tab.newGame({ ...PEOPLE, rules: "bagh-chal" });
  await tab.sees("#status", /Goats to move.*Click an empty point to place a goat/s);
  await tab.sees("#primer", /as goats by leaving the tigers no move.*as tigers by taking 5/s);
  await tab.hears("b1, empty, place here");
  await tab.point("b1").tap();
  await tab.sees("#last-turn", "A goat was placed on b1.");
  await tab.hears("a1, tiger, can capture");
  await tab.click("a1 c1");
  await tab.sees("#last-turn", "A tiger jumped from a1 to c1, taking b1.");
  await tab.hears("c3, empty, place here");
  await tab.point("c3").press("Enter");
  await tab.hears("c3, goat");
  await tab.sees("#near-seat", /19 goats.*18 in hand/);
  await tab.sees("#far-tray", "1 of 5 taken");
  assert.deepEqual(
    [await count(tab, "#near-tray svg"), await count(tab, "#far-tray svg")],
    [18, 1],
  );
  const [goat, tiger] = ["white", "black"].map((side) => `.man[data-side=${side}] svg`);
  assert.notEqual(await tab.page.innerHTML(goat), await tab.page.innerHTML(tiger));

  await tab.press("Resign");
  await tab.press("Yes, resign");
  await tab.sees("#status", /Goats won.*The tigers resigned/s);
  await tab.press("First position");
  await tab.sees("#verdict", /Errors: Goats \d, Tigers \d/);
  await tab.press("Last position");
  const { fen, pgn } = await tab.shared();
  assert.equal(fen, "b3b/5/2w2/5/2b1b[18w] b - 0 2");
  await tab.newGame({ ...PEOPLE, rules: "felli" });
  await tab.press("Open");
  await tab.press(/Goats – Tigers.*bagh-chal, 3 turns, Goats won/);
  await tab.sees("#status", /Goats won.*\. The tigers resigned/s);
  assert.equal((await tab.shared()).pgn, pgn);
});

test("a board is chosen by its picture and a side by its name", async (t) => {
  const tab = await open(t);
  await tab.press("New game");
  assert.equal(await count(tab, ".tile svg"), await count(tab, "#new-rule-set option"));
  await tab.page.locator(".tile", { hasText: "aadu-puli-attam" }).click();
  await tab.page.getByRole("radio", { name: "Tigers" }).check();
  await tab.press("Start");
  assert.match((await tab.turns(1))[0], /^[a-f]\d$/);
  await tab.sees("#near-seat", /You\s*3 tigers/);
  await tab.analyse();
  await tab.sees("#meaning", "means that");
  assert.doesNotMatch(`${await tab.page.textContent("#meaning")}`, /White|Black| m[ae]n\b/);
});

test("a position with men in hand is set up, linked to, and won", async (t) => {
  const tab = await open(t);
  await tab.press("Set up");
  await tab.lacks("#hands");
  const editor = tab.page.locator("#editor");
  await editor.getByLabel("Rule set").selectOption("bagh-chal");
  await editor.getByLabel("Goats in hand").fill("15");
  await tab.sees("#editor-error", "Tigers won: fewer than 16 goats left");
  await tab.click("b1");
  await tab.sees("#far-tray", "4 of 5 taken");
  await editor.getByRole("group", { name: "To move" }).getByLabel("Tigers").check();
  await tab.press("Analyse");
  await tab.sees("#meaning", "#-1 means that the tigers can win within 1 move.");
  await tab.press("Share");
  await tab.press("Link to the position");
  await tab.page.waitForURL(/#variant=bagh-chal/);
  const other = await tab.sibling();
  await other.sees("#near-tray", "15 in hand");
  await other.click("a1 c1");
  await other.sees("#status", /Tigers won.*Fewer than 16 goats left/s);
});

test("a user's names for the sides stay text, and their men differ", async (t) => {
  const tab = await open(t);
  await tab.load("FEN", `#${new URLSearchParams({ variant: WOLF })}`);
  await tab.sees("#headline", "<i>geese to move");
  await tab.type("a1 c3");
  await tab.hears("c3, man of the wolf");
  await tab.sees("#last-turn", "Wolf placed a man on c3.");
  await tab.sees("#near-men", "<i>geese: 3");
  await tab.sees(".man[data-side=white] text", "<");
  await tab.sees(".man[data-side=black] path");
  assert.equal(await count(tab, "i"), 0);
});

test("a round board is round, a step follows its circle, and the arrows reach every point", async (t) => {
  const tab = await open(t);
  await tab.load("PGN", '[Variant "pretwa"] [FEN "w2b2/6/6/1 w"] 1. a4-b4 *');
  const [x, y] = await centreOf(tab, "a1");
  const rim = await Promise.all([..."abcdef"].map((file) => centreOf(tab, `${file}4`)));
  const radii = rim.map(([px, py]) => Math.hypot(px - x, py - y));
  assert.ok(Math.max(...radii) - Math.min(...radii) < 1, `${radii}`);
  const { drawn, stepped } = await tab.page.evaluate(() => {
    /** @type {(selector: string) => SVGGeometryElement} */
    const path = (selector) => /** @type {any} */ (document.querySelector(`#board ${selector}`));
    return {
      drawn: path(".groove").getBBox().width,
      stepped: path(".trail polyline").getTotalLength(),
    };
  });
  assert.ok(Math.abs((6 * stepped) / drawn - Math.PI) < 0.01, `${stepped} of ${drawn}`);

  const reached = new Set(["a1"]);
  for (const point of reached) {
    for (const arrow of ["Left", "Right", "Up", "Down"]) {
      await tab.point(point).press(`Arrow${arrow}`);
      reached.add(await tab.page.evaluate("document.activeElement.value"));
    }
  }
  assert.equal(reached.size, 19);
});
