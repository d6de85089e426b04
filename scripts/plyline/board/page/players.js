// Who plays this game, and the engine's moves: when it is asked to, and at what pace.

import { advance } from "./actions.js";
import { badge, byId, show } from "./dom.js";
import { on, refresh } from "./loop.js";
import { findBest, go } from "./search.js";
import { HUMAN, isEnginesTurn, isWatching, state } from "./state.js";

const AGAINST_PERSON = { thinking: 1000, turn: 300 };
const GLANCE_MS = 50;
const seats = ["p1", "p2"];

/** The presses of Step that still wait for their move. */
let steps = {};

const stepsLeft = () => (state.isLive && steps.game === state.game ? steps.left : 0);
const isBusy = () => Boolean(state.preview) || state.tab === "editor";

export function fillSeat(id) {
  byId(id).add(new Option("Person", HUMAN));
  for (let level = 1; level <= 10; level++) byId(id).add(new Option(`Engine, level ${level}`, level));
}

export function draw() {
  const { game, node, players, isLive } = state;
  seats.forEach((id, side) => {
    show(`${id}-label`, badge(game, side), side ? "Second player" : "First player");
    if (byId(id).value !== players[side]) byId(id).value = players[side];
    byId(id).disabled = game.puzzle > 0;
  });
  byId("resume").hidden = isWatching() || isLive || isBusy() || !isEnginesTurn();
  byId("watch").hidden = !isWatching() || isBusy();
  show("pause", isLive && !node.frame.result ? "Pause" : "Play");
  byId("pause").disabled = byId("step").disabled = Boolean(node.frame.result);
}

export async function work(task) {
  const { node, players } = state;
  const isDue = () => state.isLive && state.node === node && state.players === players && !isBusy();
  if (!isDue() || !isEnginesTurn()) return;
  task.isStillWanted = isDue;
  try {
    advance(node.after(await think(task, node)));
  } finally {
    task.isStillWanted = () => false;
  }
  if (stepsLeft()) state.isLive = --steps.left > 0;
  refresh();
}

async function think(task, node) {
  const pace = Number(byId("speed").value);
  const { thinking, turn } = isWatching()
    ? { thinking: Math.min(pace, AGAINST_PERSON.thinking), turn: pace }
    : AGAINST_PERSON;
  const due = performance.now() + (stepsLeft() ? 0 : turn);
  if (state.analysis !== "off" && !node.best) await findBest(task, node, GLANCE_MS);
  const move = await go(task, node, { movetime: thinking }, { level: Number(state.players[node.side]) });
  await task.sleep(due - performance.now());
  return move;
}

function letPlay(isLive, left = 0) {
  steps = { game: state.game, left };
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
on("step", "click", () => letPlay(true, stepsLeft() + 1));
