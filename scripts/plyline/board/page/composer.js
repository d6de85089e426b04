// Makes and proves "win in N" puzzles. The engine plays two of its levels against each other, and
// `scores` finds a slip near the end after which just one move wins in time.

import { describe } from "./frames.js";
import { go, scores } from "./search.js";
import { Game } from "./tree.js";

const LONGEST_GAME = 400;
const MOVE_MS = 20;

const shuffled = (items) =>
  items
    .map((item) => [Math.random(), item])
    .sort(([a], [b]) => a - b)
    .map(([, item]) => item);
const scoring = (sheet, points) => [...sheet].filter((entry) => entry[1] === points).map(([move]) => move);

/** The moves that force a win within so many of the mover's own. */
export const winningMoves = async (task, node, moves) => scoring(await scores(task, node, 2 * moves), 100);

/** The replies after which the other side has no win within so many moves. */
export const savingMoves = async (task, node, moves) => {
  const sheet = await scores(task, node, 2 * moves + 1);
  return [...scoring(sheet, 100), ...scoring(sheet, 50)];
};

/** The reply that holds out longest against a win in `moves`, and then leaves the fewest ways to it. */
export async function bestDefence(task, node, moves) {
  let replies = [];
  for (let within = moves - 1; !replies.length && within >= 0; within--)
    replies = await savingMoves(task, node, within);
  if (!replies.length) return go(task, node, { depth: 1 });
  const ways = [];
  for (const reply of replies) ways.push((await winningMoves(task, node.after(reply), moves)).length);
  return replies[ways.indexOf(Math.min(...ways))];
}

/** Whether just one move wins in time at each turn. Any move that ends the game will do for the last. */
async function hasOneSolution(task, node, moves) {
  for (let left = moves; left > 1 || left === moves; left--) {
    const winning = await winningMoves(task, node, left);
    if (winning.length !== 1) return false;
    if (left === 1) break;
    node = node.after(winning[0]);
    node = node.after(await bestDefence(task, node, left - 1));
  }
  return true;
}

async function playGame(task, game) {
  const levels = shuffled(game.traits.puzzle_levels);
  let node = game.root;
  while (node.ply < LONGEST_GAME) {
    const move = await go(task, node, { movetime: MOVE_MS }, { level: levels[node.ply % 2] });
    if (!move) break;
    node = node.after(move);
  }
  return node;
}

/** Plays one game like `model`, and resolves to a node that is a win in exactly `moves`, or to null. */
export async function compose(task, model, moves) {
  const end = await playGame(task, new Game(model.traits));
  const { result } = await task.wait(describe(end));
  if (!result || result === "draw") return null;
  const losersTurns = end.path.filter((node) => node !== end && node.ply % 2 === Number(result === "p1win"));
  // The earliest first, where the board is less full and there is more to choose from.
  for (const node of losersTurns.slice(-moves - 3)) {
    const safeSooner = await savingMoves(task, node, moves - 1);
    if (!safeSooner.length) continue;
    const safe = await savingMoves(task, node, moves);
    for (const slip of shuffled(safeSooner.filter((move) => !safe.includes(move)))) {
      const start = node.after(slip);
      const { moves: choices } = await task.wait(describe(start));
      if (choices.length > 2 && (await hasOneSolution(task, start, moves))) return start;
    }
  }
  return null;
}
