// Playing a game, and what the page says of it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { open, SERVER_ONLY } from "./harness.js";

const PEOPLE = { who: "Two people" };
/** White can jump a2, and then b3. */
const CHAIN = "4b/5/1b3/b4/w3w w";
const WHOLE_GAME = `b2-c3 b3-b2 xd4,e3-d4 e4-e3 xc5,e2xe4 b5-c5
  xe5,b1xb3xb5 c5xe3 xe3,c3xc5xe5 a3-b2 xa5,c1xa3xa5`.split(/\s+/);
/** The one capture of that game that could go on. */
const STOPPED_CHAIN = "c5xe3";

test("a whole game by clicks, and its review, whose better lines can be shown", async (t) => {
  const tab = await open(t);
  await tab.newGame(PEOPLE);
  for (const [ply, turn] of WHOLE_GAME.entries()) {
    // A huff of the man that has just landed would be the second of a double tap.
    const [first, ...rest] = turn.match(/[a-e]\d/g) ?? assert.fail();
    await tab.point(first).press("Enter");
    await tab.click(rest.join(" "));
    if (turn === STOPPED_CHAIN) await tab.press("Stop here");
    await tab.page.locator("#turns button").nth(ply).waitFor();
  }
  await tab.sees("#status", /White wins.*Black has no men left/s);
  await tab.sees("#verdict", /Errors: White \d, Black [1-9]/);
  const turns = await tab.turns(WHOLE_GAME.length);
  const bare = turns.map((turn) => turn.replace(/\?!?\??/, ""));
  assert.deepEqual(bare, WHOLE_GAME);
  const marked = turns.filter((turn) => turn.includes("?"));
  assert.equal(await tab.page.locator("#graph circle").count(), marked.length);

  const { pgn } = await tab.shared();
  assert.equal(pgn.match(/\?[?!]? \(\d/g)?.length, marked.length, pgn);
  await tab.goTo(marked[0]);
  await tab.sees("#verdict", "Better was");
  const better = (await tab.page.textContent("#better")) ?? "";
  await tab.page.click("#better");
  await tab.sees(".variation [aria-current]", better);
  assert.deepEqual(await tab.turns(0), turns);
});

test("a huff is told in words and has its own mark, and a capture is said to be due", async (t) => {
  const tab = await open(t);
  await tab.newGame(PEOPLE);
  await tab.type("c2-c3 c4xc2");
  await tab.hears("c1, white man, can capture");
  await tab.hears("d3, white man, can move");
  await tab.sees("#detail", /A capture is due.*risk a huff/);
  await tab.type("d3-c3");
  await tab.hears("c1, white man, may be huffed");
  await tab.type("xc1,b3xd3");
  const told =
    "Black huffed c1, which had passed up a capture, then jumped from b3 to d3, taking c3.";
  await tab.sees("#last-turn", told);
  assert.equal(await tab.page.locator("#board .huffed").count(), 1);
  assert.equal(await tab.page.locator("#board .taken").count(), 1);
});

test("a chain can be begun again or stopped, and the count of men keeps up", async (t) => {
  const tab = await open(t);
  await tab.load("FEN", CHAIN);
  await tab.click("a1 a3");
  await tab.hears("c3, empty, jump here");
  await tab.sees("#far-men", "2 black men");
  await tab.press("Start over");
  await tab.sees("#far-men", "3 black men");
  await tab.click("a1 a3");
  await tab.press("Stop here");
  await tab.hears("a3, white man, may be huffed");
  await tab.type("xa3,e5-d5");
  await tab.sees("#last-turn", "which had stopped when it could jump again");
});

test("a double tap on a landing point does not end the chain", async (t) => {
  const tab = await open(t, { hasTouch: true });
  await tab.load("FEN", CHAIN);
  await tab.point("a1").tap();
  await tab.hears("a3, empty, jump here");
  const box = (await tab.point("a3").boundingBox()) ?? assert.fail();
  const input = await tab.page.context().newCDPSession(tab.page);
  const began = Date.now() / 1000;
  /** @param {number} seconds after the first tap, whatever the machine's load */
  async function tap(seconds) {
    const at = { x: box.x + box.width / 2, y: box.y + box.height / 2, timestamp: began + seconds };
    for (const type of /** @type {const} */ (["mousePressed", "mouseReleased"])) {
      await input.send("Input.dispatchMouseEvent", { type, button: "left", clickCount: 1, ...at });
    }
  }
  await tap(0);
  await tab.hears("a3, white man, selected");
  await tap(0.2);
  await tab.click("c3");
  assert.deepEqual(await tab.turns(1), ["a1xa3xc3"]);

  await tab.press("First position");
  await tab.click("a1");
  await tap(10);
  await tab.hears("a3, white man, selected");
  await tap(12);
  await tab.sees("#turns .variation", "a1xa3");
});

test("take back in mid-chain undoes only the chain", async (t) => {
  const tab = await open(t);
  await tab.load("FEN", "3b1/5/1b3/b4/w3w b");
  await tab.analyse(false);
  await tab.type("d5-e5");
  await tab.click("a1 a3");
  await tab.hears("a2, empty");
  await tab.press("Take back");
  await tab.hears("a2, black man");
  assert.deepEqual(await tab.turns(1), ["d5-e5"]);
});

test("a hint is in words, keeps the guidance, and follows the chain", async (t) => {
  const tab = await open(t);
  // The best turn is with e1; a1 can only be helped to make the best of its chain.
  await tab.load("FEN", "1b1b1/4b/1b3/b3b/w3w w");
  await tab.analyse(false);
  await tab.press("Hint");
  await tab.sees("#advice-text", "Hint: jump from e1 to e3 to e5 to c5 to a5, taking e2, e4, d5");
  await tab.click("e1 e3");
  await tab.sees("#advice-text", "Hint: jump from e3 to e5");
  await tab.sees("#detail", "Jump again");
  await tab.keys("Escape");
  await tab.click("a1 a3");
  await tab.lacks(".arrow");
  await tab.press("Hint");
  await tab.sees("#advice-text", "Hint: jump from a3 to c3, taking b3.");
  await tab.sees("#detail", "Jump again");
});

test("a hint for a turn that was begun goes when it is begun again", async (t) => {
  const tab = await open(t);
  await tab.load("FEN", "1b1b1/4b/1b3/b3b/w3w w");
  await tab.analyse(false);
  for (const withdraw of ["Start over", "Take back"]) {
    await tab.click("a1 a3");
    await tab.hears("a2, empty");
    await tab.press("Hint");
    await tab.sees("#advice-text", "Hint: jump from a3 to c3");
    await tab.press(withdraw);
    await tab.hears("a2, black man");
    assert.equal(await tab.page.textContent("#advice-text"), "");
    await tab.lacks(".arrow");
  }
});

test("Esc releases a man", async (t) => {
  const tab = await open(t);
  await tab.click("c2");
  await tab.hears("c2, white man, selected");
  await tab.keys("Escape");
  await tab.hears("c2, white man, can move");
});

test("a refused turn is explained", async (t) => {
  const tab = await open(t);
  await tab.newGame({ ...PEOPLE, rules: "forced" });
  await tab.click("a1");
  await tab.sees("#notice-text", "The man on a1 cannot move.");
  await tab.click("c2 c3");
  await tab.sees("#detail", "A capture is due");
  await tab.click("b3");
  await tab.sees("#notice-text", "A capture is compulsory: the man on c4 can jump.");
});

test("the engine answers a dragged man, and a take back can be undone", async (t) => {
  const tab = await open(t, { reducedMotion: "no-preference" });
  await tab.hears("c2, white man, can move");
  await tab.point("c2").dragTo(tab.point("c3"));
  const turns = await tab.turns(2);
  assert.equal(turns[0], "c2-c3");
  await tab.reload();
  assert.deepEqual(await tab.turns(2), turns);
  await tab.press("Take back");
  await tab.hears("c2, white man, can move");
  assert.deepEqual(await tab.turns(0), []);
  assert.deepEqual(await tab.variations(), [`1. ${turns.join("")}`]);
  await tab.page.click("#undo-notice");
  assert.deepEqual(await tab.turns(2), turns);
});

test("resigning asks first, and can be undone", async (t) => {
  const tab = await open(t);
  await tab.press("Resign");
  await tab.press("Play on");
  await tab.sees("#headline", "Your turn");
  await tab.press("Resign");
  await tab.press("Yes, resign");
  await tab.sees("#status", /Black wins.*White resigns/s);
  await tab.press("Undo");
  await tab.sees("#headline", "Your turn");
});

test("the dice choose the sides, and the board turns to face the player", async (t) => {
  const tab = await open(t);
  await tab.newGame({ side: "Roll dice" });
  await tab.sees("#headline", "Your turn");
  const story = /You rolled (\d) and the engine (\d)/;
  await tab.sees("#detail", story);
  const [, yours, theirs] = (await tab.page.textContent("#detail"))?.match(story) ?? [];
  await tab.sees("#near-seat", yours > theirs ? /You\s*12 white/ : /You\s*12 black/);
  const [first, fifth] = await Promise.all(["a1", "a5"].map((p) => tab.point(p).boundingBox()));
  assert.equal(Number(first?.y) > Number(fifth?.y), yours > theirs);
});

test("two engines play on behind an earlier position, and a pause outlasts analysis", async (t) => {
  const tab = await open(t);
  await tab.newGame({ who: "Two engines", rules: "codecup" });
  await tab.turns(1);
  await tab.press("First position");
  await tab.sees("#detail", "This is an earlier position. The game goes on.");
  await tab.lacks("#resume");
  await tab.turns((await tab.turns(0)).length + 1);
  await tab.press("Pause");
  await tab.analyse();
  await tab.analyse(false);
  await tab.sees("#headline", "Paused");
  const { length } = await tab.turns(0);
  await tab.press("Resume the game");
  await tab.turns(length + 1);
});

test("the first turn earns no increment, and a flag falls in any position shown", async (t) => {
  const tab = await open(t);
  await tab.page.clock.install();
  await tab.reload();
  await tab.newGame({ ...PEOPLE, clock: "3 min + 2 s" });
  await tab.type("c2-c3");
  await tab.sees("#near-clock", "3:00");
  await tab.press("First position");
  await tab.page.clock.fastForward(181_000);
  await tab.sees("#status", /White wins.*Black has run out of time/s);
  assert.match((await tab.shared()).pgn, /\[Result "1-0"\]/);
});

test("a timed game that is left keeps the time that was used", async (t) => {
  const tab = await open(t);
  await tab.page.clock.install();
  await tab.reload();
  await tab.newGame({ ...PEOPLE, rules: "felli", clock: "30 min + 20 s" });
  await tab.type("c2-c3");
  await tab.page.clock.fastForward(600_000);
  await tab.newGame({ ...PEOPLE, rules: "forced" });
  await tab.press("Open");
  await tab.press(/felli, 1 turn/);
  await tab.sees("#far-clock", /^(1\d:\d\d|20:00)$/);
});

test("Play again offers the players, rules, clock and start of the game on screen", async (t) => {
  const tab = await open(t);
  await tab.load("PGN", '[Variant "forced"]\n[FEN "4b/5/5/1b3/w4 w"]\n*');
  await tab.newGame({ side: "White", from: "The position shown", clock: "5 min + 3 s" });
  await tab.press("Resign");
  await tab.press("Yes, resign");
  await tab.press("New game");
  const dialog = tab.page.getByRole("dialog");
  await dialog.getByLabel("Two people").check();
  await dialog.getByLabel("Rule set").selectOption("felli");
  await dialog.getByLabel("Clock").selectOption("None");
  await tab.press("Cancel");
  await tab.press("Play again");
  await tab.press("Start");
  await tab.sees("#headline", "Your turn");
  await tab.sees("#variant", "forced");
  await tab.sees("#near-seat", /You\s*1 white man\s*5:00/);
  await tab.sees("#far-name", "Level 3");
});

test("the engine takes its seat in an unfinished game from a PGN", async (t) => {
  const tab = await open(t);
  await tab.load("PGN", '[White "You"] [Black "Level 2"] 1. c2-c3 *');
  await tab.analyse(false);
  await tab.turns(2);
});

test("a rule set can be started from its rules", async (t) => {
  const tab = await open(t);
  await tab.press(/^Rules/);
  await tab.page.getByRole("dialog").getByLabel("Rule set").selectOption("felli");
  await tab.press("Play these rules");
  await tab.press("Start");
  await tab.sees("#variant", "felli");
  await tab.sees("#near-men", "6 white men");
});

test("no game begins from a finished position", async (t) => {
  const tab = await open(t);
  await tab.load("FEN", "5/5/5/5/w4 b");
  await tab.press("New game");
  await tab.page.getByLabel("Begin from").selectOption("The position shown");
  await tab.press("Start");
  await tab.sees("#new-game-error", "That game is over (White wins: Black has no men left)");
});

test(
  "a page that cannot start says so, offers no button, and tries again",
  SERVER_ONLY,
  async (t) => {
    const tab = await open(t);
    let isAway = true;
    await tab.page.routeWebSocket(/\/rules/, (socket) => {
      if (isAway) socket.close();
      else socket.connectToServer();
    });
    await tab.page.reload();
    await tab.sees("#loading", "The server does not answer");
    assert.equal(await tab.page.getByRole("button").count(), 0);
    isAway = false;
    await tab.sees("#headline", "Your turn");
    await tab.lacks("#loading");
  },
);

test("an engine that cannot be reached pauses the game once", SERVER_ONLY, async (t) => {
  const tab = await open(t);
  let attempts = 0;
  await tab.page.routeWebSocket(/\/engine/, (socket) => {
    if (attempts++ === 0) socket.close();
    else socket.connectToServer();
  });
  await tab.reload();
  await tab.type("c2-c3");
  await tab.sees("#notice-text", "The engine cannot be reached");
  await tab.sees("#headline", "Paused");
  await tab.press("Resume the game");
  await tab.turns(2);
  assert.equal(attempts, 2);
});
