// Keeps the game across a reload. Session storage is the tab's own, so tabs never share a game.

import { Clock } from "./clock.js";
import * as rules from "./rules.js";
import { Session } from "./session.js";

const KEY = "alquerque";
const VERSION = 1;

/** @param {Session} session */
export function save({ game, variation, mode, ply, flipped }) {
  const saved = {
    version: VERSION,
    game: { ...game, line: rules.upTo(game.line) },
    variation: variation && { ...variation, line: rules.upTo(variation.line) },
    mode: mode === "editing" ? "paused" : mode,
    ply,
    flipped,
  };
  try {
    sessionStorage.setItem(KEY, JSON.stringify(saved));
  } catch (error) {
    console.warn("The game will not survive a reload:", error);
  }
}

/** The session as it was saved, if one was. Throws if it cannot be read. */
export async function restore() {
  const text = sessionStorage.getItem(KEY);
  if (text === null) return null;
  const { version, game, variation, mode, ply, flipped } = JSON.parse(text);
  if (version !== VERSION) throw new Error(`its format is version ${version}`);
  const line = await rules.replay(game.line);
  const session = new Session({ ...game, line, clock: game.clock && new Clock(game.clock) });
  session.variation = variation && { ...variation, line: await rules.replay(variation.line) };
  Object.assign(session, { mode, flipped });
  session.show(ply);
  return session;
}
