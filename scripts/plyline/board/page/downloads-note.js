// @ts-check
// Says what an engine in the browser is still fetching, and offers to try again what has stalled or failed.

/** @import { Download } from "./transport.js" */

/** By the ending of a file's name: what it is, and how the page does without it. */
const WORDS = {
  ".wasm": ["the engine", ""],
  ".weights": ["the engine's network", "You can move, and the engine thinks once it is here."],
  ".book": ["the opening book", "Until it is here, fewer openings are proved."],
};

/** @type {(downloads: Download[], name: string) => string} */
function news(downloads, name) {
  const sum = (/** @type {"received" | "bytes"} */ key) => downloads.reduce((total, each) => total + each[key], 0);
  const progress = `${Math.floor((100 * sum("received")) / sum("bytes"))}% of ${(sum("bytes") / 1e6).toFixed(1)} MB`;
  if (downloads.some(({ state }) => state === "failed")) return `The download of ${name} failed.`;
  if (downloads.some(({ state }) => state === "stalled")) return `The download of ${name} has stalled at ${progress}.`;
  return `Fetching ${name}: ${progress}.`;
}

/**
 * Takes over `#loading`, and returns the engine's `onDownloads`.
 * @param {() => void} onBook Called when a book has arrived.
 * @param {() => void} onRetry Called for the button, and when the browser is online again.
 * @returns {(downloads: Download[]) => void}
 */
export function downloadNews(onBook, onRetry) {
  const text = document.createElement("span");
  const button = Object.assign(document.createElement("button"), { id: "retry", type: "button", hidden: true });
  button.onclick = onRetry;
  document.getElementById("loading")?.replaceChildren(text, button);
  addEventListener("online", () => button.hidden || onRetry());
  return (downloads) => {
    const due = downloads.filter(({ state }) => state !== "arrived");
    const sentences = Object.entries(WORDS).map(([ending, [name, meanwhile]]) => {
      const files = due.filter(({ file }) => file.endsWith(ending));
      return files.length ? `${news(files, name)} ${meanwhile} ` : "";
    });
    text.textContent = sentences.join("");
    button.hidden = due.every(({ state }) => state === "loading");
    button.textContent = button.hidden ? "" : "Try again";
    if (downloads.some(({ file, state }) => state === "arrived" && file.endsWith(".book"))) onBook();
  };
}
