// Brings the package's manual and licences to where `npm pack` looks for them.

import { copyFileSync } from "node:fs";

/** @type {(from: string, to: string) => void} */
const copy = (from, to) =>
  copyFileSync(new URL(`../../${from}`, import.meta.url), new URL(`../${to}`, import.meta.url));

copy("docs/javascript.md", "README.md");
for (const name of ["LICENSE-APACHE", "LICENSE-MIT"]) copy(name, `engine/${name}`);
