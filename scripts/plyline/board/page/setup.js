// @ts-check
// The form for the next game. Nothing in it touches the game on the board before Start.

import { byId, html, show } from "./dom.js";
import { createGame } from "./frames.js";
import { replaceGame } from "./history.js";
import { on } from "./loop.js";
import { filled } from "./names.js";
import { fillSeat } from "./players.js";
import { HUMAN, state } from "./state.js";

const SEATS = ["next-p1", "next-p2"];
let shownName = "";

const chosenKind = () => state.kinds[byId("kind").selectedIndex];

/** The form starts from the game on the board. */
export function draw() {
  const { name, kind, parameters } = state.game.traits;
  if (name === shownName) return;
  shownName = name;
  show(
    "kind",
    state.kinds.map((other) => html("option", { value: other.kind }, other.title)),
  );
  byId("kind").value = kind;
  showFields(parameters);
}

/** @param {Record<string, number>} values */
function showFields(values = {}) {
  const fields = chosenKind().parameters.map(({ name, label, min, max, default: usual }) =>
    html(
      "label",
      {},
      label,
      html("input", { name, type: "number", min, max, value: values[name] ?? usual, required: "" }),
    ),
  );
  byId("parameters").replaceChildren(...fields);
}

function start() {
  const values = [...new FormData(byId("setup"))].map(([name, text]) => [name, Number(text)]);
  const name = filled(chosenKind().pattern, Object.fromEntries(values));
  const players = SEATS.map((id) => byId(id).value);
  return replaceGame(async () => ({ game: await createGame(name), players, isLive: true, tab: "play" }));
}

SEATS.forEach(fillSeat);
byId("next-p1").value = HUMAN;
byId("next-p2").value = state.players[1];
on("kind", "change", () => showFields());
on("setup", "submit", start, "setup-message");
