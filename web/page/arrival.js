// Chooses what a visitor finds on the board: a link's game, this tab's, the last one that was left
// unfinished, or a new one. From then on it keeps the games, the tab and the address up to date.

import { setShown, setText } from "./dom.js";
import { newGame, plays } from "./game/lineup.js";
import { Session } from "./game/session.js";
import * as rules from "./rules.js";
import { Disconnected } from "./socket.js";
import * as address from "./storage/address.js";
import * as games from "./storage/games.js";
import * as library from "./storage/library.js";
import { loadSettings } from "./storage/settings.js";
import * as tab from "./storage/tab.js";
import { sentence } from "./text.js";

/** @import { Game } from "./game/game.js" */
/** @import { About } from "./rules.js" */
/** @import { RuleSets } from "./storage/rule-sets.js" */

const RETRY_MS = 700;

/** @type {(about: About, ruleSets: RuleSets) => Promise<Session>} */
export async function arrive(about, ruleSets) {
  const { lineup, ruleSet } = loadSettings(about, ruleSets);
  const who = plays(about.engine, ruleSet) ? "engine" : "people";
  const waiting = { ...lineup, who, side: "white", clock: "" };
  const freshGame = () => newGame(waiting, about.engine, ruleSet, ruleSet.start.fen);
  const session = new Session(await freshGame(), about.maxTurns, about.engine);
  const visit = new Visit(session, about, freshGame);
  await visit.begin();
  keepUpToDate(session, visit, ruleSets);
  rules.connection.addEventListener("lost", () => session.setConnected(false));
  setInterval(async () => {
    if (session.connected || !(await rules.about().catch(() => null))) return;
    session.setConnected(true);
    games.flush();
  }, RETRY_MS);
  return session;
}

/** Puts on the board what each entry of the tab's history had there. */
class Visit {
  /** While the board has yet to catch up with the address. @type {object | null} */
  travel = null;
  #session;
  #about;
  #freshGame;

  /**
   * @param {Session} session
   * @param {About} about
   * @param {() => Promise<Game>} freshGame
   */
  constructor(session, about, freshGame) {
    this.#session = session;
    this.#about = about;
    this.#freshGame = freshGame;
  }

  async begin() {
    const session = this.#session;
    /** @type {string[]} */
    const problems = [];
    const noting = (/** @type {string} */ problem) => (/** @type {unknown} */ error) => {
      // A fresh game would take the place of the tab's own.
      if (error instanceof Disconnected) throw error;
      problems.push(`${problem} ${sentence(error)}`);
    };
    await games.bringOver().catch(noting("A game is left in this browser’s storage."));
    const saved = await tab.restore().catch(noting("The saved game cannot be read."));
    if (saved) {
      Object.assign(session, saved.parts).changed();
      // It may be of an earlier release, and a link is about to take its place.
      games.keep(session.game);
    }
    if (saved?.link && saved.link === location.hash) address.display(session, saved.link);
    else if (saved || address.hashOf(location.hash)) await this.followHistory(Boolean(saved?.link));
    else await this.#resumeLatest().catch(noting("The last game cannot be opened."));
    if (problems.length > 0) session.tell(problems.join(" "), "error");
    addEventListener("popstate", () => this.followHistory(address.displayedHash() !== ""));
  }

  async #resumeLatest() {
    const [latest] = (await library.games([], 1)).rows;
    const game = latest?.revision ? await games.open(latest.name) : null;
    const { chosen } = this.#about;
    if (!game || game.result || (chosen && chosen.variant !== game.ruleSet.variant)) return;
    this.#session.resume(game);
    games.noteOpened(game);
  }

  /** @param {boolean} leavesLink whether the board shows the link of another entry */
  async followHistory(leavesLink) {
    const [session, hash, travel] = [this.#session, address.hashOf(location.hash), {}];
    this.travel = travel;
    try {
      const game = await (hash ? address.linkedGame(hash, this.#about) : this.#left(leavesLink));
      if (!game || this.travel !== travel) return;
      if (hash) session.begin(game, "analysing");
      else session.resume(game);
      games.noteOpened(game);
      if (hash) address.display(session, hash);
    } catch (error) {
      session.tell(`The ${hash ? "link" : "game"} cannot be opened. ${sentence(error)}`, "error");
    } finally {
      if (this.travel === travel) this.travel = null;
    }
  }

  /** The game that was left at this entry, unless it is on the board. @param {boolean} leavesLink */
  async #left(leavesLink) {
    const name = history.state?.name;
    const isShown = name === games.placeOf(this.#session.game).name;
    if (name && isShown) return null;
    return (name && (await games.open(name))) || (leavesLink ? this.#freshGame() : null);
  }
}

/** @type {(session: Session, visit: Visit, ruleSets: RuleSets) => void} */
function keepUpToDate(session, visit, ruleSets) {
  /** @type {Game | null} */
  let last = null;
  let isDue = false;

  function save() {
    const { game } = session;
    if (last !== game) {
      // Its clock has run since its last change.
      if (last) games.keep(last);
      ruleSets.offer(game.ruleSet);
    }
    [last, isDue] = [game, false];
    games.keep(game);
    saveTab();
  }

  function saveTab() {
    if (!visit.travel) address.follow(session);
    tab.save(session, address.displayedHash());
    const cause = games.failure && sentence(games.failure);
    setShown({ unsaved: cause });
    if (cause) setText("unsaved", `The board cannot keep the game. ${cause} Save it with Share.`);
  }

  session.addEventListener("change", () => {
    // Whoever has opened a game must first be able to say that it is only being looked at.
    if (!isDue) queueMicrotask(save);
    isDue = true;
  });
  games.saving.addEventListener("change", saveTab);
  // A phone may end a hidden tab with no further word.
  document.addEventListener("visibilitychange", save);
  addEventListener("pagehide", save);
  save();
}
