// @ts-check
// Finds the mistakes in a line. Searches are limited by nodes, so a game gets the same marks each time.

/** @import { Value } from "./search.js" */
/** @import { Task } from "./task.js" */
/** @import { Node } from "./tree.js" */

import { describe } from "./frames.js";
import { noteBest, provesDraw, searchAfresh } from "./search.js";
import { percent, share, standing } from "./values.js";

/**
 * @typedef {{share: number, proven: boolean}} Standing
 * @typedef {Standing & {value: Value, nodes: number}} Look A search, for the side that was to move.
 * @typedef {object} Findings
 * @property {Look} [own] Of this position.
 * @property {Look} [rival] Of the position before, without the move that led here.
 * @property {Standing} [standing] For the side to move, with what the rest of the line showed.
 * @property {{mark: string, better: Value, text: string} | null} [mistake] In the move that led here.
 * @property {number} [passes] How many are through with it.
 */

/** The nodes for each position that is still unproved, pass by pass. */
export const PASSES = [20_000, 100_000, 500_000];
/** The share of the points that a move must give away to be marked without a proof. */
const CLEAR_LOSS = 0.15;

/** @type {(node: Node, side: number) => Standing | undefined} */
export function reviewed({ review: { standing: found }, side: mover }, side) {
  return found && { share: side === mover ? found.share : 1 - found.share, proven: found.proven };
}

/**
 * Goes through the line backwards, so that each move is judged by what came of it.
 * @type {(task: Task, line: Node[], onNews: () => void) => Promise<void>}
 */
export async function review(task, line, onNews) {
  for (const [pass, nodes] of PASSES.entries()) {
    for (const node of line.toReversed()) {
      const { result } = await task.wait(describe(node));
      if (result) node.review.standing = standing(node, node.side) ?? undefined;
      else await weigh(task, node, line[node.ply + 1], nodes);
      node.review.passes = Math.max(node.review.passes ?? 0, pass + 1);
      onNews();
    }
  }
}

/**
 * Finds a position's standing, and whether the move to `next` was a mistake.
 * @type {(task: Task, node: Node, next: Node | undefined, nodes: number) => Promise<void>}
 */
async function weigh(task, node, next, nodes) {
  const { review: found } = node;
  if (!found.own?.proven && (found.own?.nodes ?? 0) < nodes) found.own = await look(task, node, nodes);
  const after = next && reviewed(next, node.side);
  let best = found.own;
  if (next && after && best && !best.proven && best.value.line[0] === next.move) {
    // The search chose this move too, but the position after it knows better what it is worth.
    const others = node.frame?.moves.map(({ name }) => name).filter((name) => name !== next.move) ?? [];
    const isLetDown = others.length > 0 && best.share - after.share >= CLEAR_LOSS;
    if (isLetDown && (next.review.rival?.nodes ?? 0) < nodes) next.review.rival = await look(task, node, nodes, others);
    best = isLetDown ? next.review.rival : undefined;
  }
  found.standing = best;
  if (!next || !after) return;
  // What one move is proved to reach is the position's value only if that is a win.
  if (!best || after.share > best.share) found.standing = { ...after, proven: after.proven && after.share === 1 };
  if (found.own?.proven) found.standing = found.own;
  const isMistake = best && best.value.line[0] !== next.move && best.share - after.share >= CLEAR_LOSS;
  next.review.mistake = best && isMistake ? describeMistake(best, after) : null;
}

/** @type {(task: Task, node: Node, nodes: number, searchmoves?: string[]) => Promise<Look | undefined>} */
async function look(task, node, nodes, searchmoves) {
  const value = await searchAfresh(task, node, { nodes, searchmoves });
  if (!value) return undefined;
  if (!searchmoves) noteBest(node, value);
  // That one move draws is no proof that none wins.
  const proven = value.mate !== undefined || (value.proven && (await provesDraw(task, node, { nodes })));
  return { value, nodes, share: share(node.game, value), proven };
}

/** @type {(before: Look, after: Standing) => Findings["mistake"]} */
function describeMistake(before, after) {
  /** @type {(standing: Standing) => string} */
  const words = ({ share: part, proven }) =>
    proven ? ["a loss", "a draw", "a win"][2 * part] : `about ${percent(part)} of the points`;
  const isProven = before.value.proven && after.proven;
  const change = `${words({ ...before, proven: before.value.proven })} into ${words(after)}`;
  return {
    mark: isProven ? "??" : "?",
    better: before.value,
    text: `${isProven ? "turns" : "seems to turn"} ${change}`,
  };
}
