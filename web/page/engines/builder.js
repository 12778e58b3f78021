// Follows the building of tables and proofs. The server does it, so it outlasts a reload, and
// every tab sees the same build.

import { FULL_STRENGTH } from "../engine.js";
import { Socket } from "../socket.js";

/** @import { Session } from "../game/session.js" */
/** @import { EngineProfile } from "../rules.js" */

/**
 * @typedef {object} Offer
 * @property {number} menNow that the tables reach
 * @property {number} men that they would reach
 * @property {boolean} isLarge whether they may take hours
 * @property {boolean} solves whether the first position would be settled too
 */
/**
 * @typedef {object} BuildStatus
 * @property {Offer | null} offer what the rule set asked about lacks
 * @property {{text: string, fraction: number | null} | null} stage of the build that is running
 * @property {{number: number, text: string, failed: boolean} | null} last the build that last ended
 */

const BUSY_POLL_MS = 250;
/** For a build that another tab begins. */
const IDLE_POLL_MS = 3000;

export class Builder {
  /** @type {BuildStatus | null} */
  status = null;
  #socket = new Socket("/build");
  #variant = "";
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #session;
  #profile;
  #listener;

  /**
   * @param {Session} session
   * @param {EngineProfile} profile
   * @param {{onChange: () => void, onBuilt: () => void}} listener
   */
  constructor(session, profile, listener) {
    this.#session = session;
    this.#profile = profile;
    this.#listener = listener;
  }

  /** Whether tables would make a difference to what is going on. */
  get matters() {
    const { state, game } = this.#session;
    return state === "analysing" || Object.values(game.levels).includes(FULL_STRENGTH);
  }

  sync() {
    const { game, connected } = this.#session;
    const variant = connected && this.#profile.builds ? game.ruleSet.variant : "";
    if (variant === this.#variant) return;
    this.#variant = variant;
    this.status = variant && this.status ? { ...this.status, offer: null } : null;
    this.#ask("status");
  }

  build() {
    this.#ask("build");
  }

  stop() {
    this.#ask("stop");
  }

  /** @param {"status" | "build" | "stop"} ask */
  async #ask(ask) {
    const variant = this.#variant;
    clearTimeout(this.#timer);
    if (!variant) return;
    /** @type {BuildStatus | undefined} */
    const status = await this.#socket.ask({ ask, variant }).catch(this.#session.fail);
    if (!status || variant !== this.#variant) return;
    const [before, { stage, last }] = [this.status, status];
    this.status = status;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#ask("status"), stage ? BUSY_POLL_MS : IDLE_POLL_MS);
    this.#listener.onChange();
    if (!before || !last || last.number === before.last?.number) return;
    this.#listener.onBuilt();
    if (last.failed) this.#session.fail(last.text);
    else this.#session.tell(last.text);
  }
}
