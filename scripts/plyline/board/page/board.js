// Draws a scene. Only `game` and `rows` are required:
//
//   game, rows     the game, and a string for each row
//   side           who is to move
//   last           the move that led here, from the rows `before`; `isArriving` animates it
//   line           the squares of the winning line
//   choices        the moves that a click can make; `selected` is the piece in hand
//   chips          `{move, kind, short, long, isBest}`: a value, drawn where its move goes
//   ghosts         `{move, side, label}`: the moves of a line to come
//   better         a move that was better than the last one; `onBetter` takes a click on its star
//   threats        `{side, square}`
//   flagged        squares that make the position illegal; `goal`, those of a line to come
//   onSquare       takes clicks, and so makes the squares buttons; `cursor` is the one that Tab finds

import { classes, html } from "./dom.js";
import { coordinates, EMPTY } from "./frames.js";
import { columnName, moveName, squareName } from "./names.js";

/** @type {(node: any) => object} The scene of a node whose frame is known, and its parent's. */
export function sceneOf({ game, frame: { rows, side, line }, parent, effect }) {
  return { game, rows, side, line, last: effect, before: parent?.frame?.rows };
}

export function drawBoard(scene) {
  const { game, side = 0, line = [], chips = [], ghosts = [], better } = scene;
  const { hasDrops, columns, rows } = game;
  const range = (length) => Array.from({ length }, (_, index) => index);
  const label = (text, x, y) => html("span", { class: "coordinate", variables: { x, y } }, text);
  const labels = [
    range(columns).map((column) => label(columnName(game, column, scene.numbering), column + 0.5, rows + 0.27)),
    !hasDrops && range(rows).map((row) => label(String(row), -0.24, row + 0.5)),
  ];
  const cells = range(rows).map((row) => range(columns).map((column) => drawCell(scene, row, column)));
  const isPlaced = ({ move }) => move.to;
  const marks = [
    ghosts.filter(isPlaced).map(drawGhost),
    chips.filter(isPlaced).map((chip) => drawChip(game, chip)),
    better?.to && drawBetter(better, 1 - side),
  ];
  const frame = html(
    "div",
    { class: "frame" },
    html("div", { class: "cells" }, cells),
    html("div", { class: "overlay", "aria-hidden": "true" }, labels, line.length > 0 && drawStroke(line)),
    html("div", { class: "overlay top" }, marks),
  );
  const variables = { columns, rows, mover: `var(--p${side + 1})` };
  return html("div", { class: `board ${hasDrops ? "drops" : "squares"}`, variables }, frame);
}

/** The move that a click on a square would make. */
export function moveAt({ game, choices = [], selected }, square) {
  if (game.hasDrops) return choices.find(({ name }) => name === square.split(",")[1]);
  return choices.find(({ from, to }) => from === selected && to === square);
}

function drawCell(scene, row, column) {
  const { game, rows, last, line = [], choices = [], threats = [], flagged = [], goal = [], onSquare } = scene;
  const square = `${row},${column}`;
  const letter = rows[row][column];
  const wasCleared = last?.removes.includes(square);
  const move = moveAt(scene, square);
  const isTarget = move?.to === square;
  const isMovable = choices.some(({ from }) => from === square);
  const threatened = threats.filter((threat) => threat.square === square);
  const is = {
    cell: true,
    odd: (row + column) % 2,
    last: square === last?.to || square === last?.from,
    winning: line.includes(square),
    goal: goal.includes(square),
    flagged: flagged.includes(square),
    selected: square === scene.selected,
    playable: move || isMovable,
    movable: isMovable,
    target: isTarget,
    aimed: isTarget && game.hasDrops && String(column) === scene.aim,
    doomed: isTarget && move.removes.includes(square),
    takes: isTarget && move.removes.some((other) => other !== square),
  };
  const notes = [
    letter === EMPTY ? "empty" : letter,
    is.selected && "selected",
    square === last?.to && "last move",
    wasCleared && "a piece was removed here",
    is.winning && "in the winning line",
    isTarget && "legal move",
    square === scene.better?.to && "the better move",
    is.doomed && "the piece would be lost here",
    is.takes && `removes the piece on ${move.removes.join(" and ")}`,
    ...threatened.map((threat) => `${game.sides[threat.side]} threatens to ${game.traits.threat}`),
  ];
  const description = `${squareName(game, square)}: ${notes.filter(Boolean).join(", ")}`;
  const attributes = onSquare
    ? { "data-square": square, tabindex: square === scene.cursor ? 0 : -1, onclick: (event) => onSquare(square, event) }
    : { role: "img" };
  return html(
    onSquare ? "button" : "div",
    { class: classes(is), "aria-label": description, title: !game.hasDrops && description, ...attributes },
    letter !== EMPTY && drawPiece(scene, letter, square),
    wasCleared && letter === EMPTY && drawRemoved(scene, square),
    threatened.map((threat) => html("i", { class: `threat p${threat.side + 1}` }, "!")),
  );
}

const token = (game, letter, kind, variables) =>
  html("span", { class: `${kind} p${game.sides.indexOf(letter) + 1}`, variables }, letter);

function drawPiece({ game, last, isArriving }, letter, square) {
  const [row, column] = coordinates(square);
  const journeys = isArriving && last ? [[last.from ?? `0,${column}`, last.to], ...last.shifts] : [];
  const [origin] = journeys.find(([, to]) => to === square) ?? [];
  if (!origin) return token(game, letter, "piece");
  const [fromRow, fromColumn] = coordinates(origin);
  return token(game, letter, "piece arriving", { x: fromColumn - column, y: fromRow - row });
}

/** The removed piece was the mover's own if it stood where the move ended. */
function drawRemoved({ game, last, before, side }, square) {
  const [row, column] = coordinates(square);
  return token(game, square === last.to ? game.sides[1 - side] : before[row][column], "removed");
}

function drawChip(game, { move, kind, short, long, isBest }) {
  const attributes = {
    class: classes({ value: true, [kind]: true, best: isBest }),
    role: "img",
    "aria-label": `${moveName(game, move.name)}: ${long}`,
    "data-move": move.name,
    variables: midpoint(move.from ?? move.to, move.to),
  };
  return html("span", attributes, short);
}

/** A disc where it would land, or an arrow across the edge that a piece would cross. */
function drawGhost({ move: { from, to }, side, label }) {
  const variables = { ...midpoint(from ?? to, to), angle: from ? span(from, to).angle : 0 };
  return html("span", { class: `ghost side${side + 1}`, "data-to": to, variables }, label);
}

/** A star where the move would have ended, and for a step an arrow to it. */
function drawBetter(move, side) {
  const attributes = { role: "img", "aria-label": "the better move", "data-to": move.to };
  return [
    move.from && drawGhost({ move, side }),
    html("span", { class: "better", ...attributes, variables: midpoint(move.to, move.to) }, "★"),
  ];
}

function midpoint(first, second) {
  const [[row, column], [otherRow, otherColumn]] = [first, second].map(coordinates);
  return { x: (column + otherColumn + 1) / 2, y: (row + otherRow + 1) / 2 };
}

function span(first, second) {
  const [down, right] = [0, 1].map((axis) => coordinates(second)[axis] - coordinates(first)[axis]);
  return { down, right, length: Math.hypot(down, right), angle: `${Math.atan2(down, right)}rad` };
}

/** A bar through the winning cells. One move can make several lines, which keep only their rings. */
function drawStroke(squares) {
  const cells = squares.map(coordinates).sort((a, b) => a[1] - b[1] || a[0] - b[0]);
  const ends = [cells[0].join(), cells.at(-1).join()];
  const { down, right, length, angle } = span(...ends);
  const isStraight = cells.every(([r, c]) => (r - cells[0][0]) * right === (c - cells[0][1]) * down);
  return isStraight && html("span", { class: "stroke", variables: { ...midpoint(...ends), length, angle } });
}

/** A small picture of a node's position. Its frame must be known. */
export const drawSmall = ({ game, frame }, numbering) =>
  html("div", { class: "small", "aria-hidden": "true" }, drawBoard({ game, rows: frame.rows, numbering }));
