// Runs the real binary and drives its page in headless Chromium.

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

/** @import { TestContext } from "node:test" */
/** @import { BrowserContextOptions, Page } from "playwright-core" */

/** @param {string} path from the repository's root */
export const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

export const BINARY = process.env.ALQUERQUE_ENGINE ?? inRepository("target/debug/alquerque-engine");

const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
assert(executablePath, "install chromium, or name a browser in CHROMIUM");
export const browser = await chromium.launch({ executablePath });
after(() => browser.close());

/**
 * Starts a server, in a home folder of its own, for as long as the test lasts.
 * @type {(t: TestContext, flags?: string[]) => Promise<{url: string, home: string, env: {}, stop: () => Promise<unknown>}>}
 */
export async function serve(t, flags = ["--port", "0"]) {
  const home = mkdtempSync(join(tmpdir(), "alquerque-"));
  const env = { ...process.env, HOME: home, XDG_CACHE_HOME: home };
  const server = spawn(BINARY, ["gui", "--no-open", ...flags], { cwd: home, env });
  const exited = once(server, "exit");
  const stop = () => {
    server.kill();
    return exited;
  };
  t.after(() => stop().then(() => rmSync(home, { recursive: true, maxRetries: 5 })));
  const [url] = await once(createInterface(server.stdout), "line");
  return { url, home, env, stop };
}

/**
 * Opens the page, on a server of its own unless given an address.
 * @param {TestContext} t
 * @param {BrowserContextOptions & {url?: string}} options
 */
export async function open(t, { url, ...options } = {}) {
  const context = await browser.newContext({ reducedMotion: "reduce", ...options });
  /** @type {unknown[]} */
  const errors = [];
  context.on("weberror", (failure) => errors.push(failure.error()));
  context.setDefaultTimeout(60_000);
  t.after(() => context.close().then(() => assert.deepEqual(errors, [])));
  return Tab.at(await context.newPage(), url ?? (await serve(t)).url);
}

/** What a player can do and see in one tab. */
export class Tab {
  /** @param {Page} page */
  constructor(page) {
    this.page = page;
  }

  /** @type {(page: Page, url: string) => Promise<Tab>} */
  static async at(page, url) {
    await page.goto(url);
    await page.waitForSelector(".movable");
    return new Tab(page);
  }

  /** @param {string} name */
  point(name) {
    return this.page.locator(`.point[value=${name}]`);
  }

  /** @param {string} points such as "c2 c3" */
  async click(points) {
    for (const name of points.split(" ")) await this.point(name).click();
  }

  /** @param {string} name */
  press(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  /** @type {(selector: string, text: string | RegExp) => Promise<void>} */
  sees(selector, hasText) {
    return this.page.locator(selector).filter({ hasText }).first().waitFor();
  }

  /** @param {string} label of a point, as a screen reader says it */
  hears(label) {
    return this.page.getByRole("button", { name: label }).waitFor();
  }

  /** @param {number} count */
  async turns(count) {
    const turns = this.page.locator("#turns button");
    await turns.nth(count - 1).waitFor();
    return turns.allTextContents();
  }

  /** @type {(choices: string[], clock?: string) => Promise<void>} */
  async newGame(choices, clock = "None") {
    await this.press("New game");
    const dialog = this.page.getByRole("dialog");
    for (const name of choices) await dialog.getByRole("radio", { name }).check();
    await dialog.getByLabel("Clock").selectOption(clock);
    await this.press("Start");
    await dialog.waitFor({ state: "hidden" });
  }

  /** @type {(format: "FEN" | "PGN", text: string) => Promise<void>} */
  async load(format, text) {
    await this.exported();
    await this.page.fill(`#${format.toLowerCase()}-text`, text);
    await this.press(`Load ${format}`);
  }

  /** Opens the dialog of FEN and PGN, and leaves it open. */
  async exported() {
    await this.press("FEN / PGN");
    await this.page.waitForFunction(() => document.querySelector("textarea")?.value);
    const [fen, pgn] = ["#fen-text", "#pgn-text"].map((box) => this.page.inputValue(box));
    return { fen: await fen, pgn: await pgn };
  }
}
