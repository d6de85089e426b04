// The classroom scores at a number of plies, and the tree of replies that they come from.

import { badge, button, byId, html, show } from "./dom.js";
import { describe } from "./frames.js";
import { draw as drawPage, on, refresh } from "./loop.js";
import { count, moveName } from "./names.js";
import { scores } from "./search.js";
import { shownNode, state } from "./state.js";
import { showLine } from "./why.js";

const MOST_PLIES = 12;
const USUAL_PLIES = 3;
const KINDS = { 100: "win", 50: "draw", 0: "loss" };

/** For the position and the plies chosen: the open nodes of the tree, each with its scores once known. */
let tree = {};

const isOn = () => state.tab === "lookahead";
const pliesAt = (node) => tree.plies - (node.ply - tree.root.ply);

function currentTree() {
  const [root, plies] = [state.node, Number(byId("plies").value)];
  if (tree.root !== root || tree.plies !== plies) tree = { root, plies, open: new Map([[root, null]]) };
  return tree;
}

export async function work(task) {
  if (!isOn()) return;
  for (const [node, known] of currentTree().open) {
    if (known) continue;
    const { result } = await task.wait(describe(node));
    tree.open.set(node, result ? new Map() : await scores(task, node, pliesAt(node)));
    drawPage();
  }
}

export function decorate(scene) {
  if (!isOn()) return;
  const node = shownNode();
  const sheet = currentTree().open.get(node) ?? new Map();
  const top = Math.max(...sheet.values());
  scene.chips = node.frame.moves
    .filter(({ name }) => sheet.has(name))
    .map((move) => {
      const points = sheet.get(move.name);
      return { move, kind: KINDS[points], short: String(points), long: `scores ${points}`, isBest: points === top };
    });
}

export function draw() {
  if (isOn()) show("tree", drawBranches(currentTree().root));
}

function drawBranches(node) {
  const { game, frame, side } = node;
  const sheet = tree.open.get(node);
  const note = (...words) => html("p", { class: "soft" }, words);
  if (!sheet) return note("Thinking…");
  if (frame.result)
    return note(
      frame.result === "draw" ? "The game is drawn." : `${game.sides[frame.result === "p1win" ? 0 : 1]} has won.`,
    );
  const isRoot = node === tree.root;
  if (!isRoot && !pliesAt(node)) return note("No plies are left and nobody has won, so it scores 50.");
  const top = Math.max(...sheet.values());
  // As the engine's look-ahead player does, unless it is told otherwise.
  const [pick] = [...sheet].find(([, points]) => points === top);
  const items = [...sheet].map(([move, points]) => {
    const child = node.after(move);
    const isOpen = tree.open.has(child);
    const label = [
      badge(game, side),
      html("b", {}, moveName(game, move)),
      html("span", { class: `value ${KINDS[points]}` }, String(points)),
      move === pick && html("span", { class: "soft" }, "picked"),
    ];
    const attributes = { "aria-expanded": String(isOpen), "data-move": move, disabled: !pliesAt(node) };
    return html(
      "li",
      {},
      button(label, () => toggle(child), attributes),
      isOpen && drawBranches(child),
    );
  });
  const summary = `With ${count(pliesAt(node), "ply", "plies")}, the best for ${game.sides[side]} is ${top}`;
  const isTied = [...sheet.values()].filter((points) => points === top).length > 1;
  const choice = `${game.hasDrops && /^\d/.test(pick) ? "column " : ""}${moveName(game, pick)}${isTied ? ", the first with that score" : ""}`;
  const upshot = isRoot ? `. It picks ${choice}.` : `, which leaves ${game.sides[1 - side]} ${100 - top}.`;
  return [note(summary, upshot), html("ul", {}, items)];
}

/** Opens or closes a move's replies, and puts the position that they start from on the board. */
function toggle(child) {
  if (!tree.open.delete(child)) tree.open.set(child, null);
  const moves = (tree.open.has(child) ? child : child.parent).path.slice(tree.root.ply + 1).map(({ move }) => move);
  if (moves.length)
    return showLine(tree.root, moves, { title: "The line that is open in the look-ahead.", isComplete: true });
  state.preview = null;
  refresh();
}

for (let plies = 0; plies <= MOST_PLIES; plies++) byId("plies").add(new Option(count(plies, "ply", "plies"), plies));
byId("plies").value = USUAL_PLIES;
on("plies", "change", () => {
  state.preview = null;
  refresh();
});
