// Sets up a position piece by piece. The engine says whether it is legal, and if not, why.

import { badge, button, byId, show } from "./dom.js";
import { coordinates, createGame, EMPTY } from "./frames.js";
import { replaceGame } from "./history.js";
import { draw as drawPage, on, refresh } from "./loop.js";
import { squareName } from "./names.js";
import { state } from "./state.js";
import { isRefusal } from "./task.js";

const SQUARE = /\b\d+,\d+\b/g;

/** `{from, rows, side, verdict}`. It lasts for as long as the game stays on the node `from`. */
let draft = {};
/** The side whose pieces a click places, or -1 to remove them. */
let tool = 0;

const isOn = () => state.tab === "editor";
const fen = () => `${draft.rows.join("/")} ${state.game.sides[draft.side]}`;

function change(changes) {
  draft = { ...draft, ...changes, verdict: null };
  drawPage();
  refresh();
}

/** A click on a piece of the tool's own side removes it. */
function place(square) {
  const [row, column] = coordinates(square);
  const [cells, letter] = [[...draft.rows[row]], state.game.sides[tool] ?? EMPTY];
  cells[column] = cells[column] === letter ? EMPTY : letter;
  change({ rows: draft.rows.with(row, cells.join("")) });
}

export function decorate(scene) {
  if (!isOn()) return;
  const { game, node } = state;
  if (draft.from !== node) draft = { from: node, rows: node.frame.rows, side: node.side, verdict: null };
  const { rows, side, verdict } = draft;
  const { cursor } = scene;
  for (const key of Object.keys(scene)) delete scene[key];
  Object.assign(scene, { game, rows, side, cursor, chips: [], choose: place, flagged: verdict?.flagged });
  scene.status = ["Editing: ", badge(game, side), " to move"];
  scene.hint = "Click a square to place or remove a piece.";
}

export function draw() {
  byId("steps").hidden = isOn();
  if (!isOn()) return;
  const { game } = state;
  const choice = (label, name, isChosen, choose) =>
    button(label, choose, { "aria-pressed": String(isChosen), "aria-label": name });
  const pick = (index) => () => {
    tool = index;
    drawPage();
  };
  const pieces = game.sides.map((letter, side) =>
    choice(badge(game, side), `Place ${letter}`, tool === side, pick(side)),
  );
  show("tools", pieces, choice("Remove", "Remove", tool < 0, pick(-1)));
  show(
    "mover",
    game.sides.map((letter, side) =>
      choice(badge(game, side), `${letter} to move`, draft.side === side, () => change({ side })),
    ),
  );
  if (draft.verdict) {
    show("legality", draft.verdict.text);
    byId("legality").className = draft.verdict.isLegal ? "soft" : "message";
  }
  byId("use-position").disabled = !draft.verdict?.isLegal;
}

export async function work(task) {
  if (!isOn()) return;
  const { game } = state;
  const checked = draft;
  try {
    const { result } = (await task.wait(createGame(game.name, fen()))).root.frame;
    checked.verdict = {
      isLegal: true,
      text: `The position is legal${result ? ", and the game is over" : ""}.`,
    };
  } catch (error) {
    if (!isRefusal(error)) throw error;
    const cause = error.message.replace(SQUARE, (square) => squareName(game, square));
    checked.verdict = { text: `Not legal: ${cause}.`, flagged: error.message.match(SQUARE) ?? [] };
  }
  drawPage();
}

on("clear-board", "click", () => change({ rows: draft.rows.map((row) => EMPTY.repeat(row.length)) }));
on("start-board", "click", async () => {
  const { rows, side } = (await createGame(state.game.name)).root.frame;
  change({ rows, side });
});
on("use-position", "click", () => {
  const start = fen();
  return replaceGame(async () => ({ game: await createGame(state.game.name, start) }));
});
