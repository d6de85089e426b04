// Draws a frame, and turns clicks and keys into moves.

import { describe, worth } from "./analysis.js";
import { element, withVariables } from "./dom.js";

const ARROW_KEYS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const coordinates = (square) => square.split(",").map(Number);

export class BoardView {
  #root;
  #onMove;
  #cells = new Map();
  #marks = element("div", "overlay");
  #values = element("div", "overlay");
  #shown = {};
  #selected = null;

  constructor(root, onMove) {
    this.#root = root;
    this.#onMove = onMove;
    root.addEventListener("keydown", (event) => this.#press(event));
    root.addEventListener("pointerleave", () => this.#aim(null));
  }

  /** `last` is the move that led to the frame. A person may move if `canMove`. */
  show(game, frame, last, canMove, animate) {
    if (game.name !== this.#shown.game?.name) this.#build(game);
    if (frame !== this.#shown.frame || !canMove) this.#selected = null;
    this.#shown = { game, frame, last, choices: canMove ? frame.moves : [] };
    withVariables(this.#root, { mover: `var(--p${frame.side + 1})` });
    this.#paint(animate);
    this.#marks.replaceChildren(...(frame.line.length ? [stroke(frame.line)] : []));
  }

  /** Puts each move's value where its disc would land, or on the edge that its piece would cross. */
  showValues(isOn) {
    const { frame } = this.#shown;
    const chips = (isOn ? frame.moves : []).flatMap((move) => {
      const value = frame.values.get(move.name);
      if (!value) return [];
      const { kind, short, long } = describe(value);
      const isBest = worth(value) === worth(frame.best);
      const chip = element("span", `value ${kind}${isBest ? " best" : ""}`, short);
      chip.dataset.move = move.name;
      chip.role = "img";
      chip.ariaLabel = `${move.name}: ${long}`;
      return withVariables(chip, midpoint(move.from ?? move.to, move.to));
    });
    this.#values.replaceChildren(...chips);
  }

  #build({ kind, columns, rows, isCheckers }) {
    const coordinate = (text, x, y) => withVariables(element("span", "coordinate", text), { x, y });
    const labels = element("div", "overlay");
    labels.ariaHidden = true;
    this.#cells.clear();
    for (let row = 0; row < rows; row++) {
      if (isCheckers) labels.append(coordinate(row, -0.26, row + 0.5));
      for (let column = 0; column < columns; column++) {
        if (row === 0) labels.append(coordinate(column, column + 0.5, rows + 0.28));
        const square = `${row},${column}`;
        const cell = element("button");
        cell.dataset.square = square;
        cell.tabIndex = this.#cells.size ? -1 : 0;
        cell.onclick = () => this.#choose(square);
        cell.onpointerenter = ({ pointerType }) => pointerType === "mouse" && this.#aim(square);
        cell.onfocus = () => this.#focus(cell, square);
        this.#cells.set(square, cell);
      }
    }
    const cells = element("div", "cells", ...this.#cells.values());
    this.#root.className = kind;
    this.#root.replaceChildren(element("div", "frame", cells, labels, this.#marks, this.#values));
    withVariables(this.#root, { columns, rows });
  }

  #paint(animate) {
    const { game, frame, last, choices } = this.#shown;
    for (const [square, cell] of this.#cells) {
      const [row, column] = coordinates(square);
      const side = game.sides.indexOf(frame.rows[row][column]);
      const move = this.#moveAt(square);
      const isTarget = move?.to === square;
      const states = {
        odd: (row + column) % 2,
        last: square === last?.to || square === last?.from,
        winning: frame.line.includes(square),
        selected: square === this.#selected,
        playable: move || choices.some(({ from }) => from === square),
        target: isTarget,
        doomed: isTarget && move.removed === square,
        takes: isTarget && move.removed && move.removed !== square,
      };
      cell.className = ["cell", ...Object.keys(states).filter((name) => states[name])].join(" ");

      const notes = [
        side >= 0 ? game.sides[side] : "empty",
        states.selected && "selected",
        square === last?.to && "last move",
        square === last?.removed && "a piece was removed here",
        states.winning && "in the winning line",
        isTarget && "legal move",
        states.doomed && "the piece would be lost here",
        states.takes && `removes the piece on ${move.removed}`,
      ];
      cell.ariaLabel = `${square}: ${notes.filter(Boolean).join(", ")}`;
      cell.title = game.isCheckers ? cell.ariaLabel : "";

      cell.replaceChildren();
      if (square === last?.removed) cell.append(element("span", "removed", "!"));
      if (side < 0) continue;
      const piece = cell.appendChild(element("span", `piece p${side + 1}`, game.sides[side]));
      if (animate && square === last?.to) {
        const [fromRow, fromColumn] = last.from ? coordinates(last.from) : [0, column];
        withVariables(piece, { x: fromColumn - column, y: fromRow - row }).classList.add("arriving");
      }
    }
  }

  /** The move that a click on a square would make. */
  #moveAt(square) {
    const { game, choices } = this.#shown;
    if (!game.isCheckers) return choices.find(({ name }) => name === square.split(",")[1]);
    return choices.find(({ from, to }) => from === this.#selected && to === square);
  }

  #choose(square) {
    const move = this.#moveAt(square);
    if (move) {
      this.#shown.choices = []; // A double click must not play twice.
      this.#onMove(move.name);
      return;
    }
    const canGo = this.#shown.choices.some(({ from }) => from === square);
    this.#selected = canGo && square !== this.#selected ? square : null;
    this.#paint(false);
  }

  #aim(square) {
    this.#root.querySelector(".aimed")?.classList.remove("aimed");
    const move = square && !this.#shown.game.isCheckers && this.#moveAt(square);
    if (move) this.#cells.get(move.to).classList.add("aimed");
  }

  /** The board is one stop for the Tab key, and the arrows move within it. */
  #focus(focused, square) {
    for (const cell of this.#cells.values()) cell.tabIndex = cell === focused ? 0 : -1;
    this.#aim(square);
  }

  #press(event) {
    if (event.key in ARROW_KEYS) {
      const [row, column] = coordinates(event.target.dataset.square);
      const [down, right] = ARROW_KEYS[event.key];
      this.#cells.get(`${row + down},${column + right}`)?.focus();
      event.preventDefault();
    } else if (event.key === "Escape") {
      this.#selected = null;
      this.#paint(false);
    }
  }

  /** Drops a disc in a column, if a person may. */
  drop(column) {
    if (this.#shown.game?.isCheckers === false) this.#choose(`0,${column}`);
  }
}

function midpoint(first, second) {
  const [[row, column], [otherRow, otherColumn]] = [first, second].map(coordinates);
  return { x: (column + otherColumn + 1) / 2, y: (row + otherRow + 1) / 2 };
}

/** A bar through the winning cells. One move can make several lines, which keep only their rings. */
function stroke(squares) {
  const cells = squares.map(coordinates).sort((a, b) => a[1] - b[1] || a[0] - b[0]);
  const [down, right] = [0, 1].map((axis) => cells.at(-1)[axis] - cells[0][axis]);
  const isStraight = cells.every(([r, c]) => (r - cells[0][0]) * right === (c - cells[0][1]) * down);
  const bar = element("span", "stroke");
  bar.hidden = !isStraight;
  return withVariables(bar, {
    ...midpoint(cells[0].join(), cells.at(-1).join()),
    length: Math.hypot(down, right),
    angle: `${Math.atan2(down, right)}rad`,
  });
}
