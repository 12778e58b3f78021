// The keyboard, screen readers, and screens of every size.

import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { open } from "./harness.js";

/** @import { Tab } from "./tab.js" */

const REVIEWED = "1. d2-c3 {a comment} d4xd2 (1... b4xd2) 2. e3-d4 0-1";

/** @param {Tab} tab */
const focus = (tab) => tab.page.evaluate(() => document.activeElement?.ariaLabel);

test("a turn can be played and stepped through by keyboard alone", async (t) => {
  const tab = await open(t);
  await tab.newGame({ who: "Two people" });
  await tab.keys("Tab Tab Tab Tab Tab Tab Tab ArrowDown Enter ArrowUp Space");
  await tab.sees("#last-turn", "White stepped from c2 to c3");
  await tab.keys("Tab ArrowLeft");
  await tab.hears("c3, empty");
  await tab.keys("ArrowRight");
  await tab.hears("c3, white man");
  await tab.page.getByLabel("Type a turn").fill("C4 x C2");
  await tab.keys("Enter");
  await tab.sees("#last-turn", "Black jumped from c4 to c2, taking c3");
});

test("the focus outlasts a flip and a button that goes, and capitals are keys too", async (t) => {
  const tab = await open(t);
  await tab.press("Open");
  await tab.page.fill("#fen-input", "4b/5/1b3/b4/w3w w");
  await tab.keys("Enter");
  await tab.hears("a1, white man, can capture");
  await tab.point("c3").focus();
  await tab.keys("F ArrowUp");
  assert.equal(await focus(tab), "c2, empty");
  await tab.point("a1").press("Enter");
  await tab.point("a3").press("Enter");
  await tab.page.getByRole("button", { name: "Stop here" }).press("Enter");
  await tab.turns(1);
  assert.equal(await focus(tab), "c2, empty");
  await tab.keys("U");
  await tab.hears("a1, white man, can capture");
  await tab.click("a1 a3");
  await tab.hears("a2, empty");
  await tab.keys("S");
  assert.deepEqual(await tab.turns(1), ["a1xa3"]);
});

test("the arrows reach every point of a board with gaps", async (t) => {
  const tab = await open(t);
  await tab.newGame({ who: "Two people", rules: "felli" });
  await tab.point("c3").focus();
  const visited = [];
  for (const key of "Up Left Up Right Right Down Down Down Right Down".split(" ")) {
    await tab.keys(`Arrow${key}`);
    visited.push((await focus(tab))?.slice(0, 2));
  }
  assert.equal(visited.join(" "), "c4 b4 a5 c5 e5 d4 c3 c2 d2 c1");
});

test("the board, the status and the rule set are in sight on every screen", async (t) => {
  const tab = await open(t);
  const sizes = ["375x553", "720x700", "667x375", "768x1024", "1366x650", "1100x620"];
  /** @param {string} parts */
  async function fit(parts) {
    for (const size of sizes) {
      const [width, height] = size.split("x").map(Number);
      await tab.page.setViewportSize({ width, height });
      const outside = await tab.page.evaluate((selector) => {
        scrollTo(0, 0);
        const astray = [...document.querySelectorAll(selector)].filter((element) => {
          const { left, top, right, bottom, width } = element.getBoundingClientRect();
          return !width || Math.min(left, top, innerWidth - right, innerHeight - bottom) < -1;
        });
        return astray.map(({ id }) => id);
      }, parts);
      assert.deepEqual(outside, [], `at ${size}`);
    }
  }
  const always = "#board, .seat, #status, #variant, #share";
  for (const rules of ["sholo-guti", "awithlaknannai", "bagh-chal", "huffing"]) {
    await tab.newGame({ who: "Two people", rules, clock: "30 min + 20 s" });
    await fit(`${always}, #actions > :not([hidden])`);
  }
  await tab.load("PGN", REVIEWED);
  await tab.sees("#start-review", "Review again");
  await tab.sees("#depth", "depth");
  await fit(`${always}, #steps`);
});

test("no button moves as the status grows", async (t) => {
  const tab = await open(t);
  for (const [width, height] of [
    [320, 640],
    [667, 375],
    [1366, 650],
  ]) {
    await tab.page.setViewportSize({ width, height });
    await tab.newGame({ who: "Two people" });
    const place = () => tab.page.locator("#hint").boundingBox();
    const before = await place();
    await tab.type("c2-c3 c4xc2 d3-c3");
    await tab.press("Hint");
    await tab.sees("#advice-text", "Hint:");
    await tab.page.evaluate(() => scrollTo(0, 0));
    assert.deepEqual(await place(), before);
  }
});

test("on a phone a long board is turned to fit, and its coordinates can be read", async (t) => {
  const tab = await open(t, { viewport: { width: 390, height: 750 } });
  await tab.newGame({ who: "Two people", rules: "awithlaknannai" });
  /** @param {string} point */
  const place = async (point) => (await tab.point(point).boundingBox()) ?? assert.fail();
  const [first, last, near, far] = await Promise.all(["a2", "q2", "b1", "b3"].map(place));
  assert.ok(first.x === last.x && first.y < last.y && near.x < far.x);
  const letter = tab.page.locator("#coordinates").getByText("q");
  const { y, height } = (await letter.boundingBox()) ?? assert.fail();
  assert.ok(height >= 12 && Math.abs(y + height / 2 - (last.y + last.height / 2)) < 1);
  await tab.click("h1 i2");
  assert.deepEqual(await tab.turns(1), ["h1-i2"]);

  await tab.page.setViewportSize({ width: 750, height: 390 });
  await tab.page.waitForFunction(() => {
    const { clientWidth = 0, clientHeight = 0 } = document.getElementById("board") ?? {};
    return clientWidth > clientHeight;
  });
  await tab.hears("i2, white man");
});

for (const [colorScheme, width] of /** @type {const} */ ([
  ["light", 320],
  ["dark", 1280],
])) {
  test(`every view is accessible and fits, ${colorScheme} at ${width} pixels`, async (t) => {
    const tab = await open(t, { colorScheme, viewport: { width, height: 720 } });
    const { page } = tab;
    await page.evaluate(axe.source);
    async function audit() {
      /** @type {axe.AxeResults} */
      const { violations } = await page.evaluate("axe.run()");
      const faults = violations.flatMap(({ id, nodes }) => nodes.map((n) => `${id}: ${n.html}`));
      assert.deepEqual(faults, []);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
    }
    await audit();
    await tab.load("PGN", REVIEWED);
    await tab.sees("#start-review", "Review again");
    await audit();
    await tab.analyse(false);
    for (const dialog of ["#new-game", "#open-rules", "#open", "#share", "#open-details"]) {
      await page.click(dialog);
      await audit();
      await tab.keys("Escape");
    }
    await tab.press("Set up");
    await tab.page.locator("#editor").getByLabel("Rule set").selectOption("bagh-chal");
    await tab.page.locator("#editor").getByRole("button", { name: "First position" }).click();
    await tab.sees("#near-tray", "20 in hand");
    await audit();
  });
}
