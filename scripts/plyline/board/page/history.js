// Keeps games from being lost. The address follows the game, each game that replaces another is a
// new step for Back and Forward, and the replaced one also goes on a list that outlasts the tab.

import { playersAmong, readAddress, writeAddress, writeMoves } from "./address.js";
import { button, byId, html, show } from "./dom.js";
import { attempt, exclusively, on, showAlert } from "./loop.js";
import { count } from "./names.js";
import { goesOnAt, state } from "./state.js";
import { recall, remember } from "./storage.js";
import { isRefusal } from "./task.js";

const LIST_KEY = "games-v1";
const MOST_GAMES = 50;
// Browsers ignore or refuse a page that rewrites its address a hundred times in ten seconds.
const BURST = { writes: 40, milliseconds: 10_000, thenEvery: 250, afterRefusal: 1000 };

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
  recentWrites.push(Date.now());
  try {
    history[startsStep ? "pushState" : "replaceState"](null, "", `#${address}`);
    [written, startsStep] = [address, false];
  } catch (error) {
    // Safari's way of saying "too often".
    if (error.name !== "SecurityError") throw error;
    clearTimeout(lateWrite);
    lateWrite = setTimeout(save, BURST.afterRefusal);
  }
}

/** Call this before the game, or a part of it, is given up. */
export function putAway() {
  write();
  startsStep = true;
  replaced = listGame() ? writeAddress(state) : null;
}

/** Puts the game that `load` resolves to on the board. If that is refused, nothing changes. */
export function replaceGame(load) {
  return exclusively(async () => {
    const loaded = await load();
    putAway();
    adopt(loaded);
    // Off the button, so that a stray key can't press it again.
    byId("board").focus({ preventScroll: true });
    scrollTo({ top: 0 });
  });
}

function adopt({ game, node = game.root.end, isLive, ...rest }) {
  Object.assign(state, { game, node, preview: null, ...rest });
  state.isLive = isLive ?? goesOnAt(node);
  if (state.analysis === "review" && !rest.analysis) state.analysis = "on";
  if (game.posed) state.tab = "puzzles";
  else if (rest.analysis && rest.analysis !== "off") state.tab = "analysis";
  else if (state.tab === "editor") state.tab = "play";
  showAlert("");
}

/** Opens the game in the address. A bad address is left as it is, to be corrected. */
export function followAddress() {
  clearTimeout(lateWrite);
  const [p1, p2] = lastPlayers();
  const fresh = `p1=${p1}&p2=${p2}`;
  const address = location.hash.slice(1) || fresh;
  return exclusively(async () => {
    state.kinds ??= await state.engine.games();
    if (state.game) listGame();
    replaced = null;
    try {
      adopt(await readAddress(address));
      [written, startsStep] = [null, false];
    } catch (error) {
      if (!isRefusal(error)) throw error;
      if (!state.game) adopt(await readAddress(fresh));
      [written, startsStep] = [writeAddress(state), true];
      showAlert(`That address can't be opened: ${error.message}`);
    }
  });
}

/** Who last played a game here. */
export const lastPlayers = () => playersAmong(recall("players")?.split(" ") ?? []);

function earlierGames() {
  try {
    return JSON.parse(recall(LIST_KEY)).filter(({ address, key }) => address && key);
  } catch {
    return [];
  }
}

/** A game's key begins with that of its first moves. */
function keyOf(game) {
  const moves = writeMoves(game);
  return `${game.name}|${game.start}|${game.names ?? ""}|${moves ? `${moves} ` : ""}`;
}

/** Tells whether the game was worth listing. */
function listGame() {
  const { game } = state;
  if (game.isBlank) return false;
  const key = keyOf(game);
  const extent = game.posed ? `win in ${game.posed}` : count(game.root.end.ply, "move");
  const title = `${game.names?.join(" – ") ?? game.traits.title}, ${extent}`;
  const entry = { key, address: writeAddress(state), title, time: Date.now() };
  // An entry for the first moves of this game holds nothing that this one lacks.
  const others = earlierGames().filter((other) => !key.startsWith(other.key));
  remember(LIST_KEY, JSON.stringify([entry, ...others].slice(0, MOST_GAMES)));
  return true;
}

/** The numbering is the user's, and stays as it is now. */
export const bringBack = (address) =>
  attempt(() => replaceGame(async () => ({ ...(await readAddress(address)), numbering: state.numbering })));

/** The address of the last puzzle that was put away, unless it was finished. */
export function unfinishedPuzzle() {
  const last = earlierGames().find(({ address }) => /&(puzzle|solved)=/.test(address));
  return last?.address.includes("&puzzle=") ? last.address : null;
}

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
  const current = keyOf(state.game);
  const others = earlierGames().filter(({ key }) => !current.startsWith(key));
  show("earlier", others.map(entry));
}

on("recover", "click", ({ detail }) => detail < 2 && bringBack(replaced));
addEventListener("hashchange", () => attempt(followAddress));
addEventListener("pagehide", () => state.game && listGame());
