// Games across reloads, visits, tabs and links.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { inRepository, open } from "./harness.js";
import { Tab } from "./tab.js";

/** @param {string} name */
const fixture = (name) => readFileSync(inRepository(`web/test/${name}`), "utf8");

/** @type {(tab: Tab, text: string) => Promise<void>} */
async function reloadWith(tab, text) {
  await tab.page.addInitScript((saved) => sessionStorage.setItem("alquerque", saved), text);
  await tab.reload();
}

test("the next visit has the game, paused, the earlier games and the settings", async (t) => {
  const first = await open(t);
  await first.newGame({ who: "Two people", rules: "felli" });
  await first.type("c2-c3");
  await first.newGame({ who: "Two people", rules: "forced", clock: "5 min + 3 s" });
  await first.type("d2-c3");
  const [context, url] = [first.page.context(), first.page.url()];
  await first.page.close();

  const tab = await Tab.at(await context.newPage(), url);
  await tab.sees("#headline", "Paused");
  assert.deepEqual(await tab.turns(1), ["d2-c3"]);
  await tab.press("New game");
  const dialog = tab.page.getByRole("dialog");
  assert.ok(await dialog.getByLabel("Two people").isChecked());
  assert.equal(await dialog.getByLabel("Rule set").inputValue(), "forced");
  assert.equal(await dialog.getByLabel("Clock").inputValue(), "5+3");
  await tab.press("Start");
  await tab.press("Open");
  await tab.sees("#recent-games", /forced, 1 turn.*felli, 1 turn/);
  await tab.press(/felli, 1 turn/);
  await tab.sees("#turns", "c2-c3");
});

test("two tabs that go on from one game keep a game each", async (t) => {
  const first = await open(t);
  await first.newGame({ who: "Two people" });
  await first.type("c2-c3");
  const second = await first.sibling();
  await first.type("c4xc2");
  await second.type("c4xc2");
  await second.type("c1xc3");
  await first.reload();
  assert.deepEqual(await first.turns(2), ["c2-c3", "c4xc2"]);
  await first.press("Open");
  assert.equal(await first.page.locator("#recent-games li").count(), 2);
  await first.sees("#recent-games", /3 turns.*2 turns/);
});

test("a link opens a position or a whole game in another browser", async (t) => {
  const tab = await open(t);
  await tab.load("PGN", '[Variant "felli"]\n1. c2-c3 {é & #} (1. b2-c3) c4xc2 *');
  await tab.press("Share");
  await tab.press("Link to the position");
  await tab.page.waitForURL(/#variant=felli&fen=/);
  const positionLink = tab.page.url();
  await tab.press("Link to the game");
  await tab.page.waitForURL(/#game=/);
  const gameLink = tab.page.url();
  await tab.press("Close");
  const { fen, pgn } = await tab.shared();

  const other = await open(t, { url: positionLink });
  assert.equal((await other.shared()).fen, fen);
  await other.page.goto(gameLink);
  await other.sees("#turns", "é & #");
  assert.equal((await other.shared()).pgn, pgn);
  await other.type("c1xc3");
  await other.reload();
  await other.sees("#turns", "c1xc3");
  await other.page.goto(gameLink.slice(0, -9));
  await other.sees("#notice-text", "The link cannot be opened. It is cut short or damaged.");
  await other.sees("#turns", "c1xc3");
});

test("a tab saved in any format is read, and a damaged one is reported", async (t) => {
  const tab = await open(t);
  await reloadWith(tab, fixture("saved-1.json"));
  assert.deepEqual(await tab.turns(2), ["c2-c3", "c4xc2"]);
  await tab.sees("#far-clock", "3:01");
  await tab.sees("#headline", "Paused");

  for (const name of ["saved-1-analysed.json", "saved-2.json"]) {
    await reloadWith(tab, fixture(name));
    assert.deepEqual(await tab.turns(2), ["c2-c3?", "c4xc2"]);
    await tab.sees(".variation [aria-current]", "d4xd2");
    await tab.analyse(false);
    await tab.sees("#status", /Black wins.*White resigns/s);
    await tab.goTo("c2-c3?");
    await tab.sees("#better", "b2-c3");
  }
  await reloadWith(tab, "{");
  await tab.sees("#notice-text", "The saved game cannot be read");
});

test("a browser that cannot keep the game says so", async (t) => {
  const tab = await open(t);
  await tab.page.evaluate(() => {
    for (let size = 1 << 22; size > 0; size >>= 1) {
      try {
        localStorage.setItem(`${size}`, "x".repeat(size));
      } catch {}
    }
  });
  await tab.click("c2 c3");
  await tab.sees("#unsaved", "cannot keep the game");
});
