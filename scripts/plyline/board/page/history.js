// Keeps games from being lost. The address follows the game, each game that replaces another is a
// new step for Back and Forward, and the replaced one also goes on a list that outlasts the tab.

import { readAddress, writeAddress } from "./address.js";
import { button, byId, html, show } from "./dom.js";
import { attempt, exclusively, on, showAlert } from "./loop.js";
import { count } from "./names.js";
import { state } from "./state.js";
import { recall, remember } from "./storage.js";
import { isRefusal } from "./task.js";
import { nodesOf } from "./tree.js";

const LIST_KEY = "games-v1";
const MOST_GAMES = 50;
// Browsers ignore or refuse a page that rewrites its address a hundred times in ten seconds.
const BURST = { writes: 40, milliseconds: 10_000, thenEvery: 250 };

let written = null;
let startsStep = false;
let recentWrites = [];
let lateWrite = null;
/** The address of the game that was just replaced. */
let replaced = null;

export function save() {
  clearTimeout(lateWrite);
  recentWrites = recentWrites.filter((time) => time > Date.now() - BURST.milliseconds);
  const isTooSoon = recentWrites.length >= BURST.writes && recentWrites.at(-1) > Date.now() - BURST.thenEvery;
  if (isTooSoon) lateWrite = setTimeout(save, BURST.thenEvery);
  else write();
}

function write() {
  const address = writeAddress(state);
  if (address === written) return;
  history[startsStep ? "pushState" : "replaceState"](null, "", `#${address}`);
  recentWrites.push(Date.now());
  [written, startsStep] = [address, false];
}

/** Call this before the game, or a part of it, is given up. */
export function putAway() {
  write();
  startsStep = true;
  replaced = listGame() ? written : null;
}

/** Puts the game that `load` resolves to on the board. If that is refused, nothing changes. */
export function replaceGame(load) {
  return exclusively(async () => {
    const loaded = await load();
    putAway();
    adopt(loaded);
    // Off the button, so that a stray key can't press it again.
    byId("board").focus();
  });
}

function adopt({ game, node = game.root.end, isLive = false, ...rest }) {
  Object.assign(state, { game, node, isLive, preview: null, ...rest });
  if (state.analysis === "review" && !rest.analysis) state.analysis = "on";
  if (game.puzzle) state.tab = "puzzles";
  else if (rest.analysis && rest.analysis !== "off") state.tab = "analysis";
  else if (state.tab === "editor") state.tab = "play";
  showAlert("");
}

/** Opens the game in the address. A bad address is left as it is, to be corrected. */
export function followAddress() {
  clearTimeout(lateWrite);
  const address = location.hash.slice(1);
  return exclusively(async () => {
    state.kinds ??= await state.engine.games();
    if (state.game) listGame();
    replaced = null;
    try {
      adopt(await readAddress(address));
      [written, startsStep] = [null, false];
    } catch (error) {
      if (!isRefusal(error)) throw error;
      if (!state.game) adopt(await readAddress(""));
      [written, startsStep] = [writeAddress(state), true];
      showAlert(`That address can't be opened: ${error.message}`);
    }
  });
}

function earlierGames() {
  try {
    return JSON.parse(recall(LIST_KEY)).filter(({ address, key }) => address && key);
  } catch {
    return [];
  }
}

/** Tells whether the game was worth listing. */
function listGame() {
  const { game } = state;
  if (game.isBlank || game.puzzle) return false;
  const address = writeAddress(state);
  const fields = new URLSearchParams(address);
  const key = `${game.name}|${game.start}|${game.names ?? ""}|${fields.get("moves") ?? ""} `;
  const title = `${game.names?.join(" – ") ?? game.traits.title}, ${count(nodesOf(game).length - 1, "move")}`;
  // An entry for the first moves of this game holds nothing that this one lacks.
  const others = earlierGames().filter((entry) => !key.startsWith(entry.key));
  remember(LIST_KEY, JSON.stringify([{ key, address, title, time: Date.now() }, ...others].slice(0, MOST_GAMES)));
  return true;
}

const bringBack = (address) => attempt(() => replaceGame(() => readAddress(address)));

export function forgetReplaced() {
  replaced = null;
}

export function draw() {
  byId("recover").hidden = !replaced;
  if (state.tab !== "open") return;
  const when = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const entry = ({ address, title, time }) =>
    html(
      "li",
      {},
      button([title, html("small", {}, when(time))], ({ detail }) => detail < 2 && bringBack(address)),
    );
  show("earlier", earlierGames().map(entry));
}

on("recover", "click", ({ detail }) => detail < 2 && bringBack(replaced));
addEventListener("hashchange", () => attempt(followAddress));
addEventListener("pagehide", () => state.game && listGame());
