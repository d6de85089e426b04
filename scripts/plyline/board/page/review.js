// Shows what a review has found, and leads from one mistake to the next.

import { goTo } from "./actions.js";
import { badge, button, byId, html, show } from "./dom.js";
import { on, refresh } from "./loop.js";
import { PASSES } from "./mistakes.js";
import { count, moveName } from "./names.js";
import { state } from "./state.js";
import { spell } from "./values.js";
import { explain } from "./why.js";

/** How many passes the review has made over the whole of a line. */
export const passesOver = (line) => Math.min(...line.map(({ review }) => review.passes ?? 0));

/** What is wrong with a move, and what is better. */
export function verdictOn(game, { text, better }) {
  const outcome = better.proven ? `, which ${spell(game, better).long}` : "";
  return `${text}. Better is ${moveName(game, better.line[0])}${outcome}.`;
}

const mistakes = () => state.node.end.path.filter(({ review }) => review.mistake);
const previous = () => mistakes().findLast(({ ply }) => ply < state.node.ply);
const next = () => mistakes().find(({ ply }) => ply > state.node.ply);

export function decorate(scene) {
  const { node, analysis, preview } = state;
  const mistake = analysis === "review" && !preview && node.review.mistake;
  if (!mistake) return;
  const [better] = mistake.better.line;
  scene.better = node.parent.after(better).effect;
  scene.onBetter = () => explain(node.parent, better);
  // The values are of the replies, and would be taken for the better move's.
  scene.chips = [];
  scene.hint = `★ ${moveName(node.game, better)} was better.${scene.better.to ? " Click the star to see why." : ""}`;
}

export function draw() {
  const { game, node, analysis, tab } = state;
  byId("review").hidden = analysis !== "review";
  byId("start-review").hidden = analysis === "review";
  byId("start-review").disabled = !game.root.children.length;
  if (analysis !== "review" || tab !== "analysis") return show("review-progress");

  const line = node.end.path;
  const pass = passesOver(line);
  const proved = line.filter(({ review }) => review.standing?.proven).length;
  const tally = (side) => count(mistakes().filter(({ parent }) => parent.side === side).length, "mistake");
  show(
    "tally",
    [0, 1].map((side) => html("span", {}, badge(game, side), ` ${tally(side)} `)),
  );
  show(
    "review-progress",
    pass === PASSES.length ? "Done" : `Pass ${pass + 1} of ${PASSES.length}`,
    `: ${proved} of ${line.length} positions proved.`,
  );
  byId("previous-mistake").disabled = !previous();
  byId("next-mistake").disabled = !next();
  show("mistake", drawMistake(node));
}

function drawMistake(node) {
  const { game, parent, move, ply } = node;
  const { mistake } = node.review;
  if (!mistake) return null;
  const [played, better] = [move, mistake.better.line[0]].map((name) => moveName(game, name));
  const heading = html("strong", {}, ` ${ply}. ${played}${mistake.mark} `);
  return [
    html("p", {}, badge(game, parent.side), heading, verdictOn(game, mistake)),
    html(
      "div",
      { class: "row" },
      button(`Why not ${played}?`, () => explain(parent, move)),
      button(`Why ${better}?`, () => explain(parent, mistake.better.line[0])),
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
