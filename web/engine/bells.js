// Lets a page tell a busy worker that an urgent command has come.
//
// A searching worker cannot read its messages, and shared memory needs special headers from the
// server. But it can ask, and wait for the answer, whether the address of a blob has been revoked.

/** @typedef {Record<string, string>} Addresses Of each urgent command's next bell. */

/** Each look costs a round trip to the browser's main process. */
const LOOK_INTERVAL_MS = 25;

const newBell = () => URL.createObjectURL(new Blob());

/** The page's end. */
export class Bells {
  /** @type {Addresses} */
  addresses = { stop: newBell(), ponderhit: newBell(), isready: newBell() };

  /**
   * Rings the bell of a line that is urgent, and returns its address.
   * @param {string} line
   */
  ringFor(line) {
    const command = line.trim() === "quit" ? "stop" : line.trim();
    if (!Object.hasOwn(this.addresses, command)) return;
    const address = this.addresses[command];
    URL.revokeObjectURL(address);
    this.addresses[command] = newBell();
    return address;
  }

  dispose() {
    for (const address of Object.values(this.addresses)) URL.revokeObjectURL(address);
  }
}

/**
 * The worker's end: a function for a search to poll, which yields each command once its bell rings.
 * @param {Addresses} addresses
 * @param {Set<string>} heard collects the addresses that have rung
 * @returns {() => string | undefined}
 */
export function listen(addresses, heard) {
  let silent = Object.entries(addresses);
  let lastLook = performance.now();
  return () => {
    if (performance.now() - lastLook < LOOK_INTERVAL_MS) return;
    const rung = silent.find(([, address]) => hasRung(address));
    lastLook = performance.now();
    if (!rung) return;
    silent = silent.filter((bell) => bell !== rung);
    heard.add(rung[1]);
    return rung[0];
  };
}

/** @param {string} address */
function hasRung(address) {
  const request = new XMLHttpRequest();
  try {
    request.open("GET", address, false);
    request.send();
    return false;
  } catch {
    return true;
  }
}
