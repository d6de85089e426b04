// Shows a line on the board without adding it to the game.
//
// `state.preview` is `{nodes, at, title, isComplete}`. The first of `nodes` is where the line starts,
// and `at` is the index of the one on the board.

import { goTo, step } from "./actions.js";
import { decidingThreat, deeds } from "./commentary.js";
import { badge, button, byId, html, revealCurrent, show } from "./dom.js";
import { describe } from "./frames.js";
import { draw as drawPage, on, refresh } from "./loop.js";
import { moveName } from "./names.js";
import { findBest, go } from "./search.js";
import { shownNode, state } from "./state.js";
import { spell } from "./values.js";

const LOOK_MS = 400;
const LATER_LOOK_MS = 100;
const LONGEST_PROOF = 80;
const LONGEST_GUESS = 8;
/** Arrows can lie on each other, which discs never do. */
const MOST_ARROWS = 4;

/** Puts `moves` from `node` on the board. The engine goes on from there unless `isComplete`. */
export function showLine(node, moves, { title = null, isComplete = false, at = moves.length } = {}) {
  Object.assign(state, { isLive: false, preview: { nodes: [node, ...node.along(moves)], at, title, isComplete } });
  refresh();
}

export function explain(node, move) {
  showLine(node, [move], { at: 0 });
  byId("board").focus();
}

export async function work(task) {
  const { preview } = state;
  if (!preview) return;
  const { nodes } = preview;
  const describeAll = () => task.wait(Promise.all(nodes.map(describe)));
  await describeAll();
  if (!preview.title) await appraise(task, preview);
  // The engine's line stops where its hash table took over, so it is taken up again: a win to its end.
  while (!preview.isComplete && !nodes.at(-1).frame.result && nodes.length <= LONGEST_PROOF) {
    const tail = nodes.at(-1);
    await findBest(task, tail, nodes.length > 2 ? LATER_LOOK_MS : LOOK_MS);
    if (!tail.best) break;
    const isDecided = tail.best.mate !== undefined;
    nodes.push(...tail.along(tail.best.line.slice(0, isDecided ? LONGEST_PROOF : LONGEST_GUESS)));
    preview.isComplete = !isDecided && nodes.length > LONGEST_GUESS;
    await describeAll();
  }
  if (!preview.isComplete) await blockAtTheEnd(task, nodes);
  preview.isComplete = true;
  drawPage();
}

/** To the engine all moves that lose at once are alike, but a person would block one of two threats. */
async function blockAtTheEnd(task, nodes) {
  if (nodes.length < 4) return;
  const [defence, , end] = nodes.slice(-3);
  const { moves, threats } = defence.frame;
  const isBlock = ({ name, to }) =>
    name !== end.move && threats.some(({ side, square }) => side !== defence.side && square === to);
  const block = moves.find(isBlock);
  if (!block || !end.frame.line.length) return;
  const ending = defence.along([block.name, end.move]);
  await task.wait(describe(ending[0]));
  if (!ending[1].effect) return;
  await task.wait(describe(ending[1]));
  if (ending[1].frame.result === end.frame.result) nodes.splice(-2, 2, ...ending);
}

/** Gives the preview a title that says what its first move is worth. */
async function appraise(task, preview) {
  const [from, { game, move }] = preview.nodes;
  let value = from.values.get(move);
  if (!value?.proven)
    await go(task, from, { movetime: LOOK_MS, searchmoves: [move] }, { onValue: (found) => (value = found) });
  const worth = value ? `${spell(game, value).long} (${value.proven ? "proved" : "an estimate"})` : "goes on like this";
  preview.title = `With ${moveName(game, move)}, ${game.sides[from.side]} ${worth}.`;
}

/** The nodes that can be drawn so far. */
function described({ nodes }) {
  const missing = nodes.findIndex(({ frame }) => !frame);
  return missing < 0 ? nodes : nodes.slice(0, missing);
}

export function decorate(scene) {
  const { preview, game } = state;
  if (!preview) return;
  const nodes = described(preview);
  const ghosts = nodes.slice(preview.at + 1).map(({ parent, effect, ply }) => ({
    move: effect,
    side: parent.side,
    label: String(ply - nodes[0].ply),
  }));
  scene.ghosts = game.hasDrops ? ghosts : ghosts.slice(0, MOST_ARROWS).reverse();
  scene.threats = shownNode().frame.threats;
  scene.goal = nodes.at(-1)?.frame.line;
  // On a phone the line's own card is out of sight of the board. The look-ahead's tree must not move.
  if (state.tab !== "lookahead") scene.hint = preview.title ?? "Thinking…";
}

export function draw() {
  const { preview, game } = state;
  byId("why").hidden = byId("leave-line").hidden = !preview;
  if (!preview) return;
  const nodes = described(preview);
  const steps = nodes.slice(1).map((node, index) => {
    const words = deeds(node).join("; ");
    const label = [
      html("small", {}, `${index + 1}.`),
      badge(game, node.parent.side),
      html("b", {}, moveName(game, node.move)),
      words && html("span", {}, ` ${words}`),
    ];
    const attributes = { "aria-current": index + 1 === preview.at && "step" };
    return html(
      "li",
      { class: words && "eventful" },
      button(label, () => step(index + 1 - preview.at), attributes),
    );
  });
  show("why-title", preview.title ?? "Thinking…");
  show("why-point", decidingThreat(nodes));
  show("why-steps", steps);
  revealCurrent("why-steps");
  byId("why").ariaBusy = !preview.isComplete;
  byId("keep-line").hidden = game.puzzle > 0;
  show("close-line", game.puzzle ? "Try again" : "Close");
  show("leave-line", game.puzzle ? "Try again" : "Close");
}

function close(node) {
  goTo(node);
  byId("board").focus({ preventScroll: true });
}

for (const id of ["close-line", "leave-line"]) on(id, "click", () => close(state.node));
on("keep-line", "click", () => {
  const nodes = described(state.preview);
  nodes.at(-1).attach();
  close(nodes[Math.max(1, state.preview.at)]);
});
