// Writes web/dist: the page, with a worker where `gui` has its server. Run wasm.js first.
//
// The script and the styles go into index.html, so that a page which has arrived is whole, and can
// itself try again for the engine.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { bundle, bundleForSite, inRepository } from "./bundle.js";

const DIST = inRepository("web/dist");
const STYLE_SHEET = /<link rel="stylesheet" href="(.+?)">\n/g;

/** @param {string} path */
const read = (path) => readFileSync(inRepository(`web/${path}`));

/** @type {(text: string, old: string, replacement: string) => string} */
function replaceOnce(text, old, replacement) {
  const parts = text.split(old);
  assert.equal(parts.length, 2, `${old} must occur exactly once`);
  return parts.join(replacement);
}

/** @param {string} text of an element that a content security policy is to allow */
const allowed = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

async function page() {
  const source = read("page/index.html").toString();
  const sheets = [...source.matchAll(STYLE_SHEET)].map(([, path]) => bundle(`page/${path}`));
  const styles = (await Promise.all(sheets)).join("");
  const script = await bundleForSite("page/main.js", { format: "esm" });
  // The server of `gui` sends its own as a header.
  const policy = [
    "default-src 'self'",
    `script-src ${allowed(script)} 'wasm-unsafe-eval'`,
    `style-src ${allowed(styles)}`,
    "worker-src 'self' blob:",
    "base-uri 'none'",
  ];
  const head = [
    `<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">`,
    '<link rel="manifest" href="manifest.json">',
    '<link rel="apple-touch-icon" href="icon.png">',
    `<style>${styles}</style>`,
    `<script type="module">${script}</script>`,
  ];
  const scriptTag = '<script type="module" src="main.js"></script>';
  return replaceOnce(source.replace(STYLE_SHEET, ""), scriptTag, head.join("\n"));
}

/** @type {Record<string, Buffer | string>} */
const site = {
  "index.html": await page(),
  "icon.svg": read("page/icon.svg"),
  "icon.png": read("site/icon.png"),
  "manifest.json": read("site/manifest.json"),
  "engine/alquerque-engine.wasm": read("engine/alquerque-engine.wasm"),
};
const hash = createHash("sha256");
for (const content of Object.values(site)) hash.update(content);
const copy = { files: Object.keys(site), build: hash.digest("hex").slice(0, 16) };
site["service-worker.js"] = await bundle("site/service-worker.js", {
  define: { OFFLINE_COPY: JSON.stringify(copy) },
});

// Tables take long to build, so those that have been put here stay.
mkdirSync(DIST, { recursive: true });
for (const name of readdirSync(DIST).filter((name) => name !== "tables"))
  rmSync(join(DIST, name), { recursive: true });
for (const [name, content] of Object.entries(site)) {
  mkdirSync(dirname(join(DIST, name)), { recursive: true });
  writeFileSync(join(DIST, name), content);
}
console.error(`The site is in ${DIST}`);
