// Runs the real binary and opens its page in headless Chromium.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { serveSite } from "./site/file-server.js";
import { Tab } from "./tab.js";

/** @import { TestContext } from "node:test" */
/** @import { BrowserContextOptions } from "playwright-core" */

/** @param {string} path from the repository's root */
export const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const BINARY = process.env.ALQUERQUE_ENGINE ?? inRepository("target/debug/alquerque-engine");

const IS_SITE = process.env.BACKEND === "site";
/** The options of a test that is about the server, or about what only the server can do. */
export const SERVER_ONLY = { skip: IS_SITE };
export const SITE_ONLY = { skip: !IS_SITE };

const folders = (process.env.PATH ?? "").split(delimiter);
// The shell takes half the work of the whole browser.
const onPath = ["chromium-headless-shell", "chromium"].flatMap((name) =>
  folders.map((folder) => join(folder, name)),
);
const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
assert(executablePath, "install chromium, or name a browser in CHROMIUM");
export const browser = await chromium.launch({ executablePath });
after(() => browser.close());

const HOMES = mkdtempSync(join(tmpdir(), "alquerque-"));
after(() => rmSync(HOMES, { recursive: true, maxRetries: 5 }));

/**
 * Starts a server for as long as the test lasts, in a new home folder unless given an earlier one.
 * @type {(t: TestContext, flags?: string[], home?: string) => Promise<{url: string, home: string, games: string, env: {}, stop: () => Promise<unknown>}>}
 */
export async function serve(t, flags = [], home = mkdtempSync(join(HOMES, "home-"))) {
  const env = { ...process.env, HOME: home, XDG_CACHE_HOME: home, XDG_DATA_HOME: home };
  // Windows finds its data folder whatever the environment says.
  const games = join(home, "games");
  const port = flags.includes("--port") ? [] : ["--port", "0"];
  const server = spawn(BINARY, ["gui", "--no-open", "--games", games, ...port, ...flags], {
    cwd: home,
    env,
  });
  const exited = once(server, "exit");
  const stop = () => {
    server.kill();
    return exited;
  };
  t.after(stop);
  const [url] = await once(createInterface(server.stdout), "line");
  return { url, home, games, env, stop };
}

/**
 * Opens the page in a browser that has never seen it, on a server of its own unless given one.
 * @param {TestContext} t
 * @param {BrowserContextOptions & {url?: string}} options
 */
export async function open(t, { url, ...options } = {}) {
  const context = await browser.newContext({ reducedMotion: "reduce", ...options });
  /** @type {unknown[]} */
  const errors = [];
  context.on("weberror", (failure) => errors.push(failure.error()));
  context.setDefaultTimeout(Number(process.env.PATIENCE_MS ?? 60_000));
  t.after(() => context.close().then(() => assert.deepEqual(errors, [])));
  if (process.env.PAGE === "disk") {
    await context.route(/\.(js|css)$|\/(\?.*)?$/, async (route) => {
      if (route.request().method() !== "GET") return route.continue();
      const name = new URL(route.request().url()).pathname.replace(/\/$/, "/index.html");
      await route.fulfill({ path: inRepository(`web/page${name}`) });
    });
    await context.grantPermissions(["local-network-access"]);
  }
  return Tab.at(await context.newPage(), url ?? (await serveBackend(t)));
}

/** @param {TestContext} t */
async function serveBackend(t) {
  if (!IS_SITE) return (await serve(t)).url;
  const { url, stop } = await serveSite();
  t.after(stop);
  return url;
}
