// Chooses what a visitor finds on the board: a link's game, this tab's, the last one that was left
// unfinished, or a new one.

import { newGame, plays } from "./game/lineup.js";
import { Session } from "./game/session.js";
import { Disconnected } from "./socket.js";
import * as address from "./storage/address.js";
import * as recent from "./storage/recent.js";
import { loadSettings } from "./storage/settings.js";
import * as tab from "./storage/tab.js";
import { sentence } from "./text.js";

/** @import { About } from "./rules.js" */
/** @import { RuleSets } from "./storage/rule-sets.js" */

/** @type {(about: About, ruleSets: RuleSets) => Promise<Session>} */
export async function firstSession(about, ruleSets) {
  const { engine, chosen, maxTurns } = about;
  const { lineup, ruleSet } = loadSettings(about, ruleSets);
  const who = plays(engine, ruleSet) ? "engine" : "people";
  const waiting = { ...lineup, who, side: "white", clock: "" };
  const session = new Session(await newGame(waiting, engine, ruleSet, ruleSet.start.fen), maxTurns);
  try {
    const saved = await tab.restore();
    const [key, kept] = recent.list().at(0) ?? [];
    const isWanted = kept && !kept.isOver && (!chosen || chosen.variant === kept.record.variant);
    if (saved) Object.assign(session, saved).changed();
    else if (key && isWanted) session.resume(await recent.open(key, kept));
  } catch (error) {
    // A fresh game would be saved over one that is sound.
    if (error instanceof Disconnected) throw error;
    session.tell(`The saved game cannot be read. ${sentence(error)}`, "error");
  }
  return session;
}

/**
 * Opens the address now and whenever it changes, and clears it once the game has moved on.
 * @type {(session: Session, about: About) => Promise<void>}
 */
export async function followAddress(session, about) {
  async function open() {
    try {
      const game = await address.linkedGame(about);
      if (!game) return;
      const link = location.href;
      session.begin(game, "analysing");
      address.display(link);
    } catch (error) {
      session.tell(`The link cannot be opened. ${sentence(error)}`, "error");
    }
  }
  await open();
  addEventListener("hashchange", open);
  let { node } = session;
  session.addEventListener("change", () => {
    if (session.node !== node) address.clear();
    node = session.node;
  });
}
