// The dialog that gives out the position and the game: as links, as text, or as a file.

import { attempt, find, onPress, setUsable } from "../dom.js";
import { download } from "../files.js";
import { pgnOf } from "../game/record.js";
import * as address from "../storage/address.js";

/** @import { Game } from "../game/game.js" */
/** @import { Session } from "../game/session.js" */

export class ShareDialog {
  #fenBox = find("fen-text", HTMLInputElement);
  #pgnBox = find("pgn-text", HTMLTextAreaElement);
  /** @type {{game: Game, revision: number, pgn: Promise<string>} | null} */
  #latest = null;
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    const reported = (/** @type {() => Promise<unknown>} */ action) => () =>
      attempt("share-message", action);
    onPress({
      share: reported(() => this.#open()),
      "copy-fen": reported(() => copy(this.#fenBox.value)),
      "copy-pgn": reported(() => copy(this.#pgnBox.value)),
      "link-position": reported(() => {
        return copyLink(address.positionLink(session.shown.ruleSet, this.#fenBox.value));
      }),
      "link-game": reported(async () => copyLink(await address.gameLink(this.#pgnBox.value))),
      "save-pgn": () => download("alquerque.pgn", this.#pgnBox.value),
    });
  }

  /** Keeps the game's PGN at hand, so that it can be saved even if the server goes. */
  sync() {
    const { game } = this.#session;
    if (this.#latest?.game === game && this.#latest.revision === game.revision) return this.#latest;
    const latest = { game, revision: game.revision, pgn: pgnOf(game) };
    latest.pgn.catch(() => {
      if (this.#latest === latest) this.#latest = null;
    });
    this.#latest = latest;
    return latest;
  }

  async #open() {
    const { position } = this.#session.shown;
    const offerGame = (/** @type {boolean} */ ready) =>
      setUsable({ "copy-pgn": ready, "link-game": ready, "save-pgn": ready });
    this.#fenBox.value = position?.fen ?? "";
    setUsable({ "copy-fen": position, "link-position": position });
    this.#pgnBox.value = "";
    offerGame(false);
    find("share-dialog", HTMLDialogElement).showModal();
    this.#pgnBox.value = await this.sync().pgn;
    offerGame(true);
  }
}

/** @param {string} text */
async function copy(text) {
  // A page that is served over plain HTTP has no clipboard.
  if (!navigator.clipboard) throw new Error("this page may not copy: select the text instead");
  await navigator.clipboard.writeText(text);
  return "Copied.";
}

/** @param {string} link */
function copyLink(link) {
  address.display(link);
  const inBar = "The link is in the address bar.";
  return copy(link).then(
    (done) => `${done} ${inBar}`,
    () => inBar,
  );
}
