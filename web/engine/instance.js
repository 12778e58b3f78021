// Loads the WebAssembly module, and gives it the imports that wasm/src/host.rs declares.

/** @typedef {"feed" | "add_rule_set" | "answer" | "begin_job" | "supply" | "resume_job"} Export */
/**
 * Calls an export, which takes `inputs` in order.
 * @typedef {(name: Export, inputs: (string | Uint8Array)[], ...numbers: number[]) => number} Call
 */

export const isNode = Boolean(globalThis.process?.versions?.node);

/** @type {(source?: WebAssembly.Module | URL) => Promise<WebAssembly.Module>} */
export async function compile(source = new URL("alquerque-engine.wasm", import.meta.url)) {
  if (source instanceof WebAssembly.Module) return source;
  if (source.protocol === "file:") {
    const { readFile } = await importFromNode("fs/promises");
    return WebAssembly.compile(await readFile(source));
  }
  const response = await fetch(source);
  if (!response.ok) throw new Error(`${source} cannot be loaded: status ${response.status}`);
  // Not as a stream, which would need the server to know the media type.
  return WebAssembly.compile(await response.arrayBuffer());
}

/**
 * The name is computed so that a bundler for browsers leaves it alone.
 * @type {(name: string) => Promise<any>}
 */
export const importFromNode = (name) =>
  import(/* webpackIgnore: true */ /* @vite-ignore */ `node:${name}`);

/**
 * @param {WebAssembly.Module} module
 * @param {(text: string) => void} onOutput must not throw, nor call the module
 * @param {() => string | undefined} [poll] asked during a session's searches; the same holds
 * @returns {Promise<Call>}
 */
export async function instantiate(module, onOutput, poll) {
  const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];
  /** @type {Uint8Array[]} */
  let queue = [];
  /** @type {(address: number, length: number) => Uint8Array} */
  const view = (address, length) => new Uint8Array(memory.buffer, address >>> 0, length);
  /** @type {Record<string, (address: number, length: number) => unknown>} */
  const host = {
    now: () => performance.now(),
    random: Math.random,
    poll() {
      const lines = poll?.();
      return lines !== undefined && queue.push(encoder.encode(lines)) > 0;
    },
    input_length: () => queue[0].length,
    take_input: (address) => view(address, queue[0].length).set(queue.shift() ?? []),
    output: (address, length) => onOutput(decoder.decode(view(address, length))),
    fail(address, length) {
      throw new Error(`the engine ${decoder.decode(view(address, length))}`);
    },
  };
  const instance = await WebAssembly.instantiate(module, { host });
  const memory = /** @type {WebAssembly.Memory} */ (instance.exports.memory);
  const exports = /** @type {Record<string, (...numbers: number[]) => number>} */ (
    instance.exports
  );
  exports.initialize();
  return (name, inputs, ...numbers) => {
    queue = inputs.map((input) => (typeof input === "string" ? encoder.encode(input) : input));
    return exports[name](...numbers);
  };
}
