// The npm package, as `npm pack` makes it, under Node and in a browser.

import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { BINARY, browser, inRepository } from "../harness.js";
import { bench } from "./bench.js";
import { converse } from "./conversation.js";
import { serveSite } from "./file-server.js";

const project = mkdtempSync(join(tmpdir(), "alquerque-"));
after(() => rmSync(project, { recursive: true }));
const npm = (/** @type {string[]} */ ...words) =>
  execFileSync("npm", words, { cwd: project, stdio: "pipe" });
npm("pack", "--ignore-scripts", inRepository("web"));
const [tarball] = readdirSync(project);
writeFileSync(join(project, "package.json"), "{}");
npm("install", "--offline", "--no-audit", `./${tarball}`);

const entry = createRequire(join(project, "main.js")).resolve("alquerque-engine");
/** @type {typeof import("../../engine/types.js")} */
const { loadEngine, startEngine } = await import(pathToFileURL(entry).href);

const EXPECTED = ["ugiok", "readyok", "bestmove", "bestmove", "bestmove a1a3c3", "closed"];

test("under Node, a search in a worker answers isready, stop and ponderhit", async () => {
  assert.deepEqual(await converse(pathToFileURL(entry).href), EXPECTED);
});

test("so it does in a browser, with no shared memory", async (t) => {
  writeFileSync(join(project, "index.html"), "<!doctype html><title>Module</title>");
  const server = await serveSite({ root: project });
  const page = await browser.newPage();
  t.after(() => page.close().then(server.stop));
  await page.goto(server.url);
  assert.equal(await page.evaluate(() => typeof SharedArrayBuffer), "undefined");
  const address = `${server.url}node_modules/alquerque-engine/engine/index.js`;
  assert.deepEqual(await page.evaluate(converse, address), EXPECTED);
});

test("every rule set is searched exactly as by the binary", async () => {
  const native = (/** @type {string} */ input) =>
    execFileSync(BINARY, { input, encoding: "utf8" }).split("\n");
  const variants =
    native("ugi\n")
      .find((line) => line.includes("name Variant "))
      ?.split(" var ")
      .slice(1) ?? [];
  assert(variants.includes("codecup"));
  const script = variants.map(
    (name) => `setoption name Variant value ${name}\nposition startpos\ngo depth 9\n`,
  );
  const input = `ugi\nsetoption name TablePath value <empty>\n${script.join("")}`;
  /** @type {string[]} */
  const lines = [];
  (await loadEngine((line) => lines.push(line))).send(input);
  const searched = (/** @type {string[]} */ all) =>
    all
      .filter((line) => /^info depth 9 .* pv |^bestmove/.test(line))
      .map((line) => line.replace(/ (time|nps) \d+/g, ""));
  assert(searched(lines).length > variants.length);
  assert.deepEqual(searched(lines), searched(native(input)));
});

test("the bench signature is the binary's", async () => {
  const [{ stdout }, nodes] = await Promise.all([promisify(execFile)(BINARY, ["bench"]), bench()]);
  assert.match(stdout, new RegExp(`^${nodes} nodes `, "m"));
});

test("a listener may send or throw, and the engine lives on", async () => {
  /** @type {(line: string) => void} */
  let listener = (line) => line.startsWith("info depth 5 ") && engine.send("stop");
  const engine = await loadEngine((line) => listener(line));
  engine.send("go depth 100");
  listener = () => assert.fail("from the listener");
  assert.throws(() => engine.send("go depth 100"), /from the listener/);
  listener = (line) => assert.equal(line, "readyok");
  assert.equal(engine.send("isready"), true);
  assert.equal(engine.send("quit"), false);
});

test("a module that cannot be loaded is an error", async () => {
  await assert.rejects(
    startEngine(() => {}, { wasm: pathToFileURL(join(project, "absent.wasm")) }),
    /ENOENT/,
  );
});

test("a user's rule set is played, and a bad one is refused with its line", async () => {
  /** @type {string[]} */
  const lines = [];
  const ruleSets = ["name = 'duel'\nlines = ['a1 b1 c1']\nstart = 'wb1 w'"];
  const engine = await loadEngine((line) => lines.push(line), { ruleSets });
  engine.send("setoption name Variant value duel\nposition startpos\ngo depth 2");
  assert.equal(lines.at(-1), "bestmove a1c1");
  await assert.rejects(
    startEngine(() => {}, { ruleSets: ["name = 'x'\nchain = 3"] }),
    /line 2: chain/,
  );
});
