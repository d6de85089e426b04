// Sets up a position piece by piece. The engine says whether it is legal, and if not, why.

import { badge, button, byId, show } from "./dom.js";
import { coordinates, createGame, EMPTY, rowsOf } from "./frames.js";
import { replaceGame } from "./history.js";
import { draw as drawPage, on, refresh } from "./loop.js";
import { squareName } from "./names.js";
import { state } from "./state.js";
import { recall, remember } from "./storage.js";
import { isRefusal } from "./task.js";

const SQUARE = /\b\d+,\d+\b/g;

/** `{from, rows, side, verdict}`. Until it is changed, it is the position of the node `from`. */
let draft = {};
/** The side whose pieces a click places, or -1 to remove them. */
let tool = 0;

const isOn = () => state.tab === "editor";
const fen = () => `${draft.rows.join("/")} ${state.game.sides[draft.side]}`;

/** A changed draft is kept, one for each game, as `BOARD SIDE`. */
const draftKey = () => `draft-v1 ${state.game.name}`;

const counts = (rows) => state.game.sides.map((letter) => rows.join("").split(letter).length - 1);

/** Where each move adds a piece, the side with fewer is to move. With equal counts either may have begun. */
function sideByCounts(rows) {
  const [first, second] = counts(rows);
  return state.game.traits.counted && first !== second ? Number(first > second) : null;
}

const isOutOfReach = (rows) => state.game.traits.counted && Math.abs(counts(rows).reduce((a, b) => a - b)) > 1;

function forgetDraft() {
  remember(draftKey(), "");
  draft = {};
}

function change(changes) {
  draft = { ...draft, ...changes, verdict: null };
  if (changes.rows && state.game.traits.counted) draft.side = sideByCounts(draft.rows) ?? 0;
  remember(draftKey(), fen());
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
  if (draft.from !== node) {
    const start = recall(draftKey()) || node.frame.fen;
    draft = { from: node, rows: rowsOf(start), side: game.sides.indexOf(start.at(-1)), verdict: null };
  }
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
  const choice = (label, name, isChosen, choose, disabled = false) =>
    button(label, choose, { "aria-pressed": String(isChosen), "aria-label": name, disabled });
  const isRuledOut = (side) => sideByCounts(draft.rows) === 1 - side && !isOutOfReach(draft.rows);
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
      choice(badge(game, side), `${letter} to move`, draft.side === side, () => change({ side }), isRuledOut(side)),
    ),
  );
  if (draft.verdict) {
    show("legality", draft.verdict.text);
    byId("legality").className = draft.verdict.isLegal && !draft.verdict.isOdd ? "soft" : "message";
  }
  byId("use-position").disabled = !draft.verdict?.isLegal;
  byId("drop-draft").hidden = !recall(draftKey());
}

export async function work(task) {
  if (!isOn()) return;
  const { game } = state;
  const checked = draft;
  try {
    const { result } = (await task.wait(createGame(game.name, fen()))).root.frame;
    const [first, second] = counts(checked.rows).map((number, side) => `${number} ${game.sides[side]}`);
    const isOdd = isOutOfReach(checked.rows) || sideByCounts(checked.rows) === 1 - checked.side;
    const text = isOdd
      ? `No game reaches ${first} and ${second} with ${game.sides[checked.side]} to move. You can use it all the same.`
      : `The position is legal${result ? ", and the game is over" : ""}.`;
    checked.verdict = { isLegal: true, isOdd, text };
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
  return replaceGame(async () => {
    const game = await createGame(state.game.name, start);
    forgetDraft();
    return { game, isLive: false };
  });
});
on("drop-draft", "click", () => {
  forgetDraft();
  byId("board").focus({ preventScroll: true });
  refresh();
});
