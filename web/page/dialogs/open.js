// The dialog that opens a recent game, a PGN or a FEN.

import { attempt, find, make, onPress, onSubmit, part, setShown, setText } from "../dom.js";
import { onFile, readText } from "../files.js";
import { Game } from "../game/game.js";
import { gameOf } from "../game/record.js";
import * as rules from "../rules.js";
import * as recent from "../storage/recent.js";
import { sentence } from "../text.js";

/** @import { Session } from "../game/session.js" */
/** @import { About } from "../rules.js" */

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const dialog = find("open-dialog", HTMLDialogElement);

/** @param {() => Promise<unknown>} action */
const reported = (action) => attempt("open-message", action);

/** @type {(session: Session, about: About) => void} */
export function listenToOpen(session, { maxPgnBytes }) {
  onPress({
    open() {
      setText("open-message", "");
      listRecent(session);
      dialog.showModal();
    },
    "open-file": () => part("pgn-file").click(),
    "load-pgn": () => openPgn(new Blob([find("pgn-input", HTMLTextAreaElement).value])),
  });
  onFile("pgn-file", openPgn);
  onSubmit("fen-form", () => reported(() => openFen(session)));

  /** @param {Blob} source */
  function openPgn(source) {
    reported(async () => listGames(session, await readText(source, maxPgnBytes)));
  }
}

/** @param {Session} session */
async function openFen(session) {
  const { ruleSet } = session.shown;
  const start = await rules.readFen(ruleSet.variant, find("fen-input", HTMLInputElement).value);
  dialog.close();
  session.begin(Game.study(ruleSet, start), "analysing");
}

/**
 * Opens the only game of a PGN, or lists several to choose from. The list stays for the next time.
 * @type {(session: Session, text: string) => Promise<void>}
 */
async function listGames(session, text) {
  const { variant } = session.shown.ruleSet;
  /** @param {number} index */
  async function openGame(index) {
    const { warnings, record } = await rules.readPgn(text, variant, index);
    const game = await gameOf(record);
    dialog.close();
    session.begin(game, "analysing");
    if (warnings.length > 0) session.tell(warnings.map(sentence).join(" "));
  }
  const games = await rules.listPgn(text, variant);
  if (games.length < 2) return openGame(0);
  const items = games.map(({ title, detail }, index) =>
    item(`${index + 1}. ${title}`, detail, () => openGame(index)),
  );
  part("file-games").replaceChildren(...items);
  setText("file-title", `The ${games.length} games of the PGN`);
  setShown({ "file-section": true });
  items[0].querySelector("button")?.focus();
}

/** @param {Session} session */
function listRecent(session) {
  const items = recent.list().map(([key, kept]) => {
    const row = item(kept.title, `${kept.summary} · ${WHEN.format(kept.time)}`, async () => {
      const game = await recent.open(key, kept);
      dialog.close();
      session.resume(game);
    });
    const toggle = make("button", { className: "plain" }, "Forget");
    toggle.onclick = () => {
      const isForgotten = row.classList.toggle("forgotten");
      if (isForgotten) recent.forget(key);
      else recent.put(key, kept);
      toggle.textContent = isForgotten ? "Keep" : "Forget";
    };
    if (key !== recent.keyOf(session.game)) row.append(toggle);
    return row;
  });
  part("recent-games").replaceChildren(...items);
  const keeping = `This browser keeps the latest ${recent.MAX_GAMES}.`;
  setText("recent-note", items.length > 0 ? keeping : "Your games will be kept here.");
}

/** @type {(title: string, detail: string, open: () => Promise<void>) => HTMLElement} */
function item(title, detail, open) {
  const label = [make("b", {}, title), make("small", {}, detail)];
  return make("li", {}, make("button", { onclick: () => reported(open) }, ...label));
}
