// Goes through the line that the position is on, ever deeper, and finds the mistakes in it.

import { goTo } from "./actions.js";
import { badge, button, byId, html, show } from "./dom.js";
import { describe, effectOf } from "./frames.js";
import { drawSoon, on, refresh } from "./loop.js";
import { count, moveName } from "./names.js";
import { findBest } from "./search.js";
import { state } from "./state.js";
import { percent, share, spell, standing } from "./values.js";
import { explain } from "./why.js";

/** The time for each position that is still unproved, pass by pass. */
const PASSES_MS = [50, 250, 1000];
/** The share of the points that a move must give away to be marked without a proof. */
const CLEAR_LOSS = 0.15;
const OUTCOMES = { 0: "a loss", 0.5: "a draw", 1: "a win" };

/** What is wrong with the move to `node`: `{mark, better, text}`, or null. */
export function judge(node) {
  const { game, parent, move } = node;
  const best = parent?.best;
  if (!best || best.line[0] === move) return null;
  const [before, after] = [share(game, best), standing(node, parent.side)];
  if (!after || before - after.share < CLEAR_LOSS) return null;
  const [better] = best.line;
  if (best.proven && after.proven)
    return { mark: "??", better, text: `turns ${OUTCOMES[before]} into ${OUTCOMES[after.share]}` };
  const words = (fraction, proven) => (proven ? OUTCOMES[fraction] : `about ${percent(fraction)} of the points`);
  return {
    mark: "?",
    better,
    text: `seems to turn ${words(before, best.proven)} into ${words(after.share, after.proven)}`,
  };
}

const needs = (node, milliseconds) => node.effort < milliseconds && !standing(node, 0)?.proven;

export async function review(task) {
  for (const milliseconds of PASSES_MS) {
    // Backwards, so that each search finds the later positions in the hash table.
    for (const node of state.node.end.path.reverse()) {
      await task.wait(describe(node));
      if (needs(node, milliseconds)) await findBest(task, node, milliseconds);
      drawSoon();
    }
  }
}

const mistakes = () => state.node.end.path.filter(judge);
const previous = () => mistakes().findLast(({ ply }) => ply < state.node.ply);
const next = () => mistakes().find(({ ply }) => ply > state.node.ply);

export function decorate(scene) {
  const { node, analysis, preview } = state;
  const mistake = analysis === "review" && !preview && judge(node);
  if (mistake) scene.better = effectOf(node.parent, mistake.better);
}

export function draw() {
  const { game, node, analysis, tab } = state;
  byId("review").hidden = analysis !== "review";
  byId("start-review").hidden = analysis === "review";
  byId("start-review").disabled = !game.root.children.length;
  if (analysis !== "review" || tab !== "analysis") return;

  const line = node.end.path;
  const pass = PASSES_MS.findIndex((milliseconds) => line.some((other) => needs(other, milliseconds)));
  const proved = line.filter((other) => standing(other, 0)?.proven).length;
  const tally = (side) => count(mistakes().filter(({ parent }) => parent.side === side).length, "mistake");
  show(
    "tally",
    [0, 1].map((side) => html("span", {}, badge(game, side), ` ${tally(side)} `)),
  );
  show(
    "review-progress",
    pass < 0 ? "Done" : `Pass ${pass + 1} of ${PASSES_MS.length}`,
    `: ${proved} of ${line.length} positions proved.`,
  );
  byId("previous-mistake").disabled = !previous();
  byId("next-mistake").disabled = !next();
  show("mistake", drawMistake(node));
}

function drawMistake(node) {
  const mistake = judge(node);
  if (!mistake) return null;
  const { game, parent, move, ply } = node;
  const [played, better] = [move, mistake.better].map((name) => moveName(game, name));
  const outcome = parent.best.proven ? `, which ${spell(game, parent.best).long}` : "";
  const words = `${mistake.text}. Better is ${better}${outcome}.`;
  return [
    html("p", {}, badge(game, parent.side), html("strong", {}, ` ${ply}. ${played}${mistake.mark} `), words),
    html(
      "div",
      { class: "row" },
      button(`Why not ${played}?`, () => explain(parent, move)),
      button(`Why ${better}?`, () => explain(parent, mistake.better)),
    ),
  ];
}

on("start-review", "click", () => {
  Object.assign(state, { analysis: "review", isLive: false });
  byId("board").focus({ preventScroll: true });
  refresh();
});
on("previous-mistake", "click", () => goTo(previous() ?? state.node));
on("next-mistake", "click", () => goTo(next() ?? state.node));
