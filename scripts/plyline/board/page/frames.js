// @ts-check
// Asks the engine all that follows from the rules. A square is `row,col`, from the top left.

/** @import { View } from "./answers.js" */
/** @import { Node } from "./tree.js" */

import { state } from "./state.js";
import { Refusal } from "./task.js";
import { Game, nodesOf } from "./tree.js";

/** @typedef {View & {rows: string[]}} Frame The engine's view of a position, and a string for each row. */

export const EMPTY = ".";

/** @type {WeakMap<Node, Promise<View>>} */
const pending = new WeakMap();

/** @param {string} square */
export const coordinates = (square) => /** @type {[number, number]} */ (square.split(",").map(Number));

/** @param {string} fen */
export const rowsOf = (fen) =>
  fen
    .replace(/ .*/, "")
    .replace(/\d+/g, (run) => EMPTY.repeat(Number(run)))
    .split("/");

/**
 * A game without moves. The engine refuses a name or a start that is not one.
 * @param {string} name
 */
export async function createGame(name, start = "startpos") {
  const game = new Game(await state.engine.description({ game: name }), start);
  const { fen } = await describe(game.root);
  if (start !== "startpos") game.start = fen;
  return game;
}

/**
 * Has the engine check every move of a game that came from outside.
 * @param {Game} game
 */
export async function checkMoves(game) {
  for (const node of nodesOf(game)) {
    await describe(node);
    if (node.parent && !node.effect) throw new Refusal(`'${node.move.slice(0, 20)}' is not the name of a move`);
  }
}

/**
 * Fills in a node's frame.
 * @param {Node} node
 */
export async function describe(node) {
  if (node.frame) return node.frame;
  const asked = pending.get(node) ?? state.engine.view(node.place).finally(() => pending.delete(node));
  pending.set(node, asked);
  const view = await asked;
  node.frame ??= { ...view, rows: rowsOf(view.fen) };
  return node.frame;
}
