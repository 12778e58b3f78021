// A short game on the site, and the npm module's conversation, in Firefox.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { userInfo } from "node:os";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { launch } from "puppeteer-core";
import { converse, EXPECTED } from "./conversation.js";
import { serveSite } from "./file-server.js";

// Playwright drives only its own build of Firefox; Puppeteer drives the one that people have.
const folders = (process.env.PATH ?? "").split(delimiter);
const onPath = ["firefox-esr", "firefox"].flatMap((name) =>
  folders.map((folder) => join(folder, name)),
);
const executablePath = process.env.FIREFOX ?? onPath.find(existsSync);
assert(executablePath, "install firefox-esr, or name a Firefox in FIREFOX");
// Firefox refuses to run as root in another user's home, which is what GitHub gives a container.
const env = { ...process.env, HOME: userInfo().homedir };
const browser = await launch({ browser: "firefox", executablePath, env, timeout: 120_000 });
after(() => browser.close());

test("the engine answers a turn, and again offline", async (t) => {
  const { url, stop } = await serveSite();
  t.after(stop);
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  await page.goto(url);
  await page.waitForSelector("#site-note::-p-text(Ready for use offline)");
  await stop();
  await page.reload();
  await page.waitForSelector(".movable");
  await page.click(".point[value=c2]");
  await page.click(".point[value=c3]");
  await page.waitForFunction(() => document.querySelectorAll("#turns button").length >= 2);
  assert.match(await page.$eval("#turns", (list) => list.textContent ?? ""), /c2-c3.*[a-e][45]/);
});

test("the module's search can be stopped", async (t) => {
  const { url, stop } = await serveSite({ root: fileURLToPath(new URL("../..", import.meta.url)) });
  t.after(stop);
  const page = await browser.newPage();
  await page.goto(`${url}page/icon.svg`);
  assert.deepEqual(await page.evaluate(converse, `${url}engine/index.js`), EXPECTED);
});
