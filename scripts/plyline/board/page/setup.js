// @ts-check
// The next game: the same again, or one from the form. Nothing in the form touches this game before Start.

import { byId, html, show } from "./dom.js";
import { createGame } from "./frames.js";
import { lastPlayers, replaceGame } from "./history.js";
import { on } from "./loop.js";
import { filled } from "./names.js";
import { fillSeat } from "./players.js";
import { state } from "./state.js";
import { remember } from "./storage.js";

const SEATS = ["next-p1", "next-p2"];
let shownName = "";
let shownPlayers = "";

const chosenKind = () => state.kinds[byId("kind").selectedIndex];

/** The form starts from the game on the board. */
export function draw() {
  const { game, node, players, preview, tab } = state;
  const isPlayedHere = !game.final && !game.posed;
  byId("again").hidden = !isPlayedHere || game.isInPlay || Boolean(preview) || tab === "editor";
  byId("again").classList.toggle("primary", node === game.root.end);
  if (isPlayedHere && players.join(" ") !== shownPlayers) {
    shownPlayers = players.join(" ");
    remember("players", shownPlayers);
    showPlayers();
  }

  const { name, kind, parameters } = game.traits;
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

function showPlayers() {
  for (const [side, player] of lastPlayers().entries()) byId(SEATS[side]).value = player;
}

/** @type {(name: string, start: string, players: string[]) => Promise<void>} */
const begin = (name, start, players) =>
  replaceGame(async () => ({ game: await createGame(name, start), players, isLive: true, tab: "play" }));

function submit() {
  const values = [...new FormData(byId("setup"))].map(([name, text]) => [name, Number(text)]);
  const players = SEATS.map((id) => byId(id).value);
  return begin(filled(chosenKind().pattern, Object.fromEntries(values)), "startpos", players);
}

SEATS.forEach(fillSeat);
showPlayers();
on("kind", "change", () => showFields());
on("setup", "submit", submit, "setup-message");
on("again", "click", () => begin(state.game.name, state.game.start, state.players));
