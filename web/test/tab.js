// What a player can do and see in one tab.

import assert from "node:assert/strict";

/** @import { Page } from "playwright-core" */

export class Tab {
  /** @param {Page} page */
  constructor(page) {
    this.page = page;
  }

  /** @type {(page: Page, url: string) => Promise<Tab>} */
  static async at(page, url) {
    await page.goto(url);
    await page.waitForSelector("body[data-state]");
    return new Tab(page);
  }

  /** Another tab of the same browser. */
  async sibling(url = this.page.url()) {
    return Tab.at(await this.page.context().newPage(), url);
  }

  async reload() {
    await this.page.reload();
    await this.page.waitForSelector("body[data-state]");
  }

  /** @param {string} name */
  point(name) {
    return this.page.locator(`.point[value=${name}]`);
  }

  /** @param {string} points such as "c2 c3" */
  async click(points) {
    for (const name of points.split(" ")) await this.point(name).click();
  }

  /** Plays turns through the box for typing them. @param {string} turns */
  async type(turns) {
    const box = this.page.getByLabel("Type a turn");
    for (const turn of turns.split(" ")) {
      await box.fill(turn);
      await box.press("Enter");
      await this.page.locator("#typed-turn:placeholder-shown").waitFor();
    }
    await box.blur();
  }

  /** @param {string} keys */
  async keys(keys) {
    for (const key of keys.split(" ")) await this.page.keyboard.press(key);
  }

  /** @param {string | RegExp} name */
  press(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  /** Shows a turn of the list. @param {string} turn */
  goTo(turn) {
    return this.page.locator("#turns").getByRole("button", { name: turn, exact: true }).click();
  }

  /** @param {boolean} on */
  analyse(on = true) {
    return this.page.getByLabel("Analysis").setChecked(on);
  }

  /** @type {(selector: string, text?: string | RegExp) => Promise<void>} */
  async sees(selector, hasText) {
    const found = this.page.locator(selector);
    try {
      await found.filter({ hasText }).first().waitFor();
    } catch {
      assert.fail(`${selector} shows ${await found.allTextContents()}, not ${hasText}`);
    }
  }

  /** @param {string} selector */
  lacks(selector) {
    return this.page.locator(selector).first().waitFor({ state: "hidden" });
  }

  /** @param {string} label of a point, as a screen reader says it */
  hears(label) {
    return this.page.getByRole("button", { name: label }).waitFor();
  }

  /** The game's own turns, once there are at least `count`. @param {number} count */
  async turns(count) {
    const turns = this.page.locator("#turns .move button");
    if (count > 0) await turns.nth(count - 1).waitFor();
    return turns.allTextContents();
  }

  variations() {
    return this.page.locator("#turns .variation").allTextContents();
  }

  /** @param {{who?: string, side?: string, rules?: string, clock?: string, from?: string}} choices */
  async newGame({ who = "You and the engine", side, rules, clock = "None", from }) {
    await this.press("New game");
    const dialog = this.page.getByRole("dialog");
    await dialog.getByRole("radio", { name: who }).check();
    if (side) await dialog.getByRole("radio", { name: side }).check();
    if (rules) await dialog.getByLabel("Rule set").selectOption(rules);
    if (from) await dialog.getByLabel("Begin from").selectOption(from);
    await dialog.getByLabel("Clock").selectOption(clock);
    await this.press("Start");
    await this.lacks("dialog[open]");
  }

  /**
   * Leaves the dialog open if it has something to say.
   * @type {(format: "FEN" | "PGN", text: string) => Promise<void>}
   */
  async offer(format, text) {
    await this.press("Open");
    await this.page.fill(`#${format.toLowerCase()}-input`, text);
    await this.press(`Load ${format}`);
  }

  /** @type {(format: "FEN" | "PGN", text: string) => Promise<void>} */
  async load(format, text) {
    await this.offer(format, text);
    await this.lacks("dialog[open]");
  }

  /** @type {(selector: string, name: string, contents: string | Buffer) => Promise<void>} */
  upload(selector, name, contents) {
    const file = { name, mimeType: "text/plain", buffer: Buffer.from(contents) };
    return this.page.setInputFiles(selector, file);
  }

  /** The FEN, and the PGN with a space for each run of white space. */
  async shared() {
    await this.press("Share");
    await this.sees('#save-pgn[aria-disabled="false"]');
    const fen = await this.page.inputValue("#fen-text");
    const pgn = await this.page.inputValue("#pgn-text");
    await this.press("Close");
    return { fen, pgn: pgn.replace(/\s+/g, " ").trim() };
  }
}
