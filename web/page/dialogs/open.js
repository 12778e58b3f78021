// The dialog that opens one of the user's games, a PGN, a link or a FEN.

import { attempt, find, make, onPress, onSubmit, part, setShown, setText } from "../dom.js";
import { download, onFile, readText } from "../files.js";
import { Game } from "../game/game.js";
import * as rules from "../rules.js";
import * as address from "../storage/address.js";
import { Collection, gameOfListed } from "../storage/collection.js";
import * as games from "../storage/games.js";
import * as library from "../storage/library.js";
import { counted, sentence } from "../text.js";

/** @import { Session } from "../game/session.js" */
/** @import { About } from "../rules.js" */

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
/** How many more rows a list shows at a time. */
const ROWS = 200;
const SEARCH_DELAY_MS = 200;
const CHANGED_ELSEWHERE = "that game has just been changed elsewhere, and is left as it is";
const dialog = find("open-dialog", HTMLDialogElement);
const search = find("game-search", HTMLInputElement);

/** @param {() => Promise<unknown>} action */
const reported = (action) => attempt("open-message", action);

/** @type {(session: Session, about: About) => void} */
export function listenToOpen(session, about) {
  const opener = new Opener(session, about);
  const saved = new SavedList(opener, about);
  onPress({
    open() {
      search.value = "";
      part("recent-games").replaceChildren();
      dialog.showModal();
      reported(() => Promise.all([opener.showCollection(), saved.show(ROWS)]));
    },
    "open-file": () => part("pgn-file").click(),
    "load-pgn": () =>
      reported(() => opener.openPasted(find("pgn-input", HTMLTextAreaElement).value)),
    "more-of-file": () => reported(() => opener.showCollection(ROWS)),
    "save-collection": () => reported(() => opener.saveCollection()),
    "more-games": () => reported(() => saved.show(saved.count + ROWS)),
    "save-all": () => reported(saveAll),
  });
  onFile("pgn-file", (file) => reported(() => opener.openFile(file, file.name)));
  onSubmit("fen-form", () => {
    reported(() => opener.openFen(find("fen-input", HTMLInputElement).value));
  });
  let typing = 0;
  search.addEventListener("input", () => {
    clearTimeout(typing);
    typing = window.setTimeout(() => reported(() => saved.show(ROWS)), SEARCH_DELAY_MS);
  });
}

async function saveAll() {
  await games.flush();
  download("alquerque-games.pgn", (await library.allGames?.()) ?? []);
}

/** Puts games on the board, to be looked at. */
class Opener {
  #session;
  #about;
  #collection = Collection.restore().catch(() => null);
  #rowCount = ROWS;

  /**
   * @param {Session} session
   * @param {About} about
   */
  constructor(session, about) {
    this.#session = session;
    this.#about = about;
  }

  get presentName() {
    return games.placeOf(this.#session.game).name;
  }

  /** @param {string} text */
  async openFen(text) {
    const [{ ruleSet }, hash] = [this.#session.shown, address.hashOf(text)];
    if (hash) return this.openPasted(text);
    this.#analyse(Game.study(ruleSet, await rules.readFen(ruleSet.variant, text)));
  }

  /** @param {string} text */
  async openPasted(text) {
    const hash = address.hashOf(text);
    if (hash) this.#analyse(await address.linkedGame(hash, this.#about));
    else await this.openFile(new Blob([text]), "alquerque.pgn");
  }

  /**
   * Opens the only game of a PGN, or lists several to choose from.
   * @type {(file: Blob, name: string) => Promise<void>}
   */
  async openFile(file, name) {
    const text = await readText(file, this.#about.maxPgnBytes);
    const listed = await rules.listPgn(text, this.#session.shown.ruleSet.variant);
    if (listed.length === 0) throw new Error("the PGN holds no game");
    if (listed.length === 1)
      return this.#analyse(await gameOfListed(listed[0]), listed[0].warnings);
    const collection = Collection.of(name, listed);
    [this.#collection, this.#rowCount] = [Promise.resolve(collection), ROWS];
    try {
      await collection.keep();
    } finally {
      await this.showCollection();
      part("file-games").querySelector("button")?.focus();
    }
  }

  /** @param {library.GameRow} row */
  async openSaved({ name, revision }) {
    const { game: present } = this.#session;
    const { place, isWaiting } = games.standingOf(present);
    const file = revision && place.name !== name ? null : await library.read(name);
    if (file && !revision) return this.openFile(new Blob([file.text]), name);
    // Another tab may have gone on with the present game.
    const isAsShown = file && (isWaiting || place.known.includes(file.revision));
    const game = isAsShown ? present : await games.open(name);
    if (!game) throw new Error("that game has been deleted");
    dialog.close();
    if (game === present) return;
    this.#session.resume(game);
    games.noteOpened(game);
  }

  /** @param {number} more rows than so far */
  async showCollection(more = 0) {
    const collection = await this.#collection;
    if (!collection) return;
    const { listed } = collection;
    this.#rowCount += more;
    const items = listed.slice(0, this.#rowCount).map(({ title, detail }, index) => {
      const edited = games.editedName(collection.originOf(index)) ? " · edited" : "";
      const open = () => this.#openListed(collection, index);
      return item(`${index + 1}. ${title}`, detail + edited, open);
    });
    part("file-games").replaceChildren(...items);
    setText("file-title", `The ${listed.length} games of the PGN`);
    setShown({ "file-section": true, "more-of-file": listed.length > this.#rowCount });
  }

  async saveCollection() {
    const collection = await this.#collection;
    if (collection) download(collection.fileName, await collection.texts(this.#session.game));
  }

  /** @type {(collection: Collection, index: number) => Promise<void>} */
  async #openListed(collection, index) {
    const [{ game: present }, origin] = [this.#session, collection.originOf(index)];
    const isPresent = games.placeOf(present).origin === origin;
    const edited = isPresent ? present : await collection.edited(index, present);
    if (edited === present) return dialog.close();
    const listed = collection.listed[index];
    this.#analyse(edited ?? (await gameOfListed(listed)), edited ? [] : listed.warnings, origin);
  }

  /** @type {(game: Game, warnings?: string[], origin?: string) => void} */
  #analyse(game, warnings = [], origin = undefined) {
    dialog.close();
    this.#session.begin(game, "analysing");
    games.noteOpened(game, origin);
    if (warnings.length > 0) this.#session.tell(warnings.map(sentence).join(" "));
  }
}

/** The user's games, latest first. */
class SavedList {
  count = 0;
  #asked = 0;
  #opener;
  #where;

  /**
   * @param {Opener} opener
   * @param {About} about
   */
  constructor(opener, { gamesFolder }) {
    this.#opener = opener;
    this.#where = gamesFolder ?? "this browser";
  }

  /** @param {number} count */
  async show(count) {
    const asked = ++this.#asked;
    await games.flush();
    const words = search.value.toLowerCase().match(/\S+/g) ?? [];
    const { rows, total } = await library.games(words, count + 1);
    if (asked !== this.#asked) return;
    this.count = count;
    part("recent-games").replaceChildren(...rows.slice(0, count).map((row) => this.#item(row)));
    setShown({ "more-games": rows.length > count, "save-all": library.allGames && total > 0 });
    const kept = total > 0 ? `${counted(total, "game")}, kept` : "Your games will be kept";
    setText("recent-note", `${kept} in ${this.#where}`);
  }

  /** @param {library.GameRow} row */
  #item(row) {
    const { name, title = name, detail, time, revision } = row;
    const open = () => this.#opener.openSaved(row);
    const element = item(title, `${detail} · ${WHEN.format(time)}`, open);
    if (revision && name !== this.#opener.presentName) element.append(forgetButton(row, element));
    return element;
  }
}

/**
 * Deletes a game, and can put it back for as long as the list is shown.
 * @type {(row: library.GameRow, element: HTMLElement) => HTMLElement}
 */
function forgetButton(row, element) {
  const { name, time, revision = "" } = row;
  /** @type {string | undefined} */
  let deleted;
  async function toggle() {
    if (deleted === undefined) {
      const file = await library.read(name);
      if (!(await library.remove(name, [revision]))) throw new Error(CHANGED_ELSEWHERE);
      deleted = file?.text;
    } else {
      const file = { name, text: deleted, time, summary: row };
      if (!(await library.write(file, []))) throw new Error(CHANGED_ELSEWHERE);
      deleted = undefined;
    }
    const isForgotten = element.classList.toggle("forgotten", deleted !== undefined);
    button.textContent = isForgotten ? "Keep" : "Forget";
  }
  let toggled = Promise.resolve();
  const button = make("button", { className: "plain" }, "Forget");
  button.onclick = () => {
    toggled = toggled.then(() => reported(toggle));
  };
  return button;
}

/** @type {(title: string, detail: string, open: () => Promise<void>) => HTMLElement} */
function item(title, detail, open) {
  const label = [make("b", {}, title), make("small", {}, detail)];
  return make("li", {}, make("button", { onclick: () => reported(open) }, ...label));
}
