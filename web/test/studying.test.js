import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { BINARY, inRepository, open, serve } from "./harness.js";

test("a PGN comes in as text and goes out again", async (t) => {
  const tab = await open(t);
  await tab.load("PGN", "1. c2-c3 c4-c1");
  await tab.sees("#transfer-message", /Line 1: "c4-c1" is illegal/);
  const pgn = '\ufeff[White "<img src=x>"]\r\n[Variant "forced"]\r\n\r\n1. C2C3 c4xc2 0-1\r\n';
  const file = { name: "game.pgn", mimeType: "text/plain", buffer: Buffer.from(pgn) };
  await tab.page.setInputFiles("#pgn-file", file);
  await tab.sees("#near-name", "<img src=x>");
  await tab.sees("#headline", "Black wins");
  const exported = await tab.exported();
  assert.equal(exported.fen, "bbbbb/bb1bb/bb1ww/wwbww/wwwww w - 0 2");
  assert.match(exported.pgn, /<img src=x>.*"forced".*1\. c2-c3 c4xc2 .*0-1/s);
});

test("analysis shows the best lines, and a variation leaves the game alone", async (t) => {
  const tab = await open(t);
  await tab.load("PGN", "1. c2-c3 c4xc2");
  await tab.turns(2);
  await tab.press("First position");
  await tab.page.locator("#lines li").nth(2).waitFor();
  await tab.page.getByRole("img", { name: /Evaluation for White: [-+]\d/ }).waitFor();
  await tab.click("d2 c3");
  await tab.sees("#turns .variation", "d2-c3");
  await tab.press("c4xc2");
  await tab.hears("c2, black man");
  assert.deepEqual(await tab.turns(2), ["c2-c3", "c4xc2"]);
});

test("analysis lists the exact value of every turn that the tables know", async (t) => {
  const { url, env } = await serve(t);
  execFileSync(BINARY, ["tables", "build", "--men", "3"], { env, stdio: "ignore" });
  const tab = await open(t, { url });
  await tab.load("FEN", "5/5/2b2/5/w4 w");
  await tab.sees("#lines", "1/2");
  const values = await tab.page.locator("#values li").allTextContents();
  assert.deepEqual(values, ["a1-a2 draw", "a1-b1 draw", "a1-b2 loss"]);
  await tab.press("a1-b2 loss");
  await tab.sees("#values", "c3xa1 win");
});

test("analysis offers to build the proof, shows progress, and can be stopped", async (t) => {
  const tab = await open(t);
  assert.equal(await tab.page.locator("#build-offer").isVisible(), false);
  await tab.page.getByLabel("Analysis").check();
  await tab.sees("#build-text", "Perfect play needs a proof");
  await tab.press("Build");
  await tab.sees("#build-text", /Building the tables for \d+ men/);
  await tab.press("Stop");
  await tab.sees("#build-text", "Perfect play needs a proof");
});

test("a position that is set up can be played from", async (t) => {
  const tab = await open(t);
  await tab.press("Set up");
  await tab.press("Clear the board");
  await tab.sees("#editor-error", "the board is empty");
  await tab.click("a1");
  await tab.page.getByLabel("Black men").check();
  await tab.click("b2 e5 e5");
  await tab.press("Play from here");
  await tab.press("Start");
  await tab.hears("a1, white man, can move");
  await tab.click("a1 c3");
  await tab.sees("#headline", "White wins");
});

test("a game saved in the first format is read, and a damaged one reported", async (t) => {
  const tab = await open(t);
  /** @param {string} text */
  async function reloadWith(text) {
    await tab.page.addInitScript((saved) => sessionStorage.setItem("alquerque", saved), text);
    await tab.page.reload();
  }
  await reloadWith(readFileSync(inRepository("web/test/saved-1.json"), "utf8"));
  assert.deepEqual(await tab.turns(2), ["c2-c3", "c4xc2"]);
  await tab.sees("#far-clock", "3:01");
  await reloadWith("{");
  await tab.sees("#detail", "The saved game cannot be read");
});
