import assert from "node:assert/strict";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { inRepository, open, serve, Tab } from "./harness.js";

const WHOLE_GAME = `b2-c3 b3-b2 xd4,e3-d4 e4-e3 xc5,e2xe4 b5-c5
  xe5,b1xb3xb5 c5xe3 xe3,c3xc5xe5 a3-b2 xa5,c1xa3xa5`.split(/\s+/);

test("a whole game by clicks, with huffs and chains, and then its review", async (t) => {
  const tab = await open(t);
  await tab.newGame(["Two people"]);
  for (const [ply, turn] of WHOLE_GAME.entries()) {
    await tab.click(turn.match(/[a-e]\d/g)?.join(" ") ?? "");
    await tab.page.locator(`#stop-chain:visible, #turns [value="game ${ply + 1}"]`).waitFor();
    if (await tab.page.isVisible("#stop-chain")) await tab.press("Stop here");
    await tab.turns(ply + 1);
  }
  await tab.sees("#status", /White wins\s+Black has no men left/);
  await tab.sees("#verdict", /Errors: White \d, Black [1-9]/);
  const turns = await tab.turns(WHOLE_GAME.length);
  assert.deepEqual(
    turns.map((turn) => turn.replace(/[?!]/g, "")),
    WHOLE_GAME,
  );
  const marked = turns.filter((turn) => turn.includes("?"));
  assert.equal(await tab.page.locator("#graph circle").count(), marked.length);
  await tab.press(marked[0]);
  await tab.sees("#verdict", "Better was");
});

test("a chain can be taken back or stopped early, which marks the man", async (t) => {
  const tab = await open(t);
  await tab.load("FEN", "4b/5/1b3/b4/w3w w");
  await tab.click("a1 a3");
  await tab.hears("a2, empty");
  await tab.hears("c3, empty, legal destination");
  await tab.press("Start the turn again");
  await tab.hears("a2, black man");
  await tab.click("a1 a3");
  await tab.press("Stop here");
  await tab.hears("a3, white man, may be huffed");
  assert.deepEqual(await tab.turns(1), ["a1xa3"]);
});

test("a refused turn is explained", async (t) => {
  const tab = await open(t);
  await tab.newGame(["Two people", "Forced"]);
  await tab.click("a1");
  await tab.sees("#detail", "The man on a1 cannot move.");
  await tab.click("c2 c3");
  await tab.turns(1);
  await tab.click("b3");
  await tab.sees("#detail", "A capture is compulsory: the man on c4 can jump.");
});

test("the engine answers a dragged man; hint, reload and take back", async (t) => {
  const tab = await open(t, { reducedMotion: "no-preference" });
  await tab.press("Hint");
  await tab.sees("#detail", /Try \w\d-c3/);
  await tab.point("c2").dragTo(tab.point("c3"));
  const turns = await tab.turns(2);
  assert.equal(turns[0], "c2-c3");
  await tab.page.reload();
  assert.deepEqual(await tab.turns(2), turns);
  await tab.press("Take back");
  await tab.hears("c2, white man, can move");
  await tab.hears("c3, empty");
});

test("the dice choose the sides, and the board turns to face the player", async (t) => {
  const tab = await open(t);
  await tab.newGame(["Roll dice"]);
  await tab.sees("#headline", "Your turn");
  const story = (await tab.page.textContent("#detail")) ?? "";
  const [yours, theirs] = story.match(/\d/g) ?? assert.fail(story);
  await tab.sees("#near-seat", yours > theirs ? /You\s*12 white/ : /You\s*12 black/);
  const corner = await tab.page.locator(".point").first().getAttribute("value");
  assert.equal(corner, yours > theirs ? "a5" : "e1");
});

test("two engines play on the large board until paused", async (t) => {
  const tab = await open(t);
  await tab.newGame(["Two engines", "CodeCup"], "3 min + 2 s");
  await tab.turns(3);
  await tab.press("Pause");
  await tab.sees("#headline", "Paused");
  assert.equal(await tab.page.locator(".point").count(), 49);
});

test("a flag falls", async (t) => {
  const tab = await open(t);
  await tab.page.clock.install();
  await tab.page.reload();
  await tab.newGame(["Two people"], "1 min");
  await tab.click("c2 c3");
  await tab.turns(1);
  await tab.page.clock.fastForward(61_000);
  await tab.sees("#status", /White wins\s+Black has run out of time/);
  assert.match((await tab.exported()).pgn, /\[Result "1-0"\]/);
});

test("two tabs keep their own games", async (t) => {
  const first = await open(t);
  const second = await Tab.at(await first.page.context().newPage(), first.page.url());
  await first.click("c2 c3");
  await second.click("d2 c3");
  await Promise.all([first.turns(2), second.turns(2)]);
  await first.page.reload();
  assert.equal((await first.turns(2))[0], "c2-c3");
  assert.equal((await second.turns(2))[0], "d2-c3");
});

test("an outside engine's crash is reported, and the game goes on", async (t) => {
  const command = `sh '${inRepository("tests/board/stub_engine.sh")}'`;
  const { url, home } = await serve(t, ["--port", "0", "--engine", command]);
  const tab = await open(t, { url });
  await tab.sees("#far-name", "<b>Stub</b>");
  writeFileSync(join(home, "crash"), "");
  await tab.newGame(["Black"]);
  await tab.sees("#detail", "The engine exited");
  rmSync(join(home, "crash"));
  await tab.press("Resume the game");
  assert.deepEqual(await tab.turns(1), ["c2-c3"]);
});

test("the game survives a restart of the server", async (t) => {
  const { url, stop } = await serve(t);
  const tab = await open(t, { url });
  await stop();
  await tab.click("c2");
  await tab.sees("#detail", "The server does not answer");
  await serve(t, ["--port", new URL(url).port]);
  await tab.click("c2 c3");
  assert.equal((await tab.turns(2))[0], "c2-c3");
});
