// The words around the board: the game's name, whose turn it is or how the game ended, and a hint.

import { badge, byId, html, show } from "./dom.js";
import { isEnginesTurn, shownNode, state } from "./state.js";

const ENDINGS = {
  line: "wins with a line",
  nopieces: "wins: the other side has no pieces",
  blocked: "wins: the other side has no move",
  full: "Draw: the board is full",
  repetition: "Draw by repetition",
  noprogress: "Draw: 100 plies without progress",
};

const HINTS = {
  column: "Click a column, or type its name.",
  step: "Click a piece, and then a marked square.",
  name: "Choose a move, or type its name.",
};

const winner = (result) => (result === "p1win" ? 0 : 1);

export function decorate(scene) {
  const node = shownNode();
  const { game, frame } = node;
  const { forfeit } = game;
  const ending = ENDINGS[frame.reason] ?? "wins";
  if (forfeit?.node === node) scene.status = [badge(game, winner(forfeit.result)), " wins by forfeit"];
  else if (frame.result === "draw") scene.status = ending;
  else if (frame.result) scene.status = [badge(game, winner(frame.result)), ` ${ending}`];
  else scene.status = [badge(game, frame.side), state.isLive && isEnginesTurn() ? " is thinking…" : " to move"];
  if (state.preview) scene.status = [html("span", { class: "soft" }, "In this line: "), scene.status];
  scene.hint = HINTS[game.traits.entry];
}

export function draw({ status, hint }) {
  const { game, preview } = state;
  const node = shownNode();
  show("game-name", game.traits.title);
  show("status", status);
  show("hint", hint);
  show(
    "names",
    game.names?.map((name, side) => html("span", {}, badge(game, side), name)),
  );
  show("forfeit", game.forfeit?.node === node && forfeitText(game));
  byId("fen").value = node.frame.fen;
  byId("first").disabled = byId("undo").disabled = preview ? preview.at === 0 : !node.parent;
  byId("last").disabled = byId("redo").disabled = preview ? node === preview.nodes.at(-1) : !node.children.length;
}

export function forfeitText({ forfeit, names, sides }) {
  const loser = 1 - winner(forfeit.result);
  return `${sides[loser]}${names ? ` (${names[loser]})` : ""} forfeited${forfeit.why && `: ${forfeit.why}`}`;
}
