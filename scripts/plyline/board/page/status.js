// The words around the board: the game's name, whose turn it is or how the game ended, and a hint.

import { badge, byId, html, show } from "./dom.js";
import { moveName } from "./names.js";
import { isEnginesTurn, shownNode, state } from "./state.js";

const ENDINGS = {
  line: "wins with a line",
  ownline: "wins: the other side has made a line",
  nopieces: "wins: the other side has no pieces",
  blocked: "wins: the other side has no move",
  full: "Draw: the board is full",
  repetition: "Draw by repetition",
  noprogress: "Draw: 100 plies without progress",
};

const HINTS = {
  column: "Click a column, or type its name.",
  step: "Drag a piece, or click it and then a marked square.",
  name: "Choose a move, or type its name.",
};

const winner = (result) => (result === "p1win" ? 0 : 1);

/** `[side, words]` of a game that ends at a node. A draw has no side. */
function endingAt(node) {
  const { game, frame } = node;
  if (game.forfeit && node === game.final) return [winner(game.forfeit.result), "wins by forfeit"];
  if (frame.result === "draw") return [null, ENDINGS[frame.reason] ?? "Draw"];
  return frame.result && [winner(frame.result), ENDINGS[frame.reason] ?? "wins"];
}

/** The same as plain text, or "". */
export function outcomeAt(node) {
  const [side, words = ""] = endingAt(node) ?? [];
  return `${node.game.sides[side] ?? ""} ${words}`.trim();
}

export function decorate(scene) {
  const node = shownNode();
  const { game } = node;
  const [side, words] = endingAt(node) ?? [node.side, state.isLive && isEnginesTurn() ? "is thinking…" : "to move"];
  scene.status = side === null ? words : [badge(game, side), ` ${words}`];
  const aside = state.preview ? "In this line: " : node.turnings.length > 0 && "Side line: ";
  if (aside) scene.status = [html("span", { class: "soft" }, aside), scene.status];
  scene.played = node.parent && `${game.sides[node.parent.side]} played ${moveName(game, node.move)}`;
  scene.hint = hintAt(node);
}

function hintAt({ game, frame }) {
  if (!game.isInPlay) return `This game ${game.final ? "was opened" : "is over"}, so moves that you try are side lines.`;
  if (isEnginesTurn() && !state.isLive) return `The engine waits. A move that you make now is ${game.sides[frame.side]}'s.`;
  return HINTS[game.traits.entry];
}

export function draw({ status, played, hint }) {
  const { game, preview } = state;
  const node = shownNode();
  show("game-name", game.traits.title);
  show("status", status);
  show("played", played);
  show("hint", hint);
  show(
    "names",
    game.names?.map((name, side) => html("span", {}, badge(game, side), name)),
  );
  show("forfeit", game.forfeit && node === game.final && forfeitText(game));
  byId("fen").value = node.frame.fen;
  byId("first").disabled = byId("undo").disabled = preview ? preview.at === 0 : !node.parent;
  byId("last").disabled = byId("redo").disabled = preview ? node === preview.nodes.at(-1) : !node.next;
}

function forfeitText({ forfeit, names, sides }) {
  const loser = 1 - winner(forfeit.result);
  return `${sides[loser]}${names ? ` (${names[loser]})` : ""} forfeited${forfeit.why && `: ${forfeit.why}`}`;
}
