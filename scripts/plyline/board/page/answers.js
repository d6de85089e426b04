// @ts-check
// What is asked of the engine and what it answers, as values. A square is `row,col`, from the top left.

import { InputError } from "./errors.js";

/**
 * @typedef {string | number} Move
 * @typedef {{start: string, moves: readonly string[]}} Setup `start` is `startpos` or `BOARD SIDE`.
 * @typedef {string | readonly Move[] | readonly (readonly Move[])[] | Setup} Position
 *   Text in any format that the engine reads, a list of moves, or rows of cells from the top.
 * @typedef {Record<string, string | number | boolean>} Options The engine's options, by name.
 * @typedef {"p1win" | "p2win" | "draw"} Result
 * @typedef {"win" | "draw" | "loss" | "unknown"} Outcome
 * @typedef {{outcome: Outcome, plies: number | null}} Verdict For the side to move.
 */

/**
 * @typedef {object} Limit The first that is reached ends a search. Times are in milliseconds.
 * @property {number} [depth]
 * @property {number} [nodes]
 * @property {number} [movetime]
 * @property {number} [p1time]
 * @property {number} [p2time]
 * @property {number} [p1inc]
 * @property {number} [p2inc]
 * @property {number} [movestogo]
 * @property {readonly Move[]} [searchmoves]
 */

/**
 * @typedef {object} Score For the side to move.
 * @property {number | null} cp An estimate.
 * @property {number | null} mate A forced result in so many moves, negative for a loss.
 * @property {Outcome | null} proven
 */

/**
 * @typedef {"depth" | "seldepth" | "multipv" | "nodes" | "nps" | "hashfull" | "time"} Count
 * @typedef {Record<Count, number | null> & {score: Score | null, pv: string[], text: string | null}} Info
 *   One `info` line. What it leaves out is null.
 */

/**
 * @typedef {object} PlayResult
 * @property {string | null} move Null in a finished game.
 * @property {string | null} ponder
 * @property {Info | null} info The last scored line that starts with the move.
 */

/**
 * @typedef {object} Solution
 * @property {Verdict} verdict
 * @property {Record<string, Verdict>} moves Each legal move's, if they were asked for.
 * @property {number} nodes
 * @property {number} time
 * @property {Verdict | null} atLeast With `atMost`, what was proved of an unknown verdict.
 * @property {Verdict | null} atMost
 */

/**
 * @typedef {object} Kind A kind of game, as `query games` lists it.
 * @property {string} kind
 * @property {string} title
 * @property {string} pattern
 * @property {{name: string, label: string, min: number, max: number, default: number}[]} parameters
 * @property {string[]} rules
 * @property {{rule: number, game: string, fen: string, move: string | null}[]} pictures
 */

/**
 * @typedef {object} Description One game, as `query description` gives it.
 * @property {string} name
 * @property {string} kind
 * @property {string} title
 * @property {Record<string, number>} parameters
 * @property {number} columns
 * @property {number} rows
 * @property {[string, string]} sides
 * @property {string} piece
 * @property {"column" | "step" | "name"} entry
 * @property {number | null} line
 * @property {boolean} mirror
 * @property {boolean} repeats
 * @property {boolean} counted
 * @property {"share" | "lead"} score
 * @property {string} progress
 * @property {string} threat
 * @property {"books" | "tables" | null} files
 * @property {string | null} advice
 * @property {[number, number]} puzzle_levels
 */

/**
 * @typedef {object} View All that the rules say of a position, as `query view` gives it.
 * @property {string} fen
 * @property {0 | 1} side
 * @property {Result | null} result
 * @property {string | null} reason
 * @property {string[]} line
 * @property {{side: 0 | 1, square: string}[]} threats
 * @property {{name: string, from: string | null, to: string | null, removes: string[], shifts: string[][]}[]} moves
 */

/** @typedef {Record<string, any>} Reading One of the reader's records. */

const LIMITS = ["depth", "nodes", "movetime", "p1time", "p2time", "p1inc", "p2inc", "movestogo"];

/** @param {Limit} limit */
export function spellLimit({ searchmoves = [], ...numbers }) {
  const given = Object.entries(numbers).filter(([, value]) => value !== undefined);
  const words = given.map(([name, value]) => {
    if (!LIMITS.includes(name)) throw new InputError(`'${name}' is not a limit`);
    if (!Number.isFinite(value)) throw new InputError(`${name} must be a finite number, not '${value}'`);
    return ` ${name} ${Math.round(value)}`;
  });
  return words.join("") + (searchmoves.length ? ` searchmoves ${searchmoves.join(" ")}` : "");
}

/** @type {(line: string) => Info} */
export function parseInfo(line) {
  const [fields, text = null] = line.split(/ string (.*)/);
  /** @param {string} name */
  const number = (name) => {
    const found = fields.match(` ${name} (-?\\d+)`);
    return found && Number(found[1]);
  };
  const [cp, mate] = [number("cp"), number("mate")];
  const proven = !fields.includes(" wdl ") ? null : mate === null ? "draw" : mate > 0 ? "win" : "loss";
  return {
    depth: number("depth"),
    seldepth: number("seldepth"),
    multipv: number("multipv"),
    nodes: number("nodes"),
    nps: number("nps"),
    hashfull: number("hashfull"),
    time: number("time"),
    score: cp === null && mate === null ? null : { cp, mate, proven },
    pv: fields.split(" pv ")[1]?.split(" ") ?? [],
    text,
  };
}

/** @type {(lines: string[]) => PlayResult} */
export function parsePlay(lines) {
  const [, move, , ponder = null] = lines[lines.length - 1].split(" ");
  if (move === "(none)") return { move: null, ponder, info: null };
  const scored = lines.findLast((line) => line.includes(" score ") && parseInfo(line).pv[0] === move);
  return { move, ponder, info: scored ? parseInfo(scored) : null };
}

/** @type {(text: string) => Verdict} */
function parseVerdict(text) {
  const [, outcome, plies] = text.match(/(\w+) ?(\d*)/) ?? [];
  return { outcome: /** @type {Outcome} */ (outcome), plies: plies ? Number(plies) : null };
}

/** @type {(lines: string[]) => Solution} */
export function parseSolution(lines) {
  const [text, closing] = [lines.join("\n"), lines[lines.length - 1]];
  const moves = [...text.matchAll(/^move (\S+) (.+)/gm)].map(([, move, verdict]) => [move, parseVerdict(verdict)]);
  const bounds = text.match(/^info atleast (.+) atmost (.+)/m)?.slice(1) ?? [];
  const [atLeast = null, atMost = null] = bounds.map(parseVerdict);
  const { nodes, time } = parseInfo(closing);
  const verdict = parseVerdict(closing.slice("solution ".length));
  return { verdict, moves: Object.fromEntries(moves), nodes: nodes ?? 0, time: time ?? 0, atLeast, atMost };
}

/**
 * The names and numbers that the two groups of `pattern` find.
 * @type {(lines: string[], pattern: RegExp) => Record<string, number>}
 */
export const parseCounts = (lines, pattern) =>
  Object.fromEntries([...lines.join("\n").matchAll(pattern)].map(([, name, count]) => [name, Number(count)]));
