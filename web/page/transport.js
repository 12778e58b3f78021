// Carries requests to the server of `gui`. The static site has web/site/transport.js in its place.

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

export const WHEN_LOST =
  "the server does not answer: run alquerque-engine gui again, and the game goes on";

/** @type {Connect} */
export function connect(path, onReply, onLost) {
  const socket = new WebSocket(`ws://${location.host}${path}`);
  const opened = new Promise((resolve) => socket.addEventListener("open", resolve));
  socket.onmessage = ({ data }) => onReply(JSON.parse(data));
  socket.onclose = onLost;
  return {
    send: (request) => opened.then(() => socket.send(JSON.stringify(request))),
    close() {
      socket.onclose = null;
      opened.then(() => socket.close());
    },
  };
}
