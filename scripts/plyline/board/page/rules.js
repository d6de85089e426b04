// @ts-check
// The rules panel: the engine's own words and examples for each game.

/** @import { Kind } from "./answers.js" */
/** @import { Task } from "./task.js" */

import { drawBoard, sceneOf } from "./board.js";
import { byId, html } from "./dom.js";
import { createGame, describe } from "./frames.js";
import { draw as drawPage, on } from "./loop.js";
import { filled, usualParameters } from "./names.js";
import { state } from "./state.js";
import { openTab } from "./tabs.js";

/** @typedef {Kind["pictures"][number]} Picture */

/** @type {Map<Picture, HTMLElement>} */
const examples = new Map();
let shownKey = "";

/**
 * Where the mover can go, or a move and what it leads to.
 * @param {Picture} picture
 */
async function drawExample({ game: name, fen, move }) {
  const { root } = await createGame(name, fen);
  const choices = (await describe(root)).moves.filter((choice) => !move || choice.name === move);
  /** @type {(caption: string, scene: object) => HTMLElement} */
  const figure = (caption, scene) =>
    html("figure", { class: "small" }, drawBoard(scene), html("figcaption", {}, caption));
  const before = figure(move ? "Before" : "Where it can go", { ...sceneOf(root), choices, selected: choices[0]?.from });
  if (move) await describe(root.after(move));
  return html("div", { class: "example" }, before, move && figure("After", sceneOf(root.after(move))));
}

/** @param {Task} task */
export async function work(task) {
  if (state.tab !== "rules") return;
  for (const picture of state.kinds.flatMap(({ pictures }) => pictures)) {
    if (!examples.has(picture)) examples.set(picture, await task.wait(drawExample(picture)));
  }
  drawPage();
}

/** The rules of the game on the board are the open ones, and have its numbers in them. */
export function draw() {
  const { traits } = state.game;
  const key = `${traits.name} ${examples.size}`;
  if (key === shownKey) return;
  shownKey = key;
  const sections = state.kinds.map((kind) => {
    const isCurrent = kind.kind === traits.kind;
    const paragraphs = kind.rules.map((text, index) => [
      html("p", {}, filled(text, isCurrent ? traits.parameters : usualParameters(kind))),
      kind.pictures.filter(({ rule }) => rule === index).map((picture) => examples.get(picture)),
    ]);
    return html("details", { open: isCurrent && "" }, html("summary", {}, kind.title), paragraphs);
  });
  byId("rules").replaceChildren(...sections);
}

on("how-to-play", "click", () => {
  openTab("rules");
  byId("tab-rules").focus({ preventScroll: true });
});
