import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { open } from "./harness.js";

test("a turn can be played and stepped through by keyboard alone", async (t) => {
  const tab = await open(t);
  await tab.newGame(["Two people"]);
  /** @param {string} keys */
  const type = async (keys) => {
    for (const key of keys.split(" ")) await tab.page.keyboard.press(key);
  };
  await type("Tab Tab Tab Tab ArrowDown Enter ArrowUp Space");
  await tab.sees("#spoken", "white moves c2 to c3");
  await type("Tab ArrowLeft");
  await tab.hears("c3, empty");
  await type("ArrowRight");
  await tab.hears("c3, white man");
  await tab.page.getByLabel("Type a turn").fill("C4 x C2");
  await type("Enter");
  await tab.sees("#spoken", "black moves c4 to c2, taking c3");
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
    for (const dialog of ["#new-game", "#open-rules", "#transfer"]) {
      await page.click(dialog);
      await audit();
      await page.keyboard.press("Escape");
    }
    await tab.load("PGN", "1. d2-c3 d4xd2 2. e3-d4 0-1");
    await tab.sees("#verdict", /Errors|Better/);
    await audit();
    await tab.press("Set up");
    await audit();
  });
}
