// What only the static site does. BACKEND=site runs the page's own tests on it too.

import assert from "node:assert/strict";
import { test } from "node:test";
import { inRepository, open } from "../harness.js";
import { serveSite } from "./file-server.js";
import { exactValues } from "./jobs.js";

/** @import { TestContext } from "node:test" */
/** @import { Options } from "./file-server.js" */

const TABLES = inRepository("tests/data/tables-v1");
/** Stepping to b2 loses the man. */
const ENDING = "5/5/2b2/5/w4 w";

/**
 * @param {TestContext} t
 * @param {Options} [options]
 */
async function visit(t, options) {
  const server = await serveSite(options);
  t.after(server.stop);
  return { ...server, tab: await open(t, { url: server.url }) };
}

test("the site is small, can be installed, and plays offline after one visit", async (t) => {
  const { tab, log, stop } = await visit(t);
  await tab.page.waitForFunction(() => navigator.serviceWorker.controller);
  assert(log.reduce((sum, { bytes }) => sum + bytes, 0) < 1e6);
  const devtools = await tab.page.context().newCDPSession(tab.page);
  const { installabilityErrors } = await devtools.send("Page.getInstallabilityErrors");
  assert.deepEqual(
    installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito"),
    [],
  );

  await stop();
  await devtools.send("Network.clearBrowserCache");
  await tab.page.reload();
  await tab.click("c2 c3");
  assert.equal((await tab.turns(2)).length, 2);
});

test("exact values come from ranges of published tables", async (t) => {
  const { tab, log } = await visit(t, { tables: TABLES });
  assert.deepEqual((await exactValues(tab.page, "forced", ENDING)).values, [
    "draw",
    "draw",
    "loss",
  ]);
  const fetched = log.filter(({ name }) => name.startsWith("tables/"));
  assert(fetched.length > 0 && fetched.every(({ range }) => range));
});

test("every turn's value is on the board", async (t) => {
  const { tab } = await visit(t, { tables: TABLES });
  await tab.load("PGN", `[Variant "forced"] [FEN "${ENDING}"] *`);
  await tab.analyse();
  await tab.hears("a1, white man, can move, draw");
  await tab.click("a1");
  await tab.hears("b2, empty, step here, loss");
});

test("small tables are read whole from a server that ignores ranges", async (t) => {
  const { tab } = await visit(t, { tables: TABLES, ranges: "ignored" });
  assert.deepEqual((await exactValues(tab.page, "forced", ENDING)).values, [
    "draw",
    "draw",
    "loss",
  ]);
});

test("the engine does without tables that are absent or fail", async (t) => {
  for (const options of /** @type {Options[]} */ ([{}, { tables: TABLES, ranges: "failed" }])) {
    const { tab, log } = await visit(t, options);
    assert.deepEqual((await exactValues(tab.page, "forced", ENDING)).values, []);
    assert.equal(log.filter(({ name }) => name.startsWith("tables/")).length, 2);
  }
});

test("a new job ends a search that would run for a minute", async (t) => {
  const { tab } = await visit(t);
  const replies = await tab.page.evaluate(async () => {
    /** @type {typeof import("../../page/socket.js")} */
    const { Socket } = await import(new URL("socket.js", document.baseURI).href);
    const socket = new Socket("/engine");
    const game = { variant: "huffing", start: "bbbbb/bbbbb/bb1ww/wwwww/wwwww w", turns: [] };
    /** @type {Promise<string> | undefined} */
    let turn;
    const analysis = socket.ask({ ask: "analyse", game }, ({ lines }) => {
      if (lines) turn ??= socket.ask({ ask: "turn", game, level: 1 });
    });
    return [await analysis.catch(({ message }) => message), await turn];
  });
  assert.match(replies.join(), /^the engine was interrupted,.*c3/);
});
