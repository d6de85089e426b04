// Who plays this game, and the engine's moves: when it is asked to, and at what pace.

import { advance } from "./actions.js";
import { badge, byId, show } from "./dom.js";
import { on, refresh } from "./loop.js";
import { findBest, go } from "./search.js";
import { HUMAN, isEnginesTurn, isWatching, state } from "./state.js";

const AGAINST_PERSON = { thinking: 1000, turn: 300 };
const GLANCE_MS = 50;
const seats = ["p1", "p2"];

/** The position from which Step has asked for one move. */
let stepping = null;

export function fillSeat(id) {
  byId(id).add(new Option("Person", HUMAN));
  for (let level = 1; level <= 10; level++) byId(id).add(new Option(`Engine, level ${level}`, level));
}

export function draw() {
  const { game, node, players, isLive, preview, tab } = state;
  seats.forEach((id, side) => {
    show(`${id}-label`, badge(game, side), side ? "Second player" : "First player");
    if (byId(id).value !== players[side]) byId(id).value = players[side];
    byId(id).disabled = game.puzzle > 0;
  });
  const isBusy = Boolean(preview) || tab === "editor";
  byId("resume").hidden = isWatching() || isLive || isBusy || !isEnginesTurn();
  byId("watch").hidden = !isWatching() || isBusy;
  show("pause", isLive && !node.frame.result ? "Pause" : "Play");
  byId("pause").disabled = byId("step").disabled = Boolean(node.frame.result);
}

export async function work(task) {
  const { node, players, isLive, analysis } = state;
  if (!isLive || !isEnginesTurn()) return;
  const isStep = stepping === node;
  const pace = Number(byId("speed").value);
  const { thinking, turn } = isWatching()
    ? { thinking: Math.min(pace, AGAINST_PERSON.thinking), turn: pace }
    : AGAINST_PERSON;
  const due = performance.now() + (isStep ? 0 : turn);
  if (analysis !== "off" && !node.best) await findBest(task, node, GLANCE_MS);
  const move = await go(task, node, { movetime: thinking }, { level: Number(players[node.side]) });
  await task.sleep(due - performance.now());
  advance(node.after(move));
  state.isLive = !isStep;
  refresh();
}

function letPlay(isLive, isStep = false) {
  stepping = isStep ? state.node : null;
  state.isLive = isLive;
  refresh();
}

seats.forEach((id, side) => {
  fillSeat(id);
  on(id, "change", () => {
    state.players = state.players.with(side, byId(id).value);
    letPlay(false);
  });
});
on("resume", "click", () => {
  byId("board").focus({ preventScroll: true });
  letPlay(true);
});
on("pause", "click", () => letPlay(!state.isLive));
on("step", "click", () => letPlay(true, true));
on("speed", "change", refresh);
