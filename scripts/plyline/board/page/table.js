// The main board: the scene of the position, and the clicks and keys that become moves.

import { canMove, goTo, play, step, stepTurn } from "./actions.js";
import { drawBoard, moveAt, sceneOf } from "./board.js";
import { button, byId, html, show } from "./dom.js";
import { allowDragging } from "./dragging.js";
import { coordinates } from "./frames.js";
import { draw as drawPage, on } from "./loop.js";
import { moveName } from "./names.js";
import { isWatching, shownNode, state } from "./state.js";

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const STEP_KEYS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };
const DOUBLE_TAP_MS = 350;

const root = byId("board");
let drawn = null;
/** The piece in hand, as `{node, square}`. */
let held = {};
/** The first digit of a column. It outlasts a move, or the second digit would be taken for a column. */
let digit = "";
let cursor = "0,0";
let aim = null;
let lastClick = {};
let revealed = null;

export function decorate(scene) {
  const node = shownNode();
  const { game, frame } = node;
  const choices = canMove() ? frame.moves : [];
  if (held.node !== node || !choices.length) held = { node, square: null };
  if (game !== drawn?.game) digit = "";
  const [row, column] = coordinates(cursor);
  if (row >= game.rows || column >= game.columns) cursor = "0,0";
  const isArriving = node === state.arrived;
  Object.assign(scene, sceneOf(node), { isArriving, choices, cursor, aim, selected: held.square, choose });
}

export function draw(scene) {
  drawn = scene;
  show("board", drawBoard({ ...scene, onSquare: click }));
  show("named-moves", namedMoves(scene).map(drawNamed));
  const noun = scene.game.hasDrops ? "Column" : "Move";
  const wait = `${noun} ${digit}…  Type its second digit, or press Enter for ${digit}.`;
  byId("typing").textContent = digit && (Number.isNaN(Number(digit)) ? `${digit}…  Type the rest of the move.` : wait);
  if (revealed !== shownNode() && scene.last?.to) reveal(root.querySelector(`[data-square="${scene.last.to}"]`));
  revealed = shownNode();
}

/** Scrolls a large board to a cell. The page itself only moves for someone who is at the board. */
function reveal(cell) {
  const [x, y] = [scrollX, scrollY];
  cell.scrollIntoView({ block: "nearest", inline: "nearest" });
  if (!state.arrived || !root.contains(document.activeElement) || isWatching()) scrollTo(x, y);
}

/** The moves that no click on the board makes. */
function namedMoves({ game, choices = [] }) {
  return choices.filter(({ name }) => (game.hasDrops ? Number.isNaN(Number(name)) : game.traits.entry === "name"));
}

function drawNamed({ name }) {
  const chip = drawn.chips?.find(({ move }) => move.name === name);
  const label = [moveName(drawn.game, name), chip && html("span", { class: `value ${chip.kind}` }, chip.short)];
  return button(label, ({ detail }) => detail < 2 && play(name), { "data-move": name });
}

/** The second half of a double click or tap does nothing. */
function click(square, { detail, pointerType, timeStamp }) {
  const isDoubleTap = pointerType === "touch" && timeStamp - lastClick.timeStamp < DOUBLE_TAP_MS;
  const isRepeat = square === lastClick.square && (detail > 1 || isDoubleTap);
  lastClick = { square, timeStamp };
  digit = "";
  if (!isRepeat) drawn.choose(square);
}

function choose(square) {
  if (square === drawn.better?.to && !held.square) return drawn.onBetter();
  if (state.game.hasDrops) return play(square.split(",")[1]);
  const move = moveAt(drawn, square);
  if (move) return play(move.name);
  const canGo = drawn.choices.some(({ from }) => from === square);
  held.square = canGo ? square : null;
  drawPage();
}

/** Tells whether the key named a move, or a part of one. There is no timer to guess for a slow typist. */
function typeMove(key) {
  const { game } = state;
  if (game.traits.entry === "step") return false;
  // Every column, so that a full one can't change what a key means.
  const columns = Array.from({ length: game.hasDrops ? game.columns : 0 }, (_, column) => String(column));
  const moves = [...columns, ...namedMoves(drawn).map(({ name }) => name)];
  const names = moves.map((move) => moveName(game, move));
  const typed = key === "Enter" ? digit : digit + key.toLowerCase();
  const fitting = names.filter((name) => (key === "Enter" ? name === typed : name.startsWith(typed)));
  const wasWaiting = Boolean(digit);
  digit = fitting.length > 1 ? typed : "";
  if (fitting.length === 1) play(moves[names.indexOf(fitting[0])]);
  if (wasWaiting || digit) drawPage();
  return fitting.length > 0 || (wasWaiting && /^\d$/.test(key));
}

/** Tells whether the key was used. */
function press({ key, target, repeat }) {
  const square = target.dataset.square;
  if (square && key in ARROWS) {
    const next = coordinates(square).map((at, axis) => at + ARROWS[key][axis]);
    root.querySelector(`[data-square="${next}"]`)?.focus();
  } else if (drawn.choose !== choose)
    return repeat && key === "Enter"; // The editor has no moves to step through.
  else if (key in STEP_KEYS) step(STEP_KEYS[key]);
  else if (key === "Escape") {
    [held, digit] = [{}, ""];
    if (state.preview) goTo(state.node);
    else drawPage();
  } else if (repeat && (square ? key !== "Tab" : /^[^ur ]$/i.test(key))) return true;
  else if (key !== "Shift" && typeMove(key)) return true;
  else if (/^[ur]$/i.test(key)) stepTurn(key.toLowerCase() === "u" ? -1 : 1);
  else return false;
  return true;
}

function aimAt(square) {
  const column = square?.split(",")[1] ?? null;
  if (column === aim) return;
  aim = column;
  if (drawn?.game.hasDrops) drawPage();
}

addEventListener("keydown", (event) => {
  const { ctrlKey, metaKey, altKey, target, key, defaultPrevented } = event;
  if (!drawn || ctrlKey || metaKey || altKey || defaultPrevented) return;
  if (target.matches("select, textarea, #log, input:not([type=checkbox])")) return;
  if (key === "Tab" || !press(event)) return;
  event.preventDefault();
});
on(
  "board",
  "pointerover",
  ({ target, pointerType }) => pointerType === "mouse" && aimAt(target.closest("button")?.dataset.square),
);
on("board", "pointerleave", () => aimAt(null));
// A click leaves the focus on the board as a whole, where the arrows walk through the game.
on("board", "mousedown", (event) => {
  event.preventDefault();
  root.focus({ preventScroll: true });
});
// The squares are one stop for the Tab key, and the arrows move among them.
on("board", "focusin", ({ target }) => {
  if (!target.dataset.square) return;
  cursor = target.dataset.square;
  aim = cursor.split(",")[1];
  drawPage();
});
allowDragging(
  root,
  (square) => {
    held.square = square;
    drawPage();
  },
  (square) => {
    const move = moveAt(drawn, square);
    if (move) play(move.name);
  },
);
on("first", "click", () => step(-Infinity));
on("undo", "click", () => stepTurn(-1));
on("redo", "click", () => stepTurn(1));
on("last", "click", () => step(Infinity));
