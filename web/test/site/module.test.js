// The npm package, as `npm pack` makes it, under Node, in a browser, and in the bundles of its users.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import * as esbuild from "esbuild";
import * as vite from "vite";
import webpack from "webpack";
import { BINARY, browser, inRepository } from "../harness.js";
import { converse, EXPECTED } from "./conversation.js";
import { serveSite } from "./file-server.js";

/** @import { TestContext } from "node:test" */
/** @import { Page } from "playwright-core" */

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

test("the package has its manual and its licences", () => {
  const names = readdirSync(join(project, "node_modules/alquerque-engine")).sort();
  assert.deepEqual(names, ["LICENSE-APACHE", "LICENSE-MIT", "README.md", "engine", "package.json"]);
});

test("under Node, a search in a worker answers isready, stop and ponderhit", async () => {
  assert.deepEqual(await converse(pathToFileURL(entry).href), EXPECTED);
});

/** @type {(t: TestContext, root: string) => Promise<{page: Page, url: string}>} */
async function visit(t, root) {
  const { url, stop } = await serveSite({ root });
  const page = await browser.newPage();
  t.after(() => page.close().then(stop));
  await page.goto(url);
  return { page, url };
}

test("so it does in a browser, with no shared memory and under a strict policy", async (t) => {
  const policy = "default-src 'self' 'wasm-unsafe-eval'; connect-src 'self' blob:";
  const html = `<!doctype html><meta http-equiv="Content-Security-Policy" content="${policy}">`;
  writeFileSync(join(project, "index.html"), html);
  const { page, url } = await visit(t, project);
  assert.equal(await page.evaluate(() => typeof SharedArrayBuffer), "undefined");
  const address = `${url}node_modules/alquerque-engine/engine/index.js`;
  assert.deepEqual(await page.evaluate(converse, address), EXPECTED);
});

/** @type {Record<string, (root: string) => Promise<unknown>>} Each is told only where things are. */
const BUNDLERS = {
  vite: (root) => vite.build({ root, base: "./", logLevel: "error" }),
  async webpack(context) {
    const options = { context, entry: "./main.js", output: { path: join(context, "dist") } };
    const stats = await promisify(webpack)([{ ...options, mode: "production" }]);
    assert(!stats?.hasErrors(), stats?.toString());
  },
  esbuild: (absWorkingDir) =>
    esbuild.build({ absWorkingDir, entryPoints: ["main.js"], outdir: "dist", bundle: true }),
};

for (const [name, build] of Object.entries(BUNDLERS)) {
  test(`so it does in a production build by ${name}`, async (t) => {
    const root = join(project, name);
    mkdirSync(join(root, "dist"), { recursive: true });
    const main = 'import * as engine from "alquerque-engine"; globalThis.engine = engine;';
    writeFileSync(join(root, "main.js"), main);
    writeFileSync(join(root, "index.html"), '<script type="module" src="main.js"></script>');
    writeFileSync(join(root, "dist/index.html"), '<script src="main.js"></script>');
    await build(root);
    const { page } = await visit(t, join(root, "dist"));
    assert.deepEqual(await page.evaluate(`(${converse})(globalThis.engine)`), EXPECTED);
  });
}

test("so it does in a bundle for Node", async () => {
  const outfile = join(project, "bundle.cjs");
  await esbuild.build({ entryPoints: [entry], outfile, bundle: true, platform: "node" });
  assert.deepEqual(await converse(createRequire(outfile)(outfile)), EXPECTED);
});

test("every rule set is searched exactly as by the binary", async () => {
  const native = (/** @type {string} */ input) =>
    execFileSync(BINARY, { input, encoding: "utf8" }).split("\n");
  const variants =
    native("ugi\n")
      .find((line) => line.includes("name Variant "))
      ?.split(" var ")
      .slice(1) ?? [];
  assert(variants.includes("codecup") && variants.includes("bagh-chal"));
  const script = variants.map(
    (name) => `setoption name Variant value ${name}\nposition startpos\ngo depth 7\n`,
  );
  const input = `ugi\nsetoption name TablePath value <empty>\n${script.join("")}`;
  /** @type {string[]} */
  const lines = [];
  (await loadEngine((line) => lines.push(line))).send(input);
  const searched = (/** @type {string[]} */ all) =>
    all
      .filter((line) => /^info depth 7 .* pv |^bestmove/.test(line))
      .map((line) => line.replace(/ (time|nps) \d+/g, ""));
  assert.equal(lines.filter((line) => line.startsWith("bestmove")).length, variants.length);
  assert(searched(lines).length > variants.length);
  assert.deepEqual(searched(lines), searched(native(input)));
});

test("a listener may send or throw, and the engine lives on", async () => {
  /** @type {(line: string) => void} */
  let listener = (line) => line.startsWith("info depth 5 ") && engine.send("stop");
  const engine = await loadEngine((line) => listener(line));
  engine.send("go depth 100");
  listener = () => assert.fail("from the listener");
  assert.throws(() => engine.send("go depth 100"), /from the listener/);
  /** @type {string[]} */
  const lines = [];
  listener = (line) => lines.push(line);
  assert.equal(engine.send("isready"), true);
  assert.deepEqual(lines, ["readyok"]);
  assert.equal(engine.send("quit"), false);
});

test("two engines keep apart, even when one's listener calls the other", async () => {
  /** @type {string[]} */
  const lines = [];
  const inner = await loadEngine((line) => lines.push(line));
  inner.send("position fen 5/5/1b3/b4/w4 w");
  const outer = await loadEngine((line) => line === "readyok" && inner.send("go depth 3"));
  outer.send("position startpos\nisready");
  assert.equal(lines.at(-1), "bestmove a1a3c3");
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
