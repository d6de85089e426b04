// Games, moves and squares as people read them. The engine always counts columns from 0.

import { coordinates } from "./frames.js";
import { recall } from "./storage.js";

export const NUMBERINGS = { zero: "from 0", one: "from 1", letter: "by letter" };

export const numbering = () => Object.keys(NUMBERINGS).find((name) => name === recall("numbering")) ?? "zero";

export function columnName(game, column, counting = numbering()) {
  if (game.isCheckers || counting === "zero") return String(column);
  return counting === "one" ? String(Number(column) + 1) : (Number(column) + 10).toString(36);
}

export const moveName = (game, move) => (game.isCheckers ? move : columnName(game, move));

export function squareName(game, square) {
  const [row, column] = coordinates(square);
  return game.isCheckers ? square : `column ${columnName(game, column)}, row ${game.rows - row}`;
}

export function gameName({ isCheckers, columns, rows, connect }) {
  if (isCheckers) return `Baby checkers ${columns}×${rows}`;
  return `Connect Four ${columns}×${rows}${connect === 4 ? "" : `, ${connect} in a line`}`;
}

export const count = (number, noun, plural = `${noun}s`) => `${number} ${number === 1 ? noun : plural}`;

/** What became of a piece on the move to `node`, or "". */
export function captureName({ move, removed }) {
  if (!removed) return "";
  return move.endsWith(`-${removed}`) ? "is lost" : `takes ${removed}`;
}
