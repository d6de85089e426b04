// The value of each move in the position, on the board and in the panel.

import { badge, button, byId, html, show } from "./dom.js";
import { describe } from "./frames.js";
import { drawGraph } from "./graph.js";
import { draw as drawPage, drawSoon, on, refresh } from "./loop.js";
import { review } from "./mistakes.js";
import { moveName } from "./names.js";
import { findBest, solveMoves, valueMoves } from "./search.js";
import { state } from "./state.js";
import { nodesOf } from "./tree.js";
import { isSettled, spell, worth } from "./values.js";
import { explain } from "./why.js";

const FIRST_LOOK_MS = 300;
const GRAPH_POINT_MS = 50;
const LONG_LOOK_MS = 30_000;

const isOn = () => state.analysis !== "off";

function chipsOf({ game, frame, values }) {
  const top = Math.max(...[...values.values()].map(worth));
  const valued = frame.moves.filter(({ name }) => values.has(name));
  return valued.map((move) => ({
    move,
    ...spell(game, values.get(move.name)),
    isBest: worth(values.get(move.name)) === top,
  }));
}

export function decorate(scene) {
  if (isOn() && !state.preview) scene.chips ??= chipsOf(state.node);
}

export function draw() {
  const { game, node } = state;
  byId("analyse").checked = isOn();
  byId("analysis").hidden = !isOn();
  const depths = [...node.values.values()].filter(({ proven }) => !proven).map(({ depth }) => depth);
  const progress = isSettled(node) ? "proved" : depths.length > 0 && `depth ${Math.min(...depths)}`;
  show("depth", isOn() && node.best && progress);
  if (!isOn() || state.tab !== "analysis") return;
  show("advice", game.traits.advice);

  // They would not be about the position on the board.
  byId("best-line").hidden = byId("choices").hidden = Boolean(state.preview) && state.preview.nodes[0] !== node;
  const { best } = node;
  const line = best?.line.map((move) => [" ", html("span", { class: "step" }, moveName(game, move))]);
  show("best-line", best && [badge(game, node.side), html("strong", {}, ` ${spell(game, best).long}:`), line]);
  const chips = chipsOf(node);
  const choices = node.frame.moves.map(({ name }) => {
    const { kind = "estimate", short = "…", long = "" } = chips.find(({ move }) => move.name === name) ?? {};
    const label = [html("b", {}, moveName(game, name)), html("span", { class: `value ${kind}` }, short)];
    return button(label, () => explain(node, name), {
      "data-why": name,
      "aria-label": `Why ${moveName(game, name)} ${long}`,
    });
  });
  show(
    "choices",
    choices.length > 0 && html("span", { class: "soft" }, "Why? Choose a move to see what follows."),
    choices,
  );
  drawGraph(node);
}

export async function work(task) {
  const { game, node } = state;
  if (!isOn() || state.tab === "editor") return;
  if (!isSettled(node)) await valueMoves(task, node, FIRST_LOOK_MS, drawSoon);
  // `solve` ignores the game's history, so only `go` tells the truth where positions can recur.
  if (!isSettled(node) && !game.traits.repeats) await solveMoves(task, node, FIRST_LOOK_MS);
  drawPage();

  if (state.analysis === "review") await review(task, node.end.path, drawSoon);
  // Backwards, so that each search finds the later positions in the hash table.
  for (const other of node.end.path.reverse()) {
    const { result } = await task.wait(describe(other));
    if (!result && !other.best) await findBest(task, other, GRAPH_POINT_MS);
    drawSoon();
  }
  if (!isSettled(node)) await valueMoves(task, node, LONG_LOOK_MS, drawSoon);
  // `solve` gives values without lines.
  else if (node.best?.line.length === 1) await findBest(task, node, FIRST_LOOK_MS);
  drawPage();
}

/** A book has come. What could only be estimated without it may now be proved. */
export function lookAgain() {
  if (!state.game) return;
  for (const node of nodesOf(state.game)) {
    if (!node.best?.proven) node.best = null;
    node.review = {};
  }
  refresh();
}

on("analyse", "change", ({ target }) => {
  state.analysis = target.checked ? "on" : "off";
  refresh();
});
