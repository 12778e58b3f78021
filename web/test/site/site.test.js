// What only the static site does.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { BINARY, browser, inRepository, open } from "../harness.js";
import { Tab } from "../tab.js";
import { serveSite } from "./file-server.js";
import { exactValues, socketsIn } from "./sockets.js";

/** @import { TestContext } from "node:test" */
/** @import { Options, Reply } from "./file-server.js" */

const TABLES = inRepository("tests/data/tables-v1");
/** Stepping to b2 loses the man. */
const ENDING = "5/5/2b2/5/w4 w";
const READY = "Ready for use offline";

/**
 * @param {TestContext} t
 * @param {Options} [options]
 */
async function visit(t, options) {
  const server = await serveSite(options);
  t.after(server.stop);
  return { ...server, tab: await open(t, { url: server.url }) };
}

/** @param {Tab} tab */
async function analyseEnding(tab) {
  await tab.load("PGN", `[Variant "forced"] [FEN "${ENDING}"] *`);
  await tab.analyse();
}

/** @type {(names: RegExp, change: (reply: Reply) => Reply | Promise<Reply>) => Options["fault"]} */
const faultIn = (names, change) => (name, reply) => (names.test(name) ? change(reply) : reply);

test("the site is small, can be installed, and plays offline once it says so", async (t) => {
  const { tab, log, stop } = await visit(t);
  await tab.sees("#site-note", READY);
  const size = log.reduce((sum, { bytes }) => sum + bytes, 0);
  assert(size < 2e6, `a first visit takes ${size} bytes`);
  const devtools = await tab.page.context().newCDPSession(tab.page);
  const { errors, data } = await devtools.send("Page.getAppManifest");
  assert.deepEqual(errors, []);
  /** @type {{src: string}[]} */
  const icons = JSON.parse(data ?? "").icons;
  assert(icons.some(({ src }) => src.endsWith(".png") && log.some(({ name }) => name === src)));

  await stop();
  await devtools.send("Network.clearBrowserCache");
  await tab.reload();
  await tab.click("c2 c3");
  assert.equal((await tab.turns(2)).length, 2);
});

test("with no copy for use offline, the game outlasts the server", async (t) => {
  const { tab, stop } = await visit(t, { fault: faultIn(/^service-/, () => ({ status: 500 })) });
  await stop();
  await tab.click("c2 c3");
  assert.equal((await tab.turns(2)).length, 2);
  assert.equal(await tab.page.textContent("#site-note"), "");
});

test("an engine and an offline copy that fail to load are tried again", async (t) => {
  /** @type {Record<string, Reply[]>} */
  const failures = {
    "engine/alquerque-engine.wasm": [{ status: 200, body: Buffer.from("\0asm") }],
    "icon.png": [{ status: 503 }],
  };
  /** @type {Options} */
  const options = { fault: faultIn(/\.wasm$/, () => ({ status: 503 })) };
  const { url, stop } = await serveSite(options);
  const tab = new Tab(await browser.newPage());
  t.after(() => tab.page.close().then(stop));
  await tab.page.goto(url);
  await tab.sees("#site-note", /engine cannot be loaded.*503/);
  options.fault = (name, reply) => failures[name]?.pop() ?? reply;
  await tab.sees("#site-note", READY);
  assert.deepEqual(Object.values(failures), [[], []]);
  await tab.click("c2 c3");
  assert.equal((await tab.turns(2)).length, 2);
});

test("every turn's value is on the board, from ranges of published tables", async (t) => {
  const { tab, log } = await visit(t, { tables: TABLES });
  await analyseEnding(tab);
  await tab.hears("a1, white man, can move, draw");
  await tab.click("a1");
  await tab.hears("b2, empty, step here, loss");
  const fetched = log.filter(({ name }) => name.startsWith("tables/"));
  assert(fetched.length > 0 && fetched.every(({ range }) => range));
  await tab.sees("#site-note", READY);
});

test("a hunt's placements have the values that the binary gives them", async (t) => {
  const tables = inRepository("tests/data/tables-v3");
  const file = `${tables}/fox.toml`;
  const { tab } = await visit(t, { tables });
  await tab.load("FEN", `#${new URLSearchParams({ variant: readFileSync(file, "utf8") })}`);
  await tab.sees("#values li");
  const listed = await tab.page.locator("#values li").allTextContents();
  const options = `setoption name VariantPath value ${file}\nsetoption name TablePath value ${tables}`;
  const input = `${options}\nsetoption name Variant value fox\nposition startpos\nquery scores\n`;
  const scores = execFileSync(BINARY, { input, encoding: "utf8" }).match(
    /[a-e]\d (win|draw|loss)/g,
  );
  assert.deepEqual(listed.sort(), scores?.sort());
});

test("small tables are read whole from a server that ignores ranges", async (t) => {
  const { tab } = await visit(t, { tables: TABLES, ignoresRanges: true });
  const { values } = await exactValues(tab.page, "forced", ENDING);
  assert.deepEqual(values, ["draw", "draw", "loss"]);
  await tab.sees("#site-note", READY);
});

test("a site without tables is asked twice, and that is no fault", async (t) => {
  const { tab, log } = await visit(t);
  assert.deepEqual((await exactValues(tab.page, "forced", ENDING)).values, []);
  assert.equal(log.filter(({ name }) => name.startsWith("tables/")).length, 2);
  await tab.sees("#site-note", READY);
});

/** @type {[string, RegExp, (reply: Reply) => Reply | Promise<Reply>][]} */
const FAULTS = [
  ["answers 500", /answers 500/, () => ({ status: 500 })],
  ["hangs", /does not answer/, () => new Promise(() => {})],
  ["is empty", /fault in forced-02/, () => ({ status: 416 })],
  ["comes cut short", /wrong part/, (reply) => ({ ...reply, body: reply.body?.subarray(1) })],
  [
    "is damaged",
    /fault in forced-02/,
    ({ body = Buffer.of(), ...reply }) => ({ ...reply, body: Buffer.from(body.map((b) => ~b)) }),
  ],
  [
    "is large, and comes only whole",
    /does not send parts/,
    () => ({ status: 200, body: Buffer.alloc(2 << 20) }),
  ],
];

for (const [fault, words, change] of FAULTS) {
  test(`the page tells of a table that ${fault}, and has its values once it is mended`, async (t) => {
    /** @type {Options} */
    const options = { tables: TABLES, fault: faultIn(/forced-02\.values$/, change) };
    const { tab } = await visit(t, options);
    await analyseEnding(tab);
    await tab.sees("#site-note.error", words);
    await tab.sees("#lines li");
    await tab.lacks("#values li");
    options.fault = undefined;
    await tab.hears("a1, white man, can move, draw");
    await tab.sees("#site-note", READY);
  });
}

test("a new job ends a search that would run for a minute", async (t) => {
  const { tab } = await visit(t);
  const replies = await (await socketsIn(tab.page)).evaluate(async ({ Socket }) => {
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
