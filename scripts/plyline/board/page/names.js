// Games, moves and squares as people read them. The engine always counts columns from 0.

import { coordinates } from "./frames.js";
import { state } from "./state.js";

/** @type {Record<string, string>} */
export const NUMBERINGS = { zero: "from 0", one: "from 1", letter: "by letter" };

export function columnName(game, column, counting = state.numbering) {
  if (!game.hasDrops || counting === "zero") return String(column);
  return counting === "one" ? String(Number(column) + 1) : (Number(column) + 10).toString(36);
}

export const moveName = (game, move) => (game.hasDrops ? move.replace(/\d+$/, (at) => columnName(game, at)) : move);

export function squareName(game, square) {
  const [row, column] = coordinates(square);
  return game.hasDrops ? `column ${columnName(game, column)}, row ${game.rows - row}` : square;
}

/** The engine's text, with a game's parameters in its `{gaps}`. */
export const filled = (text, parameters) => text.replace(/\{(\w+)\}/g, (_, name) => parameters[name]);

export const usualParameters = (kind) => Object.fromEntries(kind.parameters.map((one) => [one.name, one.default]));

export const usualName = (kind) => filled(kind.pattern, usualParameters(kind));

export const count = (number, noun, plural = `${noun}s`) => `${number} ${number === 1 ? noun : plural}`;

/** What became of pieces on the move to a node, or "". */
export function captureName({ game, effect }) {
  if (!effect?.removes.length || game.hasDrops) return "";
  const { to, removes } = effect;
  if (removes.includes(to)) return "is lost";
  if (!to) return `takes ${count(removes.length, game.traits.piece)}`;
  return `takes ${removes.map((square) => squareName(game, square)).join(" and ")}`;
}
