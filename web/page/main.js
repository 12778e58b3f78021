// Joins the parts: the session changes, the engines follow it, and the views draw it.

import { Adviser } from "./adviser.js";
import { showAnalysis } from "./analysis-panel.js";
import { Board } from "./board.js";
import { listen } from "./board-input.js";
import { Builder } from "./builder.js";
import { listenToControls } from "./controls.js";
import { button, oncePerFrame, part, setText } from "./dom.js";
import { Editor } from "./editor.js";
import { Entry } from "./entry.js";
import { GameView } from "./game-view.js";
import { firstGame, NewGameDialog } from "./new-game.js";
import { readFen } from "./notation.js";
import { Opponents } from "./opponents.js";
import { listenToGraph, showReview } from "./review-panel.js";
import * as rules from "./rules.js";
import { showSeats } from "./seats.js";
import { Session } from "./session.js";
import { showStatus } from "./status.js";
import { restore, save } from "./storage.js";
import { sentence } from "./text.js";
import { listenToTransfer } from "./transfer.js";
import { TurnList } from "./turn-list.js";

const CLOCK_TICK_MS = 100;

/** @param {rules.About} about */
async function openSession(about) {
  try {
    return (await restore()) ?? new Session(await firstGame(about));
  } catch (error) {
    const session = new Session(await firstGame(about));
    session.tell(`The saved game cannot be read. ${sentence(error)}`, true);
    return session;
  }
}

async function start() {
  const about = await rules.about();
  const session = await openSession(about);
  const board = new Board();
  const gameView = new GameView(board);
  const turnList = new TurnList(session);
  const opponents = new Opponents(session, () => board.atRest());
  const adviser = new Adviser(session, oncePerFrame(draw));
  const builder = new Builder(session, about, () => {
    // An engine looks for tables only when it starts.
    opponents.restart();
    adviser.restart();
    follow();
  });
  const newGame = new NewGameDialog(session, about);
  const editor = new Editor(session, about, newGame, draw);
  const entry = new Entry(session, (moved) => {
    draw();
    if (moved) board.animate(moved, readFen(session.fen).side);
  });

  function draw() {
    const editing = session.mode === "editing";
    document.body.dataset.mode = session.mode;
    part("editor").hidden = !editing;
    part("game").hidden = editing;
    if (editing) board.show(editor.draft, session.flipped);
    else gameView.show(session, entry, adviser);
    showSeats(session);
    showStatus(session, entry);
    showAnalysis(session, adviser);
    showReview(session, adviser);
    turnList.show();
  }

  function follow() {
    entry.sync();
    opponents.sync();
    adviser.sync();
    builder.sync();
    draw();
    save(session);
  }

  listen(board, {
    choose: (point) => (session.mode === "editing" ? editor : entry).choose(point),
    drop: (from, to) => entry.drop(from, to),
  });
  listenToControls(session, entry, adviser);
  listenToTransfer(session, about);
  listenToGraph(session);
  button("new-game").onclick = button("play-again").onclick = () => newGame.open();
  button("edit").onclick = () => editor.open();
  session.addEventListener("change", follow);
  window.addEventListener("pagehide", () => save(session));
  setInterval(() => {
    if (!session.game.clock || !session.mover) return;
    session.watchFlag();
    showSeats(session);
  }, CLOCK_TICK_MS);
  follow();
}

start().catch((error) => setText(part("detail"), sentence(error)));
