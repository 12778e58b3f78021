// Carries requests to the server of `gui`. The static site has web/site/transport.js in its place.

import * as browser from "./storage/browser.js";

/** @typedef {{id: number}} Request */
/** @typedef {{id: number, progress?: unknown, answer?: unknown, error?: string}} Reply */
/** @typedef {{send: (request: Request) => void, close: () => void}} Connection */
/**
 * @callback Connect
 * @param {string} path
 * @param {(reply: Reply) => void} onReply
 * @param {() => void} onLost not called after `close`
 * @returns {Connection}
 */

const WHEN_AWAY =
  "the server does not answer: run alquerque-engine gui again, and the game goes on";
const WHEN_REFUSED =
  "this address lacks the server's secret: first open the one that alquerque-engine gui printed";
/** Links leave the secret out. Unlike a cookie, this storage is not shared with other ports. */
const TOKEN_KEY = "alquerque.token";
const givenToken = new URLSearchParams(location.search).get("token");

export let WHEN_LOST = WHEN_AWAY;

/** @type {Connect} */
export function connect(path, onReply, onLost) {
  const token = givenToken ?? browser.read("localStorage", TOKEN_KEY) ?? "";
  const query = new URLSearchParams({ token });
  const socket = new WebSocket(`ws://${location.host}${path}?${query}`);
  const opened = new Promise((resolve) => socket.addEventListener("open", resolve));
  opened.then(() => browser.write("localStorage", TOKEN_KEY, token));
  socket.onmessage = ({ data }) => onReply(JSON.parse(data));
  socket.onclose = async () => {
    // A WebSocket does not tell why it failed.
    const answer = await fetch(`/?${query}`, { method: "HEAD" }).catch(() => null);
    WHEN_LOST = answer?.status === 403 ? WHEN_REFUSED : WHEN_AWAY;
    if (socket.onclose) onLost();
  };
  return {
    send: (request) => opened.then(() => socket.send(JSON.stringify(request))),
    close() {
      socket.onclose = null;
      opened.then(() => socket.close());
    },
  };
}
