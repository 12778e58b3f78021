// Compiles the engine to WebAssembly, and writes all else that the npm package lacks in a checkout.

import { execFileSync, spawnSync } from "node:child_process";
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { bundle, inRepository } from "./bundle.js";

const TARGET = "wasm32-unknown-unknown";
/** The deepest search needs more stack than the usual megabyte. */
const FLAGS = "-C target-feature=+simd128 -C link-arg=-zstack-size=8388608";
const MODULE = inRepository("web/engine/alquerque-engine.wasm");

/**
 * Returns what the command printed. If it fails, it has said why, and this script ends too.
 * @type {(command: string[], env?: Record<string, string>) => string}
 */
function run([program, ...words], env = {}) {
  const { error, status, stdout } = spawnSync(program, words, {
    cwd: inRepository("."),
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "inherit"],
    encoding: "utf8",
  });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
  return stdout.trim();
}

/** The words that run Cargo with a standard library for WebAssembly. */
function cargo() {
  const sysroot = run(["rustc", "--print", "sysroot"]);
  if (existsSync(join(sysroot, "lib/rustlib", TARGET))) return ["cargo"];
  try {
    execFileSync(inRepository(".ci/cross"), ["true"], { stdio: "inherit" });
    return [inRepository(".ci/cross"), "cargo"];
  } catch {
    console.error(`error: Rust lacks the target ${TARGET}: run rustup target add ${TARGET}`);
    process.exit(1);
  }
}

/** Returns the path of the module as the compiler leaves it. */
function compile() {
  const what = ["--package", "alquerque-engine-wasm", "--profile", "wasm", "--target", TARGET];
  const how = ["--locked", "--message-format", "json-render-diagnostics"];
  /** @type {string[]} */
  const paths = run([...cargo(), "build", ...what, ...how], { RUSTFLAGS: FLAGS })
    .split("\n")
    .flatMap((line) => JSON.parse(line).filenames ?? []);
  return String(paths.findLast((path) => path.endsWith(".wasm")));
}

/** @type {(name: string, expression: string) => void} */
function writeExport(name, expression) {
  const folder = inRepository("web/engine/built");
  mkdirSync(folder, { recursive: true });
  // The type is that of built.d.ts, whether or not the file has been written.
  const typed = `/** @type {typeof import("declared/built/${name}").default} */ (${expression})`;
  writeFileSync(join(folder, name), `// @ts-nocheck\nexport default ${typed};\n`);
}

const compiled = compile();
const scratch = mkdtempSync(join(tmpdir(), "alquerque-"));
const bind = ["--manifest-path", "wasm/bind/Cargo.toml", "--target-dir", "target/bind"];
run(["cargo", "run", "--locked", ...bind, "--", compiled, scratch]);
copyFileSync(join(scratch, "engine_bg.wasm"), MODULE);
const glue = readFileSync(join(scratch, "engine.js"), "utf8");
rmSync(scratch, { recursive: true });

// The glue serves one instance. As a function it gives each engine a memory that goes with it.
writeExport("bindings.js", `() => {\n${glue}\nreturn wasm_bindgen;\n}`);
writeExport("module-base64.js", JSON.stringify(readFileSync(MODULE, "base64")));
writeExport("worker-source.js", JSON.stringify(await bundle("engine/worker.js")));

copyFileSync(inRepository("docs/javascript.md"), inRepository("web/README.md"));
for (const name of ["LICENSE-APACHE", "LICENSE-MIT"])
  copyFileSync(inRepository(name), inRepository(`web/${name}`));
