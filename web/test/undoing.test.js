// Take back, undo and redo, and what no act may erase.

import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "./harness.js";

/** @import { Tab } from "./tab.js" */

const PEOPLE = { who: "Two people" };

/** @param {Tab} tab */
const commentBox = (tab) => tab.page.getByLabel("Comment", { exact: true });

/** @param {Tab} tab */
async function resign(tab) {
  await tab.press("Resign");
  await tab.press("Yes, resign");
}

/** @type {(tab: Tab, result: string) => Promise<void>} */
async function setResult(tab, result) {
  await tab.press("Details");
  await tab.page.getByLabel("Result").selectOption(result);
  await tab.press("Apply");
  await tab.lacks("dialog[open]");
}

test("every act is undone and redone alone, and leaves the game exactly as it was", async (t) => {
  const tab = await open(t);
  // Each line is level, so that the review has nothing to add.
  await tab.load("PGN", '[FEN "4b/5/5/5/w4 w"]\n*');
  await tab.newGame({ ...PEOPLE, from: "The position shown" });
  const acts = [
    () => tab.type("a1-b1"),
    () => tab.type("e5-d5"),
    () => tab.press("Take back"),
    () => tab.type("e5-e4"),
    () => resign(tab),
    () => tab.analyse().then(() => commentBox(tab).pressSequentially("too soon")),
    () => tab.page.getByLabel("Mark", { exact: true }).selectOption("!?"),
    () => tab.type("b1-a1"),
    () => setResult(tab, "Draw"),
    () => tab.goTo("1… e5-d5").then(() => tab.press("Promote")),
    () => tab.press("Delete"),
  ];
  const pgns = [(await tab.shared()).pgn];
  for (const act of acts) {
    await act();
    pgns.push((await tab.shared()).pgn);
  }
  assert.equal(new Set(pgns).size, pgns.length);
  for (const pgn of pgns.toReversed().slice(1)) {
    await tab.keys("Control+z");
    assert.equal((await tab.shared()).pgn, pgn);
  }
  await tab.sees('#undo[aria-disabled="true"]');
  for (const [index, pgn] of pgns.slice(1).entries()) {
    await tab.keys(["y", "Control+y", "Control+Shift+Z"][index % 3]);
    assert.equal((await tab.shared()).pgn, pgn);
  }
  await tab.sees('#redo[aria-disabled="true"]');
});

test("the engine's reply is undone with the turn that it answered", async (t) => {
  const tab = await open(t);
  await tab.type("c2-c3");
  const turns = await tab.turns(2);
  await tab.press("Undo");
  await tab.sees("#notice-text", "Undone: c2-c3.");
  await tab.sees("#headline", "Your turn");
  assert.equal(await tab.page.textContent("#turns"), "");
  await tab.press("Redo");
  assert.deepEqual(await tab.turns(2), turns);
  await tab.press("Undo");
  await tab.type("d2-c3");
  await tab.sees('#redo[aria-disabled="true"]');

  await tab.newGame({ side: "Black" });
  await tab.turns(1);
  await tab.press("Undo");
  await tab.sees("#headline", "Paused");
  assert.deepEqual(await tab.turns(0), []);
});

test("a loss on time is withdrawn with the time that the turn began with", async (t) => {
  const tab = await open(t);
  await tab.page.clock.install();
  await tab.reload();
  await tab.newGame({ ...PEOPLE, clock: "30 min + 20 s" });
  await tab.type("c2-c3");
  for (const withdraw of [() => tab.press("Undo"), () => setResult(tab, "Not finished")]) {
    await tab.page.clock.fastForward(1_801_000);
    await tab.sees("#detail", "Black has run out of time");
    await tab.sees("#far-clock", "0:00.0");
    await withdraw();
    await tab.sees("#far-clock", /^(2\d:\d\d|30:00)$/);
    await tab.sees("#headline", "Black to move");
  }
});

test("a result outlasts a tried turn, a deletion, and Details that was open", async (t) => {
  const tab = await open(t);
  await tab.load("FEN", "4b/5/5/5/w4 w");
  await tab.type("a1-b1 e5-d5");
  await setResult(tab, "White wins");
  await tab.type("b1-a1");
  assert.match((await tab.shared()).pgn, /b1-a1\) 1-0$/);
  await tab.goTo("e5-d5");
  await tab.press("Delete");
  assert.match((await tab.shared()).pgn, /1\. a1-b1 1-0$/);

  await tab.page.clock.install();
  await tab.reload();
  await tab.newGame({ ...PEOPLE, clock: "30 min + 20 s" });
  await tab.type("c2-c3");
  await tab.press("Details");
  await tab.page.clock.fastForward(1_801_000);
  await tab.sees("#headline", "White wins");
  await tab.page.getByLabel("Event").fill("Blitz");
  await tab.press("Apply");
  await tab.sees("#occasion", "Blitz");
  await tab.sees("#headline", "White wins");
});

test("a line that is taken back keeps its result, as a comment once it is played on", async (t) => {
  const tab = await open(t);
  await tab.newGame(PEOPLE);
  await tab.type("c2-c3");
  await resign(tab);
  await tab.press("Take back");
  await tab.sees(".variation", /c2-c3\s*White wins: Black resigns/);
  await tab.type("c2-c3");
  await tab.sees("#headline", "Black to move");
  assert.match((await tab.shared()).pgn, /1\. c2-c3 {White wins: Black resigns} \*$/);
});

test("take back only steps over a record's variation, or a turn with a comment", async (t) => {
  const tab = await open(t);
  await tab.load("PGN", "1. c2-c3 (1. d2-c3 {rare} d4xd2) *");
  await tab.goTo("1… d4xd2");
  await tab.type("e3-d4");
  await commentBox(tab).fill("mine");
  const { pgn } = await tab.shared();
  for (let times = 0; times < 3; times++) await tab.press("Take back");
  await tab.hears("c3, empty");
  assert.equal((await tab.shared()).pgn, pgn);
});

test("take back in analysis drops only tried turns, and no click loses a variation", async (t) => {
  const tab = await open(t);
  await tab.load("PGN", "1. c2-c3 c4xc2 2. c1xc3 a3xc1 0-1");
  await tab.sees("#start-review", "Review again");
  const game = await tab.turns(4);
  await tab.goTo(game[1]);
  await tab.type("d3-c3 b3xd3");
  await tab.press("Take back");
  await tab.goTo(game[0]);
  await tab.press("Take back");
  assert.deepEqual(await tab.variations(), ["2. d3-c3"]);
  await tab.press("Undo");
  await tab.sees("#turns .variation", "2. d3-c3b3xd3");
  await tab.analyse(false);
  assert.deepEqual(await tab.turns(4), game);
  await tab.sees("#headline", "Black wins");
  await tab.sees("#graph");
});

test("a line can be made the game or deleted, and each is undone", async (t) => {
  const tab = await open(t);
  await tab.load("PGN", "1. c2-c3 (1. d2-c3 d4xd2) 1... c4xc2 *");
  await tab.goTo("c2-c3");
  await tab.keys("ArrowDown");
  await tab.press("Promote");
  assert.deepEqual(await tab.turns(2), ["d2-c3", "d4xd2"]);
  await tab.press("Delete");
  await tab.sees("#notice-text", "Deleted d2-c3 and the turns after it.");
  assert.deepEqual(await tab.turns(0), []);
  await tab.keys("z Control+z");
  assert.match((await tab.shared()).pgn, /1\. c2-c3 \(1\. d2-c3 d4xd2\) 1\.\.\. c4xc2 \*$/);
});
