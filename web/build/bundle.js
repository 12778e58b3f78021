// Joins a script or a style sheet with all that it imports, for the browsers in package.json.

import { existsSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

/** @import { BuildOptions, Plugin } from "esbuild" */

/** @param {string} path from the repository's root */
export const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** @type {{browserslist: string[]}} */
const { browserslist } = JSON.parse(readFileSync(inRepository("web/package.json"), "utf8"));

/** @type {(entry: string, options?: BuildOptions) => Promise<string>} `entry` is within web/. */
export async function bundle(entry, options = {}) {
  const { outputFiles } = await build({
    entryPoints: [inRepository(`web/${entry}`)],
    target: browserslist.map((browser) => browser.replace(" ", "")),
    bundle: true,
    minify: true,
    ...options,
    write: false,
  });
  return outputFiles[0].text;
}

/** @type {Plugin} */
const siteForPage = {
  name: "a module of web/site stands in for its namesake in web/page",
  setup(builder) {
    const [page, site] = ["page", "site"].map((folder) => inRepository(`web/${folder}`) + sep);
    builder.onResolve({ filter: /^\./ }, ({ resolveDir, path }) => {
      const namesake = join(resolveDir, path).replace(page, () => site);
      return existsSync(namesake) ? { path: namesake } : undefined;
    });
  },
};

/** @type {typeof bundle} For a module of the page, as the static site has it. */
export async function bundleForSite(entry, options) {
  const define = { WORKER_SOURCE: JSON.stringify(await bundle("site/worker.js")) };
  return bundle(entry, { plugins: [siteForPage], define, ...options });
}
