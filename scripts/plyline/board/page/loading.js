// Says what the engine is still fetching, where it runs in the browser, and what waits for that.

import { byId } from "./dom.js";
import { refresh } from "./loop.js";
import { state } from "./state.js";
import { nodesOf } from "./tree.js";
import { percent } from "./values.js";

const WORDS = {
  engine: ["the engine", ""],
  connect4: ["the Connect Four network", "You can move, and the engine thinks once it is here."],
  checkers: ["the checkers network", "You can move, and the engine thinks once it is here."],
  book: ["the opening book", "Until it is here, fewer openings are proved."],
};

let isBookDue = false;

export function showLoading(downloads) {
  const isRelevant = ({ part }) =>
    !state.game || part === state.game.kind || (part === "book" && !state.game.isCheckers);
  const sentences = downloads.filter(isRelevant).map(({ part, share }) => {
    const [name, meanwhile] = WORDS[part];
    const news = share === null ? `Fetching ${name} failed; trying again.` : `Fetching ${name}: ${percent(share)}.`;
    return `${news} ${meanwhile}`;
  });
  byId("loading").textContent = sentences.join(" ");

  const wasBookDue = isBookDue;
  isBookDue = downloads.some(({ part }) => part === "book");
  if (wasBookDue && !isBookDue && state.game) lookAgain();
}

/** What could only be estimated without the book may now be proved. */
function lookAgain() {
  for (const node of nodesOf(state.game)) {
    if (!node.best?.proven) node.best = null;
    node.effort = 0;
  }
  if (state.analysis !== "off") refresh();
}
