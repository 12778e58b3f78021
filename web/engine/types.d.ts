/** Called with each line of the engine's replies, without its line ending. */
export type LineListener = (line: string) => void;

export interface Options {
  /** The compiled module or its address, in place of this package's own. */
  wasm?: WebAssembly.Module | URL;
  /** Rule sets in TOML, whose names the option `Variant` will accept. A bad one rejects. */
  ruleSets?: string[];
}

/** An engine in a worker of its own. */
export interface Engine {
  /** Sends one line of UGI or UCI, or several. Returns at once; `stop` ends a search. */
  send(lines: string): void;
  /** Ends the worker at once, even in a search. */
  close(): void;
  /** Resolves after `quit` or `close`, and rejects if the engine fails. */
  readonly closed: Promise<void>;
}

/** An engine in the caller's thread. */
export interface BlockingEngine {
  /**
   * Carries out one line of UGI or UCI, or several, and returns when their searches have ended.
   * During a search `poll` is asked about once a millisecond for more lines, such as `stop`.
   * Returns false once the engine has been sent `quit`.
   */
  send(lines: string, poll?: () => string | undefined): boolean;
}

/** Starts an engine in a worker, under Node or in a browser. */
export function startEngine(onLine: LineListener, options?: Options): Promise<Engine>;

/** Loads an engine into this thread: for a script, or a worker of your own. */
export function loadEngine(onLine: LineListener, options?: Options): Promise<BlockingEngine>;
