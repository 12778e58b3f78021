// The dialog that gives out the position and the game: as links, as text, or as a file.

import { attempt, find, onPress, setUsable } from "../dom.js";
import { download } from "../files.js";
import { pgnOf } from "../game/record.js";
import * as address from "../storage/address.js";

/** @import { Session } from "../game/session.js" */

const fenBox = find("fen-text", HTMLInputElement);
const pgnBox = find("pgn-text", HTMLTextAreaElement);

/** @type {(action: () => Promise<unknown>) => () => Promise<void>} */
const reported = (action) => () => attempt("share-message", action);

/** @param {boolean} isReady */
const offerGame = (isReady) =>
  setUsable({ "copy-pgn": isReady, "link-game": isReady, "save-pgn": isReady });

/** @param {Session} session */
export function listenToShare(session) {
  // Safari lets a page copy only in the click itself, so both links are made beforehand.
  const links = { position: "", game: "" };
  /** Whether the game has stood still since, so that the links tell what is on the board. */
  let isCurrent = () => false;

  async function open() {
    const { game, node, shown } = session;
    const { end } = game;
    isCurrent = () => session.game === game && session.node === node && game.end === end;
    fenBox.value = shown.position?.fen ?? "";
    links.position = address.positionLink(shown.ruleSet, fenBox.value);
    setUsable({ "copy-fen": shown.position, "link-position": shown.position });
    pgnBox.value = "";
    offerGame(false);
    find("share-dialog", HTMLDialogElement).showModal();
    const pgn = await pgnOf(game);
    links.game = await address.gameLink(pgn);
    pgnBox.value = pgn;
    offerGame(true);
  }

  /** @param {string} link */
  function copyLink(link) {
    if (!isCurrent()) return copy(link);
    address.display(session, new URL(link).hash);
    const inBar = "The link is in the address bar.";
    return copy(link).then(
      (done) => `${done} ${inBar}`,
      () => inBar,
    );
  }

  onPress({
    share: reported(open),
    "copy-fen": reported(() => copy(fenBox.value)),
    "copy-pgn": reported(() => copy(pgnBox.value)),
    "link-position": reported(() => copyLink(links.position)),
    "link-game": reported(() => copyLink(links.game)),
    "save-pgn": () => download("alquerque.pgn", [pgnBox.value]),
  });
}

/** @param {string} text */
export async function copy(text) {
  // A page that is served over plain HTTP has no clipboard.
  if (!navigator.clipboard) throw new Error("this page may not copy: select the text instead");
  await navigator.clipboard.writeText(text);
  return "Copied.";
}
