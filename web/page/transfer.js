// The dialog that takes FEN and PGN in and out.

import { button, find, make, part, setText } from "./dom.js";
import { gameOf, person } from "./new-game.js";
import * as rules from "./rules.js";
import { sentence } from "./text.js";

/** @import { About } from "./rules.js" */
/** @import { Session } from "./session.js" */

const dialog = find("transfer-dialog", HTMLDialogElement);
const fenBox = find("fen-text", HTMLInputElement);
const pgnBox = find("pgn-text", HTMLTextAreaElement);
const picker = find("pgn-file", HTMLInputElement);

/** @type {(session: Session, about: About) => void} */
export function listenToTransfer(session, { maxPgnBytes }) {
  /** @param {Blob} source */
  async function loadPgn(source) {
    if (source.size > maxPgnBytes) throw new Error(`a PGN may have ${maxPgnBytes} bytes at most`);
    const record = await rules.readPgn(await source.text(), session.line.variant);
    const game = gameOf(record.line, { white: person(record.white), black: person(record.black) });
    dialog.close();
    session.begin({ ...game, verdict: record.result }, "analysing");
    if (record.more) session.tell("This is the first of several games in the PGN.");
  }

  button("transfer").onclick = attempt(async () => {
    const { line, players } = session.game;
    fenBox.value = session.fen;
    pgnBox.value = "";
    dialog.showModal();
    const names = { white: players.white.name, black: players.black.name };
    pgnBox.value = await rules.writePgn({ line, ...names, result: session.result });
  });
  button("load-fen").onclick = attempt(async () => {
    const game = { variant: session.line.variant, start: fenBox.value, turns: [] };
    session.begin(gameOf(await rules.replay(game)), "analysing");
    dialog.close();
  });
  button("load-pgn").onclick = attempt(() => loadPgn(new Blob([pgnBox.value])));
  button("open-pgn").onclick = () => picker.click();
  picker.onchange = attempt(async () => {
    const [file] = picker.files ?? [];
    picker.value = "";
    if (file) await loadPgn(file);
  });
  button("copy-fen").onclick = attempt(() => copy(fenBox.value));
  button("copy-pgn").onclick = attempt(() => copy(pgnBox.value));
  button("save-pgn").onclick = () => {
    const href = `data:application/x-chess-pgn;charset=utf-8,${encodeURIComponent(pgnBox.value)}`;
    make("a", { href, download: "alquerque.pgn" }).click();
  };
}

/** @param {string} text */
async function copy(text) {
  await navigator.clipboard.writeText(text);
  say("Copied.", false);
}

/** @param {() => Promise<void>} action */
function attempt(action) {
  return () => {
    say("", false);
    action().catch((error) => say(sentence(error), true));
  };
}

/** @type {(text: string, error: boolean) => void} */
function say(text, error) {
  setText(part("transfer-message"), text);
  part("transfer-message").classList.toggle("error", error);
}
