// Compiles the engine to WebAssembly, and puts it beside the scripts that load it.

import { execFileSync, spawnSync } from "node:child_process";
import { copyFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const TARGET = "wasm32-unknown-unknown";
/** The deepest search needs more stack than the usual megabyte. */
const FLAGS = "-C target-feature=+simd128 -C link-arg=-zstack-size=8388608";
const REPOSITORY = fileURLToPath(new URL("../..", import.meta.url));

/** The words that run Cargo with a standard library for WebAssembly. */
function cargo() {
  const sysroot = execFileSync("rustc", ["--print", "sysroot"], { encoding: "utf8" }).trim();
  if (existsSync(join(sysroot, "lib/rustlib", TARGET))) return ["cargo"];
  try {
    const cross = join(REPOSITORY, ".ci/cross");
    execFileSync(cross, ["true"], { stdio: "inherit" });
    return [cross, "cargo"];
  } catch {
    console.error(`error: Rust lacks the target ${TARGET}: run rustup target add ${TARGET}`);
    process.exit(1);
  }
}

const [program, ...words] = cargo();
const options = ["--locked", "--package", "alquerque-engine-wasm", "--profile", "wasm"];
const { status, stdout: messages } = spawnSync(
  program,
  [
    ...words,
    "build",
    ...options,
    "--target",
    TARGET,
    "--message-format",
    "json-render-diagnostics",
  ],
  {
    cwd: REPOSITORY,
    env: { ...process.env, RUSTFLAGS: FLAGS },
    stdio: ["ignore", "pipe", "inherit"],
    encoding: "utf8",
  },
);
if (status !== 0) process.exit(status ?? 1);

/** @type {string[]} */
const built = messages
  .trim()
  .split("\n")
  .flatMap((line) => JSON.parse(line).filenames ?? []);
copyFileSync(
  String(built.findLast((path) => path.endsWith(".wasm"))),
  join(REPOSITORY, "web/engine/alquerque-engine.wasm"),
);
