// Writes web/dist: the page, with a worker where `gui` has its server. Run wasm.js first.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { fileURLToPath } from "node:url";

const WEB = fileURLToPath(new URL("..", import.meta.url));
const DIST = join(WEB, "dist");
/** The server of `gui` sends its own as a header. */
const POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; base-uri 'none'";

/** @param {string} path */
const read = (path) => readFileSync(join(WEB, path));

/** @param {string} folder */
function filesIn(folder) {
  const names = readdirSync(join(WEB, folder), { recursive: true, encoding: "utf8" });
  const isFile = (/** @type {string} */ name) => statSync(join(WEB, folder, name)).isFile();
  return names
    .filter(isFile)
    .map((name) => name.replaceAll(sep, "/"))
    .filter((name) => !/(^|\/)\./.test(name))
    .sort();
}

/** @type {(text: Buffer | string, old: string, replacement: string) => string} */
function replaceOnce(text, old, replacement) {
  const parts = text.toString().split(old);
  assert.equal(parts.length, 2, `${old} must occur exactly once`);
  return parts.join(replacement);
}

/** @type {Map<string, Buffer | string>} */
const site = new Map(filesIn("page").map((name) => [name, read(`page/${name}`)]));
site.set("transport.js", 'export * from "./site/transport.js";\n');
for (const path of ["site/transport.js", "site/ranges.js", "engine/instance.js"])
  site.set(path, read(path));

// Left to find its modules import by import, a browser would need a round trip for each level.
const scripts = [...site.keys()].filter((name) => name.endsWith(".js"));
const head = [
  `<meta http-equiv="Content-Security-Policy" content="${POLICY}">`,
  '<link rel="manifest" href="manifest.json">',
  ...scripts.map((name) => `<link rel="modulepreload" href="${name}">`),
];
site.set(
  "index.html",
  replaceOnce(read("page/index.html"), "<title>", `${head.join("\n")}\n<title>`),
);
site.set("manifest.json", read("site/manifest.json"));
for (const path of ["site/worker.js", "engine/alquerque-engine.wasm"]) site.set(path, read(path));

const hash = createHash("sha256");
for (const [name, content] of site) hash.update(name).update(content);
const listed = replaceOnce(
  read("site/service-worker.js"),
  "FILES = []",
  `FILES = ${JSON.stringify([...site.keys()])}`,
);
site.set(
  "service-worker.js",
  replaceOnce(listed, 'BUILD = ""', `BUILD = "${hash.digest("hex").slice(0, 16)}"`),
);

// Tables take long to build, so those that have been put here stay.
mkdirSync(DIST, { recursive: true });
for (const name of readdirSync(DIST).filter((name) => name !== "tables"))
  rmSync(join(DIST, name), { recursive: true });
for (const [name, content] of site) {
  mkdirSync(dirname(join(DIST, name)), { recursive: true });
  writeFileSync(join(DIST, name), content);
}
console.error(`The site is in ${DIST}`);
