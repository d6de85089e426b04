// The form for the next game. Nothing in it touches the game on the board before Start.

import { byId } from "./dom.js";
import { createGame } from "./frames.js";
import { replaceGame } from "./history.js";
import { on } from "./loop.js";
import { fillSeat } from "./players.js";
import { HUMAN, state } from "./state.js";

const seats = ["next-p1", "next-p2"];
const valueOf = (id) => byId(id).value;
let shownName = null;

/** The form starts from the size on the board. */
export function draw() {
  const { game } = state;
  if (game.name === shownName) return;
  shownName = game.name;
  byId("kind").value = game.kind;
  if (game.isCheckers) byId("size").value = game.rows;
  else for (const field of ["columns", "rows", "connect"]) byId(field).value = game[field];
  showSizeFields();
}

function showSizeFields() {
  for (const label of document.querySelectorAll("[data-kind]")) {
    label.hidden = label.control.disabled = label.dataset.kind !== valueOf("kind");
  }
}

function start() {
  const [size, columns, rows, connect] = ["size", "columns", "rows", "connect"].map((id) => Number(valueOf(id)));
  const name = valueOf("kind") === "checkers" ? `checkers ${size}` : `connect4 ${columns}x${rows} connect ${connect}`;
  const players = seats.map(valueOf);
  return replaceGame(async () => ({ game: await createGame(state.engine, name), players, isLive: true, tab: "play" }));
}

seats.forEach(fillSeat);
byId("next-p1").value = HUMAN;
byId("next-p2").value = state.players[1];
on("kind", "change", showSizeFields);
on("setup", "submit", start, "setup-message");
