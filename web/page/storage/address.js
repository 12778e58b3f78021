// A position or a game in the page's address. It follows the "#", so no server ever sees it.

import { Game } from "../game/game.js";
import { gameOf } from "../game/record.js";
import * as rules from "../rules.js";

/** @import { About, RuleSet } from "../rules.js" */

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

/**
 * Puts a link in the address bar, noting that a reload need not open it again.
 * @param {string} url
 */
export const display = (url) => history.replaceState("opened", "", url);

/** For when the address no longer tells what is on the board. */
export function clear() {
  if (location.hash) history.replaceState(null, "", link({}));
}

/**
 * The game that the address holds, unless this tab has opened it already.
 * @param {About} about
 */
export async function linkedGame({ ruleSets, maxPgnBytes }) {
  if (history.state === "opened") return null;
  const fields = new URLSearchParams(location.hash.slice(1));
  const [variant, fen, packed] = ["variant", "fen", "game"].map((name) => fields.get(name));
  if (packed !== null) {
    const pgn = await unpack(packed, maxPgnBytes);
    return gameOf((await rules.readPgn(pgn, ruleSets[0].variant, 0)).record);
  }
  if (variant === null && fen === null) return null;
  const ruleSet = await rules.ruleSet(variant ?? ruleSets[0].variant);
  return Game.study(ruleSet, await rules.readFen(ruleSet.variant, fen ?? ruleSet.start.fen));
}

/** @param {Record<string, string>} fields */
function link(fields) {
  const url = new URL(location.href);
  url.hash = `${new URLSearchParams(fields)}`.replaceAll("%2F", "/");
  return url.href;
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
