// A position or a game in the page's address. It follows the "#", so no server ever sees it.

import { Game } from "../game/game.js";
import { gameOf } from "../game/record.js";
import * as rules from "../rules.js";
import * as games from "./games.js";

/** @import { Session } from "../game/session.js" */
/** @import { About, RuleSet } from "../rules.js" */

/** The address as the visit began, with the server's secret if it had that. */
const HOME = location.pathname + location.search;

/** The link in the address bar, and what it tells of. */
let displayed = /** @type {{hash: string, game: Game, subject: string} | null} */ (null);

/** @type {(ruleSet: RuleSet, fen: string) => string} */
export function positionLink({ variant }, fen) {
  return link({ variant, fen });
}

/** @param {string} pgn */
export async function gameLink(pgn) {
  const packed = new Blob([pgn]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return link({ game: base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "") });
}

/** From the "#" on, if a text is a link, perhaps broken over lines. @param {string} text */
export function hashOf(text) {
  const isLink = /^\s*<?(https?:\/\/[^\s#]*)?#(\S*&)?(variant|fen|game)=/.test(text);
  return isLink ? text.slice(text.indexOf("#")).replace(/[\s>]/g, "") : null;
}

/** @type {(hash: string, about: About) => Promise<Game>} */
export async function linkedGame(hash, { ruleSets, maxPgnBytes }) {
  const fields = new URLSearchParams(hash.slice(1));
  const [variant, fen, packed] = ["variant", "fen", "game"].map((name) => fields.get(name));
  if (packed !== null) {
    return gameOf(await rules.readPgn(await unpack(packed, maxPgnBytes)));
  }
  const ruleSet = await rules.ruleSet(variant ?? ruleSets[0].variant);
  return Game.study(ruleSet, await rules.readFen(ruleSet.variant, fen ?? ruleSet.start.fen));
}

/** The link in the address bar, from its "#" on, if it tells what is on the board. */
export const displayedHash = () => displayed?.hash ?? "";

/**
 * Puts a link to what is on the board in the address bar, for as long as that stays so.
 * @type {(session: Session, hash: string) => void}
 */
export function display(session, hash) {
  history.replaceState(history.state, "", location.pathname + hash);
  displayed = { hash: location.hash, game: session.game, subject: subjectOf(session, hash) };
}

/**
 * Takes away a link that no longer holds, and notes the game's file for when Back returns here.
 * @param {Session} session
 */
export function follow(session) {
  const { game } = session;
  const holds =
    displayed?.game === game &&
    displayed.hash === location.hash &&
    displayed.subject === subjectOf(session, displayed.hash);
  if (!holds) displayed = null;
  const { name } = games.placeOf(game);
  if (name === history.state?.name && (holds || !location.hash)) return;
  history.replaceState({ name }, "", holds ? location.href : HOME);
}

/** @type {(session: Session, hash: string) => string} */
function subjectOf({ game, shown }, hash) {
  const isOfGame = new URLSearchParams(hash.slice(1)).has("game");
  return isOfGame ? games.contentOf(game) : `${shown.ruleSet.variant} ${shown.position?.fen}`;
}

/** It is for others, so it leaves out the server's secret. @param {Record<string, string>} fields */
function link(fields) {
  const hash = `${new URLSearchParams(fields)}`.replaceAll("%2F", "/");
  return `${location.origin}${location.pathname}#${hash}`;
}

/** @type {(packed: string, maxBytes: number) => Promise<string>} */
async function unpack(packed, maxBytes) {
  let size = 0;
  const limit = new TransformStream({
    transform(chunk, output) {
      size += chunk.length;
      if (size > maxBytes) output.error();
      else output.enqueue(chunk);
    },
  });
  try {
    const binary = atob(packed.replaceAll("-", "+").replaceAll("_", "/"));
    const bytes = new Blob([Uint8Array.from(binary, (byte) => byte.charCodeAt(0))]).stream();
    const text = bytes.pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit);
    return await new Response(text).text();
  } catch {
    throw new Error(size > maxBytes ? "its game is too large" : "it is cut short or damaged");
  }
}
