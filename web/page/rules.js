// All that the page knows of rule sets, boards and notation, it asks here.

import { Socket } from "./socket.js";

/** @import { Record } from "./game/record.js" */
/** @import { Side } from "./game/side.js" */

/**
 * @typedef {object} RuleSet
 * @property {string} variant what names it in a question: a built-in name, or its whole file
 * @property {string} name
 * @property {string} summary
 * @property {{title: string, text: string}[]} rules
 * @property {"optional" | "huffed" | "compulsory"} capturing
 * @property {{name: string, at: Spot}[]} points
 * @property {{points: string[], circle: {centre: Spot, radius: number} | null}[]} lines
 * @property {boolean} hasOwnLayout whether the points are drawn otherwise than by file and rank
 * @property {{[side in Side]: Army}} sides
 * @property {boolean} isHunt
 * @property {boolean} hasHands
 * @property {Position} start
 * @property {string[]} pgnTags the lines that name it in a PGN
 */
/** @typedef {[x: number, y: number]} Spot In the rule set's own units, with y upward. */
/**
 * @typedef {object} Army
 * @property {string | null} name the rule set's own, which may be singular or plural
 * @property {string} title "White" or "Goats"
 * @property {string} phrase "White" or "the goats"
 * @property {string} victory "White wins" or "Goats won"
 * @property {boolean} captures
 * @property {number} fewest it has lost with fewer men than this
 */
/**
 * @typedef {object} Setup What a FEN says, whether or not the rules allow it.
 * @property {string[]} white
 * @property {string[]} black
 * @property {{[side in Side]: number}} inHand
 * @property {Side} side to move
 * @property {string[]} marked the men that may be huffed
 * @property {string[][]} bars the steps that may not be made
 * @property {number} quietTurns
 * @property {number} moveNumber
 */
/** @typedef {{winner: Side | null, cause: string}} Result */
/** @typedef {Setup & {fen: string, result: Result | null}} Position */
/** @typedef {{huff: string | null, path: string[]}} Route A turn, or the beginning of one. */
/** @typedef {Route & {taken: string[], isPlacement?: boolean}} Move With the man jumped on each leg. */
/** @typedef {Move & {text: string}} Turn */
/** @typedef {{turn: Turn, position: Position}} Step */
/** @typedef {{variant: string, start: string, turns: string[]}} GameText */
/**
 * @typedef {object} Next How a route can go on.
 * @property {boolean} complete whether the turn may end here
 * @property {boolean} isPlacing whether a man in hand must be put on one of `points`
 * @property {string[]} taken the men jumped so far
 * @property {string[]} huffs
 * @property {string[]} points the men that can move, or where the chosen one can go
 * @property {string[]} captures those of `points` that make a capture
 * @property {Turn[] | null} completions every way to end the turn, unless there are too many
 */
/**
 * @typedef {object} Listed One game of a PGN.
 * @property {string} title
 * @property {string} detail or, if it is damaged, the cause
 * @property {string} text a PGN of this game alone
 * @property {string[]} [warnings]
 * @property {boolean} [isDamaged]
 */
/**
 * @typedef {object} Summary A saved file. One that is not a single sound game has no revision.
 * @property {string} [title]
 * @property {string} detail
 * @property {string} [revision] tells this text of the file from any other
 */
/**
 * @typedef {object} EngineProfile
 * @property {string} name
 * @property {string[]} variants
 * @property {boolean} files whether it plays a rule set from a file
 * @property {boolean} levels
 * @property {boolean} builds whether tables can be built for it
 */
/**
 * @typedef {object} About
 * @property {RuleSet[]} ruleSets the built-in ones
 * @property {RuleSet | null} chosen on the command line
 * @property {EngineProfile} engine
 * @property {string} [gamesFolder] where the server keeps the games
 * @property {number} firstLevel
 * @property {number} maxPgnBytes
 * @property {number} maxTurns in a game, with its variations
 */

/** @typedef {{[variant: string]: {[difficulty: string]: string[]}}} PuzzleLists Their FENs. */
/**
 * @typedef {object} Puzzle
 * @property {string} task
 * @property {"win" | "draw"} value
 * @property {string} difficulty
 * @property {number} number among those of its difficulty
 * @property {PuzzleStep[]} steps
 */
/**
 * @typedef {object} PuzzleStep
 * @property {string} turn
 * @property {string | null} reply none at the end
 * @property {{[turn: string]: {value: string, refutation: string[]} | undefined}} others
 */

/** Sends "lost" when the server goes. */
export const connection = new EventTarget();
const socket = new Socket("/rules", () => connection.dispatchEvent(new Event("lost")));

/** @type {() => Promise<About>} */
export const about = () => socket.ask({ ask: "about" });

/** @type {(variant: string) => Promise<RuleSet>} */
export const ruleSet = (variant) => socket.ask({ ask: "ruleSet", variant });

/** @type {(file: string) => Promise<RuleSet>} */
export const readRuleSet = (file) => socket.ask({ ask: "readRuleSet", file });

/** @type {(variant: string, fen: string) => Promise<Position>} */
export const readFen = (variant, fen) => socket.ask({ ask: "readFen", variant, fen });

/** @type {(variant: string, setup: Setup) => Promise<string>} */
export const writeFen = (variant, setup) => socket.ask({ ask: "writeFen", variant, setup });

/** @type {(variant: string, fen: string, route: Route) => Promise<Next>} */
export const next = (variant, fen, route) => socket.ask({ ask: "next", variant, fen, route });

/** @type {(game: GameText, turn: string) => Promise<Step>} */
export const play = (game, turn) => socket.ask({ ask: "play", game, turn });

/**
 * A step for each node but the root.
 * @type {(record: Record) => Promise<{ruleSet: RuleSet, start: Position, steps: Step[]}>}
 */
export const replay = (record) => socket.ask({ ask: "replay", record });

/**
 * `variant` is for a game that names none.
 * @type {(text: string, variant: string) => Promise<Listed[]>}
 */
export const listPgn = (text, variant) => socket.ask({ ask: "listPgn", text, variant });

/** @type {(text: string) => Promise<Record>} */
export const readPgn = (text) => socket.ask({ ask: "readPgn", text });

/** With the review's marks and better lines. @type {(record: Record) => Promise<string>} */
export const writePgn = (record) => socket.ask({ ask: "writePgn", record });

/**
 * A PGN from which `readPgn` gives the whole record back.
 * @type {(record: Record) => Promise<{text: string, summary: Required<Summary>}>}
 */
export const writeSaved = (record) => socket.ask({ ask: "writeSaved", record });

/** @type {() => Promise<PuzzleLists>} */
export const puzzles = () => socket.ask({ ask: "puzzles" });

/** @type {(variant: string, fen: string) => Promise<Puzzle | null>} */
export const puzzle = (variant, fen) => socket.ask({ ask: "puzzle", variant, fen });
