// @ts-check
// Paints a position as a PNG, in the light colours whatever the page's theme.

/** @import { Game } from "./tree.js" */

import { EMPTY } from "./frames.js";
import { columnName } from "./names.js";

/** @typedef {{game: Game, rows: string[], line?: string[], last?: {to: string | null}}} Scene As in board.js. */

const CELL = 72;
const COLOURS = {
  pieces: ["#c22f2a", "#ffd45c"],
  letters: ["#fff", "#4a3500"],
  squares: ["#f2e8d5", "#dcc8a5"],
  frame: "#2a55a8",
  hole: "#eef1f8",
  ink: "#1c2230",
};

/**
 * The board has a margin of half a cell, and under it the caption.
 * @param {Scene} scene
 * @param {string} caption
 * @returns {Promise<Blob>}
 */
export function paint({ game, rows, line = [], last }, caption) {
  const canvas = new OffscreenCanvas(Math.max(game.columns + 1, 4) * CELL, (game.rows + 1.5) * CELL);
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
  /** @type {(colour: string, x: number, y: number, size: number, radius?: number) => void} */
  const blot = (colour, x, y, size, radius = size / 2) => {
    pen.fillStyle = colour;
    pen.beginPath();
    pen.roundRect((x - size / 2) * CELL, (y - size / 2) * CELL, size * CELL, size * CELL, radius * CELL);
    pen.fill();
  };
  /** @type {(colour: string, x: number, y: number, text: string) => void} */
  const write = (colour, x, y, text) => {
    pen.fillStyle = colour;
    pen.fillText(text, x * CELL, y * CELL, canvas.width);
  };
  Object.assign(pen, { font: `bold ${CELL / 3.5}px system-ui`, textAlign: "center", textBaseline: "middle" });
  blot("#fff", 0, 0, 2 * (game.columns + game.rows + 4), 0);

  rows.forEach((letters, row) => {
    if (!game.hasDrops) write(COLOURS.ink, 0.25, row + 1, String(row));
    [...letters].forEach((letter, column) => {
      const [x, y, square, side] = [column + 1, row + 1, `${row},${column}`, game.sides.indexOf(letter)];
      if (!row) write(COLOURS.ink, x, game.rows + 0.75, columnName(game, column));
      blot(game.hasDrops ? COLOURS.frame : COLOURS.squares[(row + column) % 2], x, y, 1, 0);
      if (game.hasDrops) blot(COLOURS.hole, x, y, 0.8);
      if (letter === EMPTY) return;
      if (square === last?.to || line.includes(square)) blot(game.hasDrops ? "#fff" : COLOURS.ink, x, y, 0.92);
      blot(COLOURS.pieces[side], x, y, 0.8);
      write(COLOURS.letters[side], x, y, letter);
    });
  });
  write(COLOURS.ink, canvas.width / CELL / 2, game.rows + 1.2, caption);
  return canvas.convertToBlob();
}
