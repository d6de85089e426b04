// @ts-check
// Copy and Save: a link, the moves, the game with its review, or a picture. Open takes back all but the picture.

/** @import { Scene } from "./picture.js" */
/** @import { Node } from "./tree.js" */

import { writeAddress } from "./address.js";
import { byId, html, show } from "./dom.js";
import { on } from "./loop.js";
import { PASSES } from "./mistakes.js";
import { captureName, moveName, NUMBERINGS } from "./names.js";
import { paint } from "./picture.js";
import { passesOver, verdictOn } from "./review.js";
import { state } from "./state.js";
import { outcomeAt } from "./status.js";
import { Refusal } from "./task.js";
import { Game } from "./tree.js";

/** @type {Scene} */
let shown;

/** @param {Scene} scene */
export function draw(scene) {
  shown = scene;
}

/** @param {string} address */
const linkTo = (address) => new URL(`#${address}`, location.href).href;

/** A puzzle's link sets it afresh, so that it gives nothing away. */
function link() {
  const { traits, start, posed } = state.game;
  if (!posed) return linkTo(writeAddress(state));
  const game = Object.assign(new Game(traits, start), { puzzle: posed });
  return linkTo(writeAddress({ ...state, game, node: game.root, analysis: "off" }));
}

function moves() {
  const { game, node } = state;
  const names = node.end.path.slice(1).map(({ move }) => moveName(game, move));
  if (game.start !== "startpos") names.unshift(game.start, "moves");
  return names.join(" ") || "startpos";
}

/** Comments for people to read, and then the link, which is what a program reads. */
function record() {
  const { game, analysis, numbering } = state;
  const { end } = game.root;
  const isReviewed = analysis === "review";
  /** @param {Node} node */
  const entry = (node) => {
    const mistake = isReviewed && node.review.mistake;
    const move = `${moveName(game, node.move)}${mistake ? mistake.mark : ""}`;
    const verdict = mistake ? verdictOn(game, mistake) : "";
    return `${node.ply}. ${game.sides[1 - node.side]} ${move} ${captureName(node)} ${verdict}`;
  };
  const comments = [
    [game.traits.title, game.names?.join(" – ")].filter(Boolean).join(": "),
    game.hasDrops && `Columns ${NUMBERINGS[numbering]}`,
    game.start !== "startpos" && `From ${game.start}`,
    isReviewed ? passesOver(end.path) < PASSES.length && "The review is not finished." : "Not reviewed",
    ...end.path.slice(1).map(entry),
    outcomeAt(end),
  ];
  const lines = comments.filter(Boolean).map((text) => `# ${String(text).replace(/\s+/g, " ").trim()}\n`);
  return `${lines.join("")}${linkTo(writeAddress({ ...state, node: end }))}\n`;
}

/** @param {string} text */
const plain = async (text) => new Blob([text], { type: "text/plain" });

/** @type {Record<string, {file: string, type: string, make: () => Promise<Blob>}>} */
const FORMS = {
  link: { file: "link.txt", type: "text/plain", make: () => plain(link()) },
  moves: { file: "moves.txt", type: "text/plain", make: () => plain(moves()) },
  record: { file: "game.txt", type: "text/plain", make: () => plain(record()) },
  picture: { file: "board.png", type: "image/png", make: () => paint(shown, byId("status").textContent) },
};

const chosen = () => FORMS[byId("form").value];

async function copy() {
  const { type, make } = chosen();
  try {
    // Safari lends the clipboard only during the click, so it gets a promise.
    await navigator.clipboard.write([new ClipboardItem({ [type]: make() })]);
  } catch {
    throw new Refusal("This browser doesn't let the page copy. Use Save.");
  }
  show("copy", "Copied");
  setTimeout(() => show("copy", "Copy"), 1500);
}

async function save() {
  const { file, make } = chosen();
  const href = URL.createObjectURL(await make());
  html("a", { href, download: `plyline-${file}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

on("copy", "click", copy, "share-message");
on("save", "click", save, "share-message");
