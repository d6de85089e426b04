// The kinds of thinking that the page asks for. Each takes the task that it is part of.

import { state } from "./state.js";
import { betterFounded, isSettled, standing, worth } from "./values.js";

/**
 * @typedef {object} Value What a move is worth to its player.
 * @property {number} [mate] A forced result in so many moves, negative for a loss.
 * @property {number} [cp] Else an estimate, or 0 for a proven draw.
 * @property {boolean} proven
 * @property {number} depth
 * @property {string[]} line
 */

const FULL_STRENGTH = 10;

const at = ({ signal }, node) => ({ ...node.place, signal });

/** Resolves to the engine's move, or to null in a finished game. */
export async function go(task, node, limit, { level = FULL_STRENGTH, lines = 1, onValue } = {}) {
  const onInfo = ({ score, pv, depth, multipv }) => {
    if (!score || !pv.length) return;
    const amount = score.mate === null ? { cp: score.cp ?? 0 } : { mate: score.mate };
    onValue?.({ ...amount, proven: score.proven !== null, depth: depth ?? 1, line: pv }, multipv ?? 1);
  };
  const options = { Level: level, MultiPV: lines };
  return (await task.wait(state.engine.play(limit, { options, onInfo, ...at(task, node) }))).move;
}

/** Whether the solver shows, within a limit, that no move wins and not every move loses. */
export const provesDraw = async (task, node, limit) =>
  (await task.wait(state.engine.solve({ ...limit, weak: true, ...at(task, node) }))).verdict.outcome === "draw";

/** @returns {Promise<Value | null>} The best move's value, by a search that owes nothing to earlier ones. */
export async function searchAfresh(task, node, limit) {
  await task.wait(state.engine.newGame(node.game.name));
  let last = null;
  await go(task, node, limit, { onValue: (value) => (last = value) });
  return last;
}

/** Finds the `best` of an unfinished position. */
export async function findBest(task, node, movetime) {
  await go(task, node, { movetime }, { onValue: (value) => noteBest(node, value) });
  if (node.best?.proven && !standing(node, 0)?.proven) node.isDrawn = await provesDraw(task, node, { movetime });
}

/** Finds the `values` of all moves, and calls `onNews` as they come. */
export function valueMoves(task, node, movetime, onNews) {
  const onValue = (value, rank) => {
    if (rank === 1) noteBest(node, value);
    noteMove(node, value);
    onNews();
  };
  return go(task, node, { movetime }, { lines: node.frame?.moves.length, onValue });
}

/** Adds to `values` what the solver proves in the time. It goes by the board, without the history. */
export async function solveMoves(task, node, movetime) {
  const { moves } = await task.wait(state.engine.solve({ movetime, allMoves: true, ...at(task, node) }));
  for (const [move, { outcome, plies }] of Object.entries(moves)) {
    if (outcome === "unknown") continue;
    const amount = plies ? { mate: Math.ceil(plies / 2) * (outcome === "win" ? 1 : -1) } : { cp: 0 };
    noteMove(node, { ...amount, proven: true, depth: Infinity, line: [move] });
  }
}

/** The classroom score of each legal move, by name. */
export async function scores(task, node, plies) {
  const sheet = await task.wait(state.engine.scores(plies, at(task, node)));
  return new Map(Object.entries(sheet).filter(([, points]) => points >= 0));
}

export function noteBest(node, value) {
  // A draw that is proved for one move may still be beaten by a deeper look at another.
  const isOutdone = node.best?.proven && !standing(node, 0)?.proven && value.depth >= node.best.depth;
  node.best = isOutdone ? value : betterFounded(node.best, value);
}

function noteMove(node, value) {
  const [move] = value.line;
  node.values.set(move, betterFounded(node.values.get(move), value));
  const [top] = [...node.values.values()].sort((a, b) => worth(b) - worth(a) || b.line.length - a.line.length);
  if (isSettled(node) || (top.mate ?? 0) > 0) node.best = betterFounded(node.best, top);
}
