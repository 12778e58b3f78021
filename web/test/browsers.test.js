// The binary serves the page as it is written, and no bundler adds a missing function. So the
// source may name nothing that, by MDN's data, a browser of package.json's list lacks.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";

/** @import { CompatData, Identifier } from "@mdn/browser-compat-data" */

const require = createRequire(import.meta.url);
/** @type {CompatData} */
const { api, css, javascript } = require("@mdn/browser-compat-data");
/** @type {string[][]} */
const BROWSERS = require("../package.json").browserslist.map((/** @type {string} */ entry) =>
  entry.split(" "),
);

/** Where these are missing, nothing is lost but a nicety, or the prefixed form is beside them. */
const HARMLESS = ["field-sizing", "-webkit-tap-highlight-color", "user-select"];

/** The source's own methods and properties, which have new namesakes. */
const OWN = ["dispose", "drop", "fileName", "move", "restore"];

/** @param {Identifier | undefined} feature */
function isLacking(feature) {
  const support = feature?.__compat?.support;
  if (!support) return false;
  return BROWSERS.some(([browser, version]) => {
    const statements = [support[/** @type {"chrome"} */ (browser)] ?? []].flat();
    return !statements.some(({ version_added, prefix, alternative_name, flags }) => {
      const since = Number.parseFloat(`${version_added}`.replace("≤", ""));
      return since <= Number(version) && !prefix && !alternative_name && !flags;
    });
  });
}

/** @type {(text: string, pattern: RegExp) => string[]} */
const found = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);

/** @type {Record<string, Identifier>} */
const GLOBALS = { ...api, ...javascript.builtins };
/** Whose members the source is likely to mean. Other interfaces have names that it uses for its own. */
const OWNERS = [
  ...Object.values(javascript.builtins),
  ...Object.keys(api)
    .filter((name) =>
      /^(HTML\w*|SVG)?Element$|^(Node|Document|Window|Blob|Response|IDB\w+|Storage\w*er)$/.test(
        name,
      ),
    )
    .map((name) => api[name]),
];
/** @type {Map<string, Identifier[]>} The properties and methods of each name. */
const MEMBERS = new Map();
for (const owner of OWNERS) {
  for (const [name, member] of Object.entries(owner)) {
    MEMBERS.set(name, [...(MEMBERS.get(name) ?? []), /** @type {Identifier} */ (member)]);
  }
}

/**
 * With no types to go by, a member counts if all of that name are lacking. A plain word, such as
 * `first`, is then most likely the page's own, unless it is called.
 * @param {string} source
 */
function lackingInScript(source) {
  const code = source.replace(/\/\*.*?\*\/|\/\/[^\n]*|"[^"\n]*"/gs, "");
  const globals = found(code, /(?<![.\w#])([A-Z]\w+)(?=[.(])/g).filter((name) =>
    isLacking(GLOBALS[name]),
  );
  const statics = found(code, /\b([A-Z]\w+\.\w+)/g).filter((path) => {
    const [owner, name] = path.split(".");
    return isLacking(GLOBALS[owner]?.[`${name}_static`] ?? GLOBALS[owner]?.[name]);
  });
  const members = found(code, /\b([a-z]+[A-Z]\w*|(?<=\.)[a-z]+(?=\())/g);
  return [
    ...globals,
    ...statics,
    ...members.filter((name) => !OWN.includes(name) && MEMBERS.get(name)?.every(isLacking)),
  ];
}

/** @param {string} source */
function lackingInStyles(source) {
  const code = source.replace(/\/\*.*?\*\/|"[^"\n]*"/gs, "");
  const { properties, selectors, types } = css;
  const functions = { ...types.color, ...types.image, ...types.gradient, ...types };
  /** @type {(pattern: RegExp, features: Record<string, any>) => string[]} */
  const lacking = (pattern, features) =>
    found(code, pattern).filter((name) => isLacking(features[name]));
  const keywords = [...code.matchAll(/^ +([\w-]+): ([\w-]+);/gm)]
    .filter(([, name, value]) => isLacking(properties[name]?.[value]) && !HARMLESS.includes(name))
    .map(([declaration]) => declaration.trim());
  // A rule that opens before the one around it has closed, unless that is an at-rule.
  const isNested = /(^|[{};])\s*[^@{};\s][^{};]*{[^{}]*{/.test(code);
  return [
    ...lacking(/^ +([\w-]+):/gm, properties),
    ...lacking(/:([\w-]+)/g, selectors),
    ...lacking(/([\w-]+)\(/g, functions),
    ...lacking(/@([\w-]+)/g, css["at-rules"]),
    ...lacking(/\d([a-z]+)\b/g, types.length),
    ...keywords,
    ...(isNested && isLacking(selectors.nesting) ? ["nesting"] : []),
  ].filter((name) => !HARMLESS.includes(name));
}

test("the check knows what is too new", () => {
  const script =
    "Map.groupBy(a); new Highlight(); a.toWellFormed(); a.ariaLabel; a.union(b); a.at(0)";
  assert.deepEqual(lackingInScript(script), [
    "Highlight",
    "Map.groupBy",
    "groupBy",
    "toWellFormed",
    "ariaLabel",
    "union",
  ]);
  const styles = `@scope (a) {}
    a:has(b) {
      anchor-name: --a;
      color: light-dark(red, blue);
      height: 2lh;
      b { top: 0; }
    }`;
  assert.deepEqual(lackingInStyles(styles), [
    "anchor-name",
    "has",
    "light-dark",
    "scope",
    "lh",
    "nesting",
  ]);
});

test("the source uses nothing that a listed browser lacks", () => {
  const faults = ["page", "site", "engine"].flatMap((folder) => {
    const url = new URL(`../${folder}/`, import.meta.url);
    const names = readdirSync(url, { recursive: true, encoding: "utf8" });
    return names.flatMap((name) => {
      if (!/\.(js|css)$/.test(name) || name.startsWith("built")) return [];
      const check = name.endsWith(".js") ? lackingInScript : lackingInStyles;
      const lacking = new Set(check(readFileSync(new URL(name, url), "utf8")));
      return [...lacking].map((feature) => `${folder}/${name}: ${feature}`);
    });
  });
  assert.deepEqual(faults, []);
});
