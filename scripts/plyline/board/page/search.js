// The kinds of thinking that the page asks for. Each takes the task that it is part of.

import { betterFounded, isSettled, standing, worth } from "./values.js";

const FULL_STRENGTH = 10;

/** Resolves to the move of `go LIMITS`. `onValue(value, rank)` hears of each line on the way. */
export async function go(task, node, limits, { level = FULL_STRENGTH, lines = 1, onValue } = {}) {
  const commands = [`setoption name Level value ${level}`, `setoption name MultiPV value ${lines}`, `go ${limits}`];
  const replies = await task.work(node, commands, "bestmove", (info) => {
    const [, unit, amount, pv] = info.match(/ score (cp|mate) (-?\d+).* pv (.+)/) ?? [];
    if (!pv) return;
    const field = (name) => Number(info.match(` ${name} (\\d+)`)?.[1] ?? 1);
    const proven = unit === "mate" || info.includes(" wdl ");
    onValue?.({ [unit]: Number(amount), proven, depth: field("depth"), line: pv.split(" ") }, field("multipv"));
  });
  const move = replies.at(-1).split(" ")[1];
  return move === "(none)" ? null : move;
}

/** Finds the `best` of an unfinished position. */
export async function findBest(task, node, milliseconds) {
  await go(task, node, `movetime ${milliseconds}`, { onValue: (value) => noteBest(node, value) });
  if (node.best?.proven && !standing(node, 0).proven) {
    const replies = await task.work(node, [`solve weak movetime ${milliseconds}`], "solution");
    node.isDrawn = replies.at(-1).startsWith("solution draw");
  }
  node.effort = Math.max(node.effort, milliseconds);
}

/** Finds the `values` of all moves, and calls `onNews` as they come. */
export function valueMoves(task, node, milliseconds, onNews) {
  const onValue = (value, rank) => {
    if (rank === 1) noteBest(node, value);
    noteMove(node, value);
    onNews();
  };
  return go(task, node, `movetime ${milliseconds}`, { lines: node.frame.moves.length, onValue });
}

/** Adds to `values` what the solver proves in the time. It goes by the board, without the history. */
export async function solveMoves(task, node, milliseconds) {
  for (const reply of await task.work(node, [`solve all movetime ${milliseconds}`], "solution")) {
    const [, move, outcome, plies] = reply.match(/^move (\S+) (win|loss|draw) ?(\d*)/) ?? [];
    if (!move) continue;
    const value = outcome === "draw" ? { cp: 0 } : { mate: Math.ceil(plies / 2) * (outcome === "win" ? 1 : -1) };
    noteMove(node, { ...value, proven: true, depth: Infinity, line: [move] });
  }
}

/** The classroom score of each legal move, by name. Null if the engine was stopped first. */
export async function scores(task, node, plies) {
  const entries = (await task.work(node, [`scores ${plies}`], "scores")).at(-1).split(" ").slice(1);
  const pairs = entries.map((entry) => entry.split("=")).map(([move, points]) => [move, Number(points)]);
  return pairs.length ? new Map(pairs.filter(([, points]) => points >= 0)) : null;
}

function noteBest(node, value) {
  // A draw that is proved for one move may still be beaten by a deeper look at another.
  const isOutdone = node.best?.proven && !standing(node, 0).proven && value.depth >= node.best.depth;
  node.best = isOutdone ? value : betterFounded(node.best, value);
}

function noteMove(node, value) {
  const [move] = value.line;
  node.values.set(move, betterFounded(node.values.get(move), value));
  const byMerit = (a, b) => worth(b) - worth(a) || b.line.length - a.line.length;
  const [top] = [...node.values.values()].sort(byMerit);
  if (isSettled(node) || top.mate > 0) node.best = betterFounded(node.best, top);
}
