// Waits for a server that has gone to come back.

import * as rules from "./rules.js";

/** @import { Session } from "./game/session.js" */

const RETRY_MS = 700;

/** @param {Session} session */
export function watchConnection(session) {
  rules.connection.addEventListener("lost", () => session.setConnected(false));
  setInterval(async () => {
    if (!session.connected && (await rules.about().catch(() => null))) session.setConnected(true);
  }, RETRY_MS);
}
