/** What `converse` returns if all is well. */
export const EXPECTED = ["ugiok", "readyok", "bestmove", "bestmove", "bestmove a1a3c3", "closed"];

/**
 * Talks to the package, and returns what it waited for in turn. It uses nothing from outside
 * itself, so that it can be sent to a browser.
 * @param {typeof import("../../engine/types.js") | string} source the package, or its address
 */
export async function converse(source) {
  /** @type {typeof import("../../engine/types.js")} */
  const { startEngine } = typeof source === "string" ? await import(source) : source;
  /** @type {string[]} */
  const heard = [];
  /** @type {(line: string) => void} */
  let listener = () => {};
  const engine = await startEngine((line) => listener(line));
  /** @type {(lines: string, awaited: string) => Promise<void>} */
  const ask = (lines, awaited) =>
    new Promise((resolve) => {
      listener = (line) => {
        if (line.startsWith(awaited)) resolve(line);
        else if (/^(readyok|bestmove|info string)/.test(line)) heard.push(`unexpected ${line}`);
      };
      engine.send(lines);
    }).then(() => void (awaited.startsWith("info") || heard.push(awaited)));

  await ask("ugi", "ugiok");
  await ask("setoption name Variant value codecup\nposition startpos\ngo infinite", "info depth 8");
  await ask("isready", "readyok");
  await ask("stop", "bestmove");
  await ask("go ponder movetime 50", "info depth 8");
  await ask("ponderhit", "bestmove");
  await ask(
    "setoption name Variant value forced\nposition fen 5/5/1b3/b4/w4 w\ngo depth 3",
    "bestmove a1a3c3",
  );
  listener = () => {};
  engine.send("position startpos\ngo infinite\nquit");
  await engine.closed;
  return [...heard, "closed"];
}
