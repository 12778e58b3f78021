// The npm package's front door. types.d.ts describes it.

export { loadEngine } from "./blocking.js";
export { startEngine } from "./threaded.js";
