// The list of moves with its side lines, and the buttons that act on a side line.

import { goTo } from "./actions.js";
import { button, byId, classes, html, revealCurrent, show } from "./dom.js";
import { putAway } from "./history.js";
import { on } from "./loop.js";
import { captureName, moveName } from "./names.js";
import { state } from "./state.js";
import { score } from "./tree.js";

export function draw() {
  const { game, node, analysis } = state;
  const isAside = node.turnings.length > 0 && !state.preview && state.tab !== "editor";
  const drawMove = (item) => {
    if (Array.isArray(item))
      return html("div", { class: "side-line", role: "group", "aria-label": "Side line" }, item.map(drawMove));
    const mistake = analysis === "review" && item.review.mistake;
    const capture = captureName(item);
    const parts = [
      html("small", {}, `${item.ply}.`),
      html("b", { class: `side${item.parent.side + 1}` }, moveName(game, item.move)),
      capture && html("span", { class: "capture" }, ` ${capture}`),
      mistake && html("span", { class: "mark" }, mistake.mark),
    ];
    return button(parts, () => goTo(item), { class: classes({ mistake }), "aria-current": item === node && "step" });
  };
  show("moves", score(game.root, game.final).map(drawMove));
  revealCurrent("moves");
  byId("aside").hidden = byId("return").hidden = !isAside;
}

// The move of the game that the side line stands for.
on("return", "click", () => {
  const { parent } = state.node.turnings[0];
  goTo(parent.next ?? parent);
  byId("board").focus({ preventScroll: true });
});
on("promote", "click", () => {
  // It is no longer the game that those players played.
  if (state.game.final) putAway();
  Object.assign(state.game, { final: null, names: null, forfeit: null });
  state.node.promote();
  goTo(state.node);
  byId("board").focus({ preventScroll: true });
});
on("delete", "click", ({ detail }) => {
  const first = state.node.turnings.at(-1);
  if (!first || detail > 1) return;
  putAway();
  first.detach();
  goTo(first.parent);
  byId("board").focus({ preventScroll: true });
});
