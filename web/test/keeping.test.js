// Games across reloads, visits, tabs and links.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { BINARY, inRepository, open, SITE_ONLY } from "./harness.js";
import { Tab } from "./tab.js";

/** @param {string} name */
const fixture = (name) => readFileSync(inRepository(`web/test/${name}`), "utf8");

/** @type {(tab: Tab, text: string) => Promise<void>} */
async function reloadWith(tab, text) {
  await tab.page.addInitScript((saved) => {
    sessionStorage.setItem("alquerque", saved);
    history.replaceState(null, "");
  }, text);
  await tab.reload();
}

/** The rows of the user's games. @param {Tab} tab */
async function listed(tab) {
  await tab.page.evaluate(() => document.getElementById("recent-note")?.replaceChildren());
  await tab.press("Open");
  await tab.sees("#recent-note", "kept in");
  const rows = await tab.page.locator("#recent-games li > :first-child").allTextContents();
  await tab.press("Close");
  return rows;
}

/** @type {(tab: Tab, button: string) => Promise<string>} */
async function downloaded(tab, button) {
  const [download] = await Promise.all([tab.page.waitForEvent("download"), tab.press(button)]);
  return readFileSync(await download.path(), "utf8");
}

/** @type {(tab: Tab, name: RegExp, list?: string) => Promise<void>} */
async function choose(tab, name, list = "#recent-games") {
  if (!(await tab.page.locator("#open-dialog").isVisible())) await tab.press("Open");
  await tab.page.locator(list).getByRole("button", { name }).click();
  await tab.lacks("dialog[open]");
}

/** @param {Tab} tab */
const commentBox = (tab) => tab.page.getByLabel("Comment", { exact: true });

/** @param {Tab} tab */
async function ownRuleSets(tab) {
  const names = await tab.page.locator("#new-rule-set option").allTextContents();
  return names.filter((name) => /row|other rules/.test(name) || name === "felli");
}

const ROW = "name = 'row'\nlines = ['a1 b1 c1 d1 e1 f1']\nstart = 'w4b w'\n";

test("the next visit has the game, paused, the earlier games and the settings", async (t) => {
  const first = await open(t);
  await first.newGame({ who: "Two people", rules: "felli" });
  await first.type("c2-c3");
  await first.newGame({ who: "Two people", rules: "forced", clock: "5 min + 3 s" });
  await first.type("d2-c3");
  const [context, url] = [first.page.context(), first.page.url()];
  await first.page.close();

  const tab = await Tab.at(await context.newPage(), url);
  await tab.sees("#headline", "Paused");
  assert.deepEqual(await tab.turns(1), ["d2-c3"]);
  await tab.press("New game");
  const dialog = tab.page.getByRole("dialog");
  assert.ok(await dialog.getByLabel("Two people").isChecked());
  assert.equal(await dialog.getByLabel("Rule set").inputValue(), "forced");
  assert.equal(await dialog.getByLabel("Clock").inputValue(), "5+3");
  await tab.press("Start");
  await tab.press("Open");
  await tab.sees("#recent-games", /forced, 1 turn.*felli, 1 turn/);
  await tab.press(/felli, 1 turn/);
  await tab.sees("#turns", "c2-c3");
});

test("two tabs that go on from one game keep a game each", async (t) => {
  const first = await open(t);
  await first.newGame({ who: "Two people" });
  await first.type("c2-c3");
  const second = await first.sibling();
  await first.type("c4xc2");
  await second.type("c4xc2");
  await second.type("c1xc3");
  await listed(second);
  await first.reload();
  assert.deepEqual(await first.turns(2), ["c2-c3", "c4xc2"]);
  assert.match(`${await listed(first)}`, /^[^·]*3 turns[^·]*·[^·]*2 turns[^·]*·[^·]*$/);
});

test("a link opens a position or a whole game in another browser", async (t) => {
  const tab = await open(t);
  const home = tab.page.url();
  await tab.load("PGN", '[Variant "felli"]\n1. c2-c3 {é & #} (1. b2-c3) c4xc2 *');
  await tab.press("Share");
  await tab.press("Link to the position");
  await tab.page.waitForURL(/#variant=felli&fen=/);
  const positionLink = tab.page.url();
  await tab.press("Link to the game");
  await tab.page.waitForURL(/#game=/);
  const gameLink = tab.page.url();
  await tab.press("Close");
  const { fen, pgn } = await tab.shared();

  assert.doesNotMatch(positionLink + gameLink, /token/);
  const other = await open(t, { url: home });
  await other.page.goto(positionLink);
  await other.sees("#variant", "felli");
  assert.equal((await other.shared()).fen, fen);
  await other.page.goto(gameLink);
  await other.sees("#turns", "é & #");
  assert.equal((await other.shared()).pgn, pgn);
  await other.type("c1xc3");
  await other.reload();
  await other.sees("#turns", "c1xc3");
  await other.page.goto(gameLink.slice(0, -9));
  await other.sees("#notice-text", "The link cannot be opened. It is cut short or damaged.");
  await other.sees("#turns", "c1xc3");
});

test("a tab saved in any format is read, and a damaged one is reported", async (t) => {
  const tab = await open(t);
  await reloadWith(tab, fixture("saved-1.json"));
  assert.deepEqual(await tab.turns(2), ["c2-c3", "c4xc2"]);
  await tab.sees("#far-clock", "3:01");
  await tab.sees("#headline", "Paused");

  for (const name of ["saved-1-analysed.json", "saved-2.json", "saved-3.json"]) {
    await reloadWith(tab, fixture(name));
    assert.deepEqual(await tab.turns(2), ["c2-c3?", "c4xc2"], name);
    await tab.sees(".variation [aria-current]", "d4xd2");
    await tab.analyse(false);
    await tab.sees("#status", /Black wins.*White resigns/s);
    await tab.goTo("c2-c3?");
    await tab.sees("#better", "b2-c3");
  }
  await reloadWith(tab, "{");
  await tab.sees("#notice-text", "The saved game cannot be read");
});

test("all that the last release left in the browser is brought over, once", async (t) => {
  const tab = await open(t);
  const { record } = JSON.parse(fixture("saved-2.json"));
  const games = Array.from({ length: 100 }, (_, age) => {
    const [time, tags] = [Date.UTC(2025, 5, 15) - age * 60_000, [["White", `W${age}`]]];
    return [`alquerque.game.${time}.x${age}`, { version: 2, time, record: { ...record, tags } }];
  });
  const left = [...games, ["alquerque.ruleSet.row", ROW], ["alquerque.ruleSet.felli", "felli"]];
  for (const _ of ["at first", "if the first visit was cut short"]) {
    await tab.page.evaluate((entries) => {
      for (const [key, value] of entries) localStorage.setItem(`${key}`, JSON.stringify(value));
    }, left);
    await tab.reload();
  }
  const rows = await listed(tab);
  assert.equal(rows.length, 100);
  assert.match(rows[0], /^W0 – Black.*2 turns, Black wins.*2025/);
  await tab.click("c2 c3");
  await tab.turns(2);
  assert.equal((await listed(tab)).length, 101);

  await choose(tab, /^W99 /);
  assert.deepEqual(await tab.turns(2), ["c2-c3?", "c4xc2"]);
  assert.match((await tab.shared()).pgn, /White resigns.*c2-c3\? \{usual\}.*d2-c3!\? d4xd2/);
  await tab.press("New game");
  assert.deepEqual(await ownRuleSets(tab), ["felli", "row"]);
});

test("looking stores nothing, and a collection keeps its edits", async (t) => {
  const tab = await open(t);
  const games = ["1. c2-c3 c4xc2 0-1", "1. b2-c3 ) *", "1. d2-c3 *"];
  await tab.offer("PGN", games.map((turns, n) => `[White "W${n}"]\n${turns}\n\n`).join(""));
  await choose(tab, /W0/, "#file-games");
  await tab.sees("#start-review", "Review again");
  await tab.load("FEN", "4b/5/5/5/www2 w");
  await choose(tab, /W2/, "#file-games");
  await tab.reload();
  assert.deepEqual(await listed(tab), []);

  const comment = "two {lines}\nof mine";
  await commentBox(tab).fill(comment);
  await choose(tab, /W0/, "#file-games");
  await tab.reload();
  const before = await listed(tab);
  assert.equal(before.length, 1);
  await choose(tab, /W2.*edited/, "#file-games");
  assert.equal(await commentBox(tab).inputValue(), comment);
  await choose(tab, /W0/, "#file-games");
  assert.deepEqual(await listed(tab), before);
  await tab.press("Open");
  const whole = await downloaded(tab, "Save these games");
  assert.match(whole, /W0.*c4xc2 0-1.*W1.*b2-c3 \) \*.*W2.*two \{lines\}.*of mine/s);
});

test("the present game is listed once and stays as it stands when chosen", async (t) => {
  const tab = await open(t);
  await tab.newGame({ who: "Two people", clock: "5 min + 3 s" });
  await tab.type("c2-c3");
  await tab.reload();
  await choose(tab, /1 turn/);
  await tab.type("c4xc2");
  assert.equal((await listed(tab)).length, 1);
});

test("a reload makes no second file, though the clock runs on while the game is put away", async (t) => {
  const tab = await open(t);
  await tab.newGame({ who: "Two people", clock: "5 min + 3 s" });
  await tab.type("c2-c3");
  await tab.page.evaluate(() => {
    let now = performance.now();
    performance.now = () => (now += 5);
    // As when the page is gone before the server has heard of its last change.
    WebSocket.prototype.send = () => {};
  });
  await tab.reload();
  assert.equal((await listed(tab)).length, 1);
});

test("a game is found by its words, and deleted only by the user", async (t) => {
  const tab = await open(t);
  for (const turn of ["c2-c3", "d2-c3"]) {
    await tab.newGame({ who: "Two people" });
    await tab.type(turn);
  }
  await tab.newGame({ who: "Two people" });
  const before = await listed(tab);
  await tab.press("Open");
  await tab.page.getByLabel("Search your games").fill("C2-C3");
  await tab.sees("#recent-games li:only-child");
  await tab.press("Forget");
  await tab.press("Keep");
  await tab.sees("#recent-games", "Forget");
  await tab.press("Close");
  assert.deepEqual(await listed(tab), before);
  await tab.press("Open");
  await tab.page.getByRole("button", { name: "Forget" }).first().click();
  await tab.sees("#recent-games", "Keep");
  await tab.press("Close");
  assert.deepEqual(await listed(tab), before.slice(1));
});

test("the address agrees with the board, after Back and after a change", async (t) => {
  const tab = await open(t);
  const { page } = tab;
  await tab.newGame({ who: "Two people", rules: "optional" });
  await tab.type("c2-c3");
  for (const name of ["felli", "forced"]) {
    await page.goto(new URL(`#variant=${name}`, page.url()).href);
    await tab.sees("#variant", name);
  }
  await page.goBack();
  await tab.sees("#variant", "felli");
  await page.goBack();
  await tab.sees("#turns", "c2-c3");

  await tab.analyse();
  await tab.press("Share");
  await tab.sees('#link-game[aria-disabled="false"]');
  await tab.press("Link to the game");
  await page.waitForURL(/#game=/);
  const link = page.url();
  await tab.press("Close");
  await tab.reload();
  assert.equal(page.url(), link);
  await commentBox(tab).fill("later");
  await page.waitForURL((url) => url.hash === "");

  await tab.load("PGN", `${link.slice(0, 60)}\n${link.slice(60)}`);
  await tab.sees("#turns", /c2-c3$/);
  assert.equal((await listed(tab)).length, 1);
});

test("a rule file is replaced, offered by a link, kept and removed", async (t) => {
  const tab = await open(t);
  await tab.press("New game");
  await tab.upload("#new-rule-set-file", "row.toml", ROW);
  await tab.sees("#new-rule-set-summary", "6 points");
  await tab.press("Cancel");
  await tab.press(/^Rules/);
  await tab.upload("#help-rule-set-file", "row.toml", ROW.replace(" f1", "").replace("w4", "w3"));
  await tab.sees("#help-rule-set-summary", "5 points");
  await tab.upload(
    "#help-rule-set-file",
    "felli.toml",
    `${execFileSync(BINARY, ["variants", "felli"])}`,
  );
  await tab.sees("#help-rule-set-summary", "13 points");
  await tab.reload();
  await tab.press("New game");
  assert.deepEqual(await ownRuleSets(tab), ["felli", "row"]);
  await tab.page.selectOption("#new-rule-set-list", "row");
  await tab.sees("#new-rule-set-summary", "5 points");
  await tab.press("Remove this rule set");
  await tab.lacks("#new-rule-set-keeping");
  assert.deepEqual(await ownRuleSets(tab), ["felli"]);
  await tab.press("Cancel");

  await tab.load("FEN", `#${new URLSearchParams({ variant: ROW })}`);
  await tab.press("New game");
  await tab.page.selectOption("#new-rule-set-list", "row");
  await tab.press("Keep this rule set");
  await tab.sees("#new-rule-set-keeping", "Remove");
  const later = await tab.sibling();
  await later.press("New game");
  assert.deepEqual(await ownRuleSets(later), ["felli", "row"]);
});

test("a file's letters are kept, or it is refused", async (t) => {
  const tab = await open(t);
  const pgn = '[White "José \ufffd"]\n1. c2-c3 *';
  await tab.press("Open");
  await tab.upload("#pgn-file", "old.pgn", Buffer.from(pgn.replace("\ufffd", ""), "latin1"));
  await tab.sees("#open-message", "Line 1 is not UTF-8");
  await tab.upload("#pgn-file", "wide.pgn", Buffer.from(`\ufeff${pgn}`, "utf16le"));
  await tab.sees("#near-name", "José \ufffd");
});

test("the site asks to keep its games for good, and saves them all", SITE_ONLY, async (t) => {
  const tab = await open(t);
  await tab.page.evaluate(() => {
    navigator.storage.persist = async () => document.body.toggleAttribute("data-asked", true);
  });
  for (const turn of ["c2-c3", "d2-c3"]) {
    await tab.newGame({ who: "Two people" });
    await tab.type(turn);
  }
  await tab.sees("body[data-asked]");
  await tab.press("Open");
  await tab.upload("#pgn-file", "all.pgn", await downloaded(tab, "Save all as one PGN"));
  await choose(tab, /^1\. /, "#file-games");
  assert.deepEqual(await tab.turns(1), ["c2-c3"]);
});
