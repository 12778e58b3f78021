// The tree of a game: records, variations, notes and analysis.

import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "./harness.js";

const ANNOTATED = `{A lesson} 1. c2-c3! {the usual start} ({Rarer:} 1. d2-c3 d4xd2 $14
  (1... b4xd2?!)) 1... c4xc2 2. c1xc3 {White resigns} 0-1`.replace(/\s+/g, " ");

test("a PGN comes in as text, however it was saved", async (t) => {
  const tab = await open(t);
  await tab.offer("PGN", "1. c2-c3 c4-c1");
  await tab.sees("#open-message", /Line 1: "c4-c1" is illegal/);
  const pgn = '\ufeff[White "<img src=x>"]\r\n[Variant "forced"]\r\n\r\n1. C2C3 c4xc2 0-1\r\n';
  await tab.upload("#pgn-file", "game.pgn", Buffer.from(pgn, "utf16le"));
  await tab.sees("#near-name", "<img src=x>");
  await tab.sees("#headline", "Black wins");
  const shared = await tab.shared();
  assert.equal(shared.fen, "bbbbb/bb1bb/bb1ww/wwbww/wwwww w - 0 2");
  assert.match(shared.pgn, /<img src=x>.*"forced".*1\. c2-c3 c4xc2 0-1/);
});

test("tags, comments, marks and variations are shown, edited and saved", async (t) => {
  const tab = await open(t);
  await tab.load("PGN", `[Event "Club night"]\n[Annotator "Me"]\n${ANNOTATED}`);
  await tab.sees("#status", /Black wins.*White resigns\./s);
  await tab.sees("#record", /Club night.*A lesson.*c2-c3!.*usual.*Rarer:.*\+= \(1… b4xd2\?!\)/s);
  const { pgn } = await tab.shared();
  assert.match(pgn, /\[Event "Club night"\].*\[Annotator "Me"\]/);
  assert.ok(pgn.endsWith(ANNOTATED), pgn);

  await tab.goTo("c4xc2");
  await tab.page.getByLabel("Comment", { exact: true }).fill("<b>forced</b>");
  await tab.page.getByLabel("Mark", { exact: true }).selectOption("!?");
  await tab.sees("#turns .comment", "<b>forced</b>");
  await tab.press("Details");
  await tab.page.getByLabel("Event").fill("Final");
  await tab.page.getByLabel("Result").selectOption("Draw");
  await tab.page.getByLabel("Because").fill("agreed");
  await tab.press("Apply");
  await tab.sees("#occasion", "Final");
  await tab.reload();
  const edited = /"Final".*\[Reason "Draw: agreed"\].*c4xc2!\? {<b>forced<\/b>}.*1\/2-1\/2$/;
  assert.match((await tab.shared()).pgn, edited);
});

test("any game of a PGN can be opened, past one that is faulty", async (t) => {
  const tab = await open(t);
  const games = ["c2-c3", "a1-a2", "d2-c3"].map((turn, i) => `[White "W${i}"]\n1. ${turn} *\n\n`);
  await tab.offer("PGN", games.join(""));
  await tab.sees("#file-games", /W0.*a2 is occupied.*W2/);
  await tab.press(/^3\. W2/);
  assert.deepEqual(await tab.turns(1), ["d2-c3"]);
  await tab.press("Open");
  await tab.press(/^1\. W0/);
  await tab.sees("#turns", "c2-c3");
});

test("turns tried at the end of a game stay beside it, in its PGN too", async (t) => {
  const tab = await open(t);
  await tab.newGame({ who: "Two people" });
  await tab.analyse();
  await tab.type("d2-c3");
  assert.match((await tab.shared()).pgn, /\] \(1\. d2-c3\) \*$/);
  await tab.analyse(false);
  await tab.type("c2-c3");
  await tab.analyse();
  await tab.type("c4xc2 c1xc3");
  const { pgn } = await tab.shared();
  assert.match(pgn, /\] 1\. c2-c3 \(1\. c2-c3 c4xc2 2\. c1xc3\) \(1\. d2-c3\) \*$/);
  await tab.load("PGN", pgn);
  assert.deepEqual(await tab.turns(1), ["c2-c3"]);
  assert.deepEqual(await tab.variations(), ["1. d2-c3", "1… c4xc22. c1xc3"]);
  await tab.analyse(false);
  await tab.sees("#headline", "Black to move");
});

test("scores are explained, and a click on a best line survives its update", async (t) => {
  const tab = await open(t);
  await tab.newGame({ who: "Two people", rules: "codecup" });
  await tab.analyse();
  await tab.sees("#meaning", /[-+]\d\.\d\d means that the chances (.*favour|are about even)/);
  await tab.page.getByRole("img", { name: /Evaluation for White: [-+]\d/ }).waitFor();
  await tab.type("d3-d4");
  // An update may replace the line between finding it and measuring it.
  let box = null;
  while (!box) box = await tab.page.locator("#lines .score").first().boundingBox();
  await tab.page.mouse.move(box.x + 9, box.y + 9);
  await tab.page.mouse.down();
  const depth = await tab.page.textContent("#depth");
  await tab.page.locator("#depth", { hasNotText: depth ?? "" }).waitFor();
  await tab.page.mouse.up();
  await tab.sees("#turns [aria-current]", "d5xd3");

  await tab.newGame({ who: "Two people", rules: "forced" });
  await tab.load("FEN", "5/5/1b3/b4/w4 w");
  await tab.sees("#meaning", "#1 means that White can win within 1 move.");
});

test("an estimate is not told as a count of men", async (t) => {
  const tab = await open(t);
  await tab.load("FEN", "3bb/5/5/5/www2 w");
  await tab.sees(
    "#meaning",
    /means that the chances .*favour White\. White has 3 men and Black 2\.$/,
  );
});

test("the review's mark is in the box, stays beside other glyphs, and can be removed", async (t) => {
  const tab = await open(t);
  await tab.load("PGN", '[FEN "5/5/1b3/b4/w4 w"]\n1. a1-b1 $17 0-1');
  await tab.sees("#start-review", "Review again");
  assert.deepEqual(await tab.turns(1), ["a1-b1?? ∓"]);
  const box = tab.page.getByLabel("Mark", { exact: true });
  assert.equal(await box.inputValue(), "??");
  await box.selectOption("!");
  assert.deepEqual(await tab.turns(1), ["a1-b1! ∓"]);
  await box.selectOption("No mark");
  assert.deepEqual(await tab.turns(1), ["a1-b1 ∓"]);
  await tab.press("Undo");
  await tab.press("Undo");
  assert.equal(await box.inputValue(), "??");
});

test("a record that plays on past a repetition is analysed without an error", async (t) => {
  const tab = await open(t);
  const shuffle = "a1-b1 e5-d5 b1-a1 d5-e5 ";
  await tab.load("PGN", `[FEN "4b/5/5/5/w4 w"]\n${shuffle.repeat(2)} a1-a2 *`);
  await tab.sees("#depth", "depth");
  await tab.press("Previous turn");
  await tab.sees("#status", /Draw.*third time\. The record plays on\./s);
  await tab.press("Previous turn");
  await tab.sees("#depth", "depth");
  await tab.lacks("#status .error");
});
