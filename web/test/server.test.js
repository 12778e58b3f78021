// What only the server has: other engines, a folder of games, tables that it builds, and an end of its own.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BINARY, inRepository, open, SERVER_ONLY, serve } from "./harness.js";

const STUB = ["--engine", `sh '${inRepository("tests/board/stub_engine.sh")}'`];

test("an outside engine's crash is reported, and the game goes on", SERVER_ONLY, async (t) => {
  const { url, home } = await serve(t, STUB);
  const tab = await open(t, { url });
  await tab.sees("#far-name", "<b>Stub</b>");
  writeFileSync(join(home, "crash"), "");
  await tab.newGame({ side: "Black" });
  await tab.sees("#notice-text", "The engine exited");
  rmSync(join(home, "crash"));
  await tab.press("Resume the game");
  assert.deepEqual(await tab.turns(1), ["c2-c3"]);
});

test("an outside engine analyses and reviews", SERVER_ONLY, async (t) => {
  const { url, home } = await serve(t, STUB);
  const tab = await open(t, { url });
  await tab.analyse();
  await tab.sees("#lines", /^\+0\.07c2-c3c4xc2$/);
  await tab.lacks("#build-offer");
  writeFileSync(join(home, "replies"), "c2c3 score cp 200 pv c4c2\nc4c2 score cp -200 pv c1c3\n");
  await tab.load("PGN", "1. c2-c3 c4xc2 0-1");
  await tab.sees("#verdict", "Errors: White 0, Black 0");
  writeFileSync(join(home, "replies"), "d2c3 score cp 200 pv d4d2\n");
  await tab.load("PGN", "1. d2-c3 0-1");
  await tab.sees("#review", "Blunder: d2-c3. Better was c2-c3");
  await tab.load("PGN", '[Variant "forced"]\n1. c2-c3 *');
  await tab.sees("#notice-text", /The engine .*forced/);
});

test("without its server the game stands still, and can be saved", SERVER_ONLY, async (t) => {
  const { url, home, stop } = await serve(t);
  const tab = await open(t, { url });
  await tab.page.clock.install();
  await tab.reload();
  await tab.newGame({ clock: "1 min" });
  await tab.click("c2 c3");
  const turns = await tab.turns(2);
  await tab.shared();
  await stop();
  await tab.sees("#detail", "The server does not answer");
  await tab.page.clock.fastForward(61_000);
  await tab.press("Share");
  const [download] = await Promise.all([tab.page.waitForEvent("download"), tab.press("Save file")]);
  assert.ok(readFileSync(await download.path(), "utf8").includes(`1. ${turns.join(" 1... ")} *`));
  await tab.press("Close");

  await serve(t, ["--port", new URL(url).port], home);
  await tab.sees("#headline", "Your turn");
  await tab.press("Take back");
  await tab.click("d2 c3");
  assert.equal((await tab.turns(2))[0], "d2-c3");
});

test("every port and browser has the games, and none loses another's", SERVER_ONLY, async (t) => {
  const { url, home, games } = await serve(t);
  const first = await open(t, { url });
  await first.newGame({ who: "Two people" });
  await first.type("c2-c3");
  await first.press("Open");
  await first.sees("#recent-note", `1 game, kept in ${games}`);
  await first.press("Close");
  const second = await open(t, { url: (await serve(t, [], home)).url });
  await first.type("c4xc2");
  await second.type("c4xc2 c1xc3");
  for (const tab of [first, second]) {
    await tab.press("Open");
    await tab.sees("#recent-note", "kept in");
  }
  const names = readdirSync(games).filter((name) => name.endsWith(".pgn"));
  const lines = names.map((name) => readFileSync(join(games, name), "utf8").split("\n\n")[1]);
  assert.deepEqual(lines.sort(), ["1. c2-c3 c4xc2 *", "1. c2-c3 c4xc2 2. c1xc3 *"]);
});

test("a comment outlives both the server and the tab", SERVER_ONLY, async (t) => {
  const { url, home, stop } = await serve(t);
  const tab = await open(t, { url });
  const turns = "{Notes} 1. c2-c3! $14 ({Or} 1. d2-c3 d4xd2 (1... b4xd2)) (1. c2-c3 c4xc2) *";
  await tab.load("PGN", `[White "A \\"B\\""] [Variant "forced"] ${turns}`);
  await stop();
  await tab.sees("#detail", "The server does not answer");
  await tab.page.getByLabel("Comment", { exact: true }).fill("written {meanwhile}\nin two lines");
  await tab.press("Share");
  const [download] = await Promise.all([tab.page.waitForEvent("download"), tab.press("Save file")]);
  const saved = readFileSync(await download.path(), "utf8");
  await tab.page.close();
  await serve(t, ["--port", new URL(url).port], home);
  const later = await tab.sibling(url);
  await later.sees("#turns", "written {meanwhile}");
  const { pgn } = await later.shared();
  await later.load("PGN", saved);
  assert.equal((await later.shared()).pgn, pgn);
});

test("a folder that takes no game is reported, and tried again", SERVER_ONLY, async (t) => {
  const { url, games } = await serve(t);
  const tab = await open(t, { url });
  rmSync(games, { recursive: true });
  writeFileSync(games, "");
  await tab.click("c2 c3");
  await tab.sees("#unsaved", `Cannot keep games in ${games}`);
  rmSync(games);
  await tab.lacks("#unsaved");
  assert.equal(readdirSync(games).filter((name) => name.endsWith(".pgn")).length, 1);
});

test("a link without the secret opens only where that is known", SERVER_ONLY, async (t) => {
  const [tab, { url }] = [await open(t), await serve(t)];
  const link = new URL("/#variant=felli", url).href;
  await tab.page.goto(link);
  await tab.sees("#loading", "lacks the server's secret");
  await tab.sibling(url);
  await tab.sees("#variant", "felli");
  assert.deepEqual(await tab.page.context().cookies(), []);
});

test("exact values are listed and on the board, as this game has them", SERVER_ONLY, async (t) => {
  const { url, env } = await serve(t);
  execFileSync(BINARY, ["tables", "build", "--men", "4"], { env, stdio: "ignore" });
  const tab = await open(t, { url });
  const listed = () => tab.page.locator("#values li").allTextContents();
  await tab.load("FEN", "5/5/2b2/5/w4 w");
  await tab.sees("#meaning", "1/2 means that it is a draw with best play.");
  assert.deepEqual(await listed(), ["a1-a2 draw", "a1-b1 draw", "a1-b2 loss"]);
  await tab.hears("a1, white man, can move, draw");
  await tab.click("a1");
  await tab.hears("b2, empty, step here, loss");
  await tab.press("a1-b2 loss");
  await tab.hears("c3, black man, can capture, win");

  await tab.load("FEN", "4b/5/5/5/www2 w - 0 1");
  await tab.sees("#values", "win");
  await tab.load("FEN", "4b/5/5/5/www2 w - 98 60");
  await tab.sees("#cut-short");
  await tab.sees("#meaning", "it is a draw: White would win but for a limit");
  assert.match(`${await listed()}`, /^\S+ cursed win/);
  assert.doesNotMatch(`${await listed()}`, /\d win/);

  await tab.page.setViewportSize({ width: 1366, height: 650 });
  await tab.load("PGN", '[FEN "4b/5/2w2/5/ww3 w"]\n1. a1-a2 e5-e4 1-0');
  await tab.sees("#values li");
  await tab.sees("#start-review", "Review again");
  const steps = (await tab.page.locator("#steps").boundingBox()) ?? assert.fail();
  assert.ok(steps.y + steps.height <= 650);
});

test("a build is stopped, begun again, and followed by every tab", SERVER_ONLY, async (t) => {
  const tab = await open(t);
  await tab.lacks("#build-offer");
  await tab.load("FEN", "4b/5/5/5/www2 w");
  await tab.sees("#build-text", "Build would settle this position");
  await tab.press("Build");
  await tab.sees("#build-text", /Building the tables for \d+ men/);
  await tab.press("Stop");
  await tab.press("Build");
  await tab.sees("#build", "Stop");
  await tab.reload();
  await tab.sees("#build", "Stop");
  await tab.lacks("#status .error");
  const second = await tab.sibling();
  await second.press("Stop");
  await tab.sees("#notice-text", "The build is stopped");
});

test("Build promises what it can do under each kind of rule set", SERVER_ONLY, async (t) => {
  const tab = await open(t);
  for (const [name, promise] of [
    ["forced", "settle the first position, and every position with"],
    ["sholo-guti", "settle every position with"],
    ["bagh-chal", "for every turn. It may take an hour or more"],
    ["codecup", ""],
  ]) {
    await tab.page.goto(new URL(`#variant=${name}`, tab.page.url()).href);
    await tab.sees("#variant", name);
    await tab.sees("#depth", "depth");
    await (promise ? tab.sees("#build-text", promise) : tab.lacks("#build-offer"));
  }
});

test(
  "a build that ends gives exact values, in every tab and to a new review",
  SERVER_ONLY,
  async (t) => {
    const tab = await open(t);
    await tab.load("PGN", '[Variant "felli"]\n1. c2-c3 c4xc2 0-1');
    await tab.sees("#start-review", "Review again");
    const second = await tab.sibling(new URL("#variant=felli", tab.page.url()).href);
    await second.sees("#build-text", "Build would settle this position");
    await tab.press("Build");
    await tab.sees("#notice-text", "Solved: with perfect play under felli");
    await tab.sees("#values li");
    await second.sees(".point[data-value]");
    await second.lacks("#build-offer");
    await tab.press("Review again");
    const scores = () => {
      const { record } = JSON.parse(sessionStorage.alquerque);
      return record.nodes.every((/** @type {any} */ { score }) => !score.text.includes("."));
    };
    await tab.page.waitForFunction(scores);
  },
);

test("a hunt is built whole, and each placement gets its value", SERVER_ONLY, async (t) => {
  const tab = await open(t);
  const variant = readFileSync(inRepository("tests/data/tables-v3/fox.toml"), "utf8");
  await tab.load("FEN", `#${new URLSearchParams({ variant })}`);
  await tab.press("Build");
  await tab.sees("#notice-text", /Solved: with perfect play under fox, it is a (draw|win for the)/);
  await tab.sees("#values-title", "Exact values for the geese");
  await tab.sees(".place[data-value]");
  assert.equal(await tab.page.locator(".place[data-value]").count(), 12);
  await tab.lacks("#build-offer");
});
