// The rules panel. Its words are in index.html; these are its pictures, which the tests check
// against the engine.

import { drawBoard } from "./board.js";
import { byId, html } from "./dom.js";
import { on } from "./loop.js";
import { state } from "./state.js";
import { openTab } from "./tabs.js";
import { Game } from "./tree.js";

const game = new Game("checkers 3");
let shownKind = null;

const picture = (caption, scene) =>
  html("figure", { class: "small" }, drawBoard({ game, ...scene }), html("figcaption", {}, caption));

/** An example gives the rows `before` H moves, and either its `moves` or one `move` and the rows `after` it. */
function drawExample({ before, moves, move, removed, after }) {
  const effect = (name) => ({ name, from: name.split("-")[0], to: name.split("-")[1], removed });
  const choices = (moves ?? move).split(" ").map(effect);
  const [first] = choices;
  return [
    picture(after ? "Before" : "Where this H can go", { rows: before.split("/"), selected: first.from, choices }),
    ...(after ? [picture("After", { rows: after.split("/"), side: 1, last: first })] : []),
  ];
}

/** The rules of the game on the board are the open ones. */
export function draw() {
  if (shownKind === state.game.kind) return;
  shownKind = state.game.kind;
  for (const section of document.querySelectorAll("[data-rules]")) section.open = section.dataset.rules === shownKind;
}

for (const example of document.querySelectorAll("[data-before]")) example.append(...drawExample(example.dataset));
on("how-to-play", "click", () => {
  openTab("rules");
  byId("tab-rules").focus();
  byId("tabs").scrollIntoView({ block: "nearest" });
});
