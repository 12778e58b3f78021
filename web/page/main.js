// Joins the parts: the session changes, the engines follow it, and the views draw it.

import { arrive } from "./arrival.js";
import { Board } from "./board/board.js";
import { listen } from "./board/input.js";
import { View } from "./board/view.js";
import { listenToDetails, showDetails } from "./dialogs/details.js";
import { listenToHelp, showRules } from "./dialogs/help.js";
import { NewGameDialog } from "./dialogs/new-game.js";
import { listenToOpen } from "./dialogs/open.js";
import { listenToShare } from "./dialogs/share.js";
import { onChoice, oncePerFrame, setText } from "./dom.js";
import { Adviser } from "./engines/adviser.js";
import { Builder } from "./engines/builder.js";
import { Opponents } from "./engines/opponents.js";
import { Reviewer } from "./engines/reviewer.js";
import { Entry } from "./game/entry.js";
import { Tutor } from "./lessons/tutor.js";
import { listenToAnalysis, listenToBuild, showAnalysis, showBuild } from "./panels/analysis.js";
import { keepingFocus, listenToControls, showControls } from "./panels/controls.js";
import { Editor } from "./panels/editor.js";
import { listenToNotes, showNotes } from "./panels/notes.js";
import { listenToReview, showReview } from "./panels/review.js";
import { showClocks, showSeats } from "./panels/seats.js";
import { showStatus } from "./panels/status.js";
import { TurnList } from "./panels/turn-list.js";
import * as rules from "./rules.js";
import { RuleSets } from "./storage/rule-sets.js";
import { sentence } from "./text.js";

const CLOCK_TICK_MS = 100;
const RETRY_MS = 2000;

/** Tries until it succeeds, and meanwhile says what is wrong. */
async function load() {
  for (;;) {
    try {
      const about = await rules.about();
      const ruleSets = await RuleSets.load(about);
      return { about, ruleSets, session: await arrive(about, ruleSets) };
    } catch (error) {
      setText("loading", sentence(error));
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

async function start() {
  const { about, ruleSets, session } = await load();
  const board = new Board(session.game.ruleSet);
  const view = new View(board);
  const turnList = new TurnList(session);
  const newGame = new NewGameDialog(session, about, ruleSets);
  const editor = new Editor(session, ruleSets, newGame);
  const entry = new Entry(session, (moved) => {
    adviser.follow(entry);
    draw();
    if (moved) board.animate(moved, session.node.position.side);
  });

  const tutor = new Tutor(session, about, board, view);
  const drawSoon = oncePerFrame(draw);
  const opponents = new Opponents(session, () => board.atRest());
  const adviser = new Adviser(session, drawSoon);
  const reviewer = new Reviewer(session, about.engine, drawSoon);
  const builder = new Builder(session, about.engine, {
    onChange: drawSoon,
    // An engine looks for tables only when it starts.
    onBuilt() {
      opponents.restart();
      adviser.restart();
    },
  });

  function draw() {
    if (tutor.current) return;
    keepingFocus(board, () => {
      document.body.dataset.state = session.state;
      editor.show();
      view.show(session, entry, adviser);
      showSeats(session, board.scene);
      showStatus(session, entry, adviser);
      showControls(session, entry);
      showRules(session);
      showAnalysis(session, adviser);
      showBuild(session, builder);
      showReview(session, reviewer);
      showDetails(session);
      showNotes(session);
      turnList.show();
    });
  }

  function follow() {
    for (const follower of [entry, opponents, adviser, reviewer, builder]) follower.sync();
    draw();
  }

  listen(board, {
    choose(point, isRepeat) {
      if (session.draft) editor.choose(point);
      else if (!isRepeat) (tutor.current?.entry ?? entry).choose(point);
    },
    drop: (from, to) => (tutor.current?.entry ?? entry).drop(from, to),
  });
  listenToControls(session, entry, adviser);
  listenToAnalysis(session);
  listenToBuild(builder);
  listenToReview(session, reviewer);
  listenToNotes(session);
  listenToDetails(session);
  listenToOpen(session, about);
  listenToShare(session);
  listenToHelp(session, ruleSets, newGame);
  for (const dialog of document.querySelectorAll("dialog")) {
    onChoice(dialog.id, (value) => value === "close" && dialog.close());
  }
  session.addEventListener("change", follow);
  addEventListener("tableschange", () => {
    adviser.restart();
    adviser.sync();
  });
  setInterval(() => {
    if (!session.game.clock || !session.mover) return;
    session.watchFlag();
    showClocks(session);
  }, CLOCK_TICK_MS);
  follow();
}

start();
