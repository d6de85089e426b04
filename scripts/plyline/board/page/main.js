// The page's state, and what each control does to it.

import { analyse, think } from "./analysis.js";
import { BoardView } from "./board.js";
import { byId } from "./dom.js";
import { Disconnection, Engine, Refusal } from "./engine.js";
import { Game } from "./game.js";
import * as panels from "./panels.js";
import { readAddress, readMatchFile, readPasted, writeAddress } from "./records.js";

const THINKING_MS = 1000;
const SHORTEST_TURN_MS = 300;

const board = new BoardView(byId("board"), (move) => attempt(() => play(move)));
const seats = [byId("p1"), byId("p2")];
let engine;
let game = new Game("connect4 7x6 connect 4");
let ply = 0;
let recorded = [];
// Raised by every change, so that work begun before one can tell that it is no longer wanted.
let epoch = 0;
let opening = Promise.resolve();

const players = () => seats.map((seat) => seat.value);

function interrupt() {
  const mine = ++epoch;
  engine.stop();
  return () => mine === epoch;
}

/** Runs what a control asks for, and shows why if it can't be done. */
async function attempt(action) {
  if (engine?.isAlive) panels.showAlert("");
  try {
    await action();
  } catch (error) {
    if (error instanceof Refusal) panels.showAlert(error.message, !engine.isAlive);
    else if (!(error instanceof Disconnection)) throw error;
  }
}

/** Shows the current ply, and then lets the engine move or analyse. */
async function refresh(animate = false) {
  const isWanted = interrupt();
  await opening;
  if (!isWanted()) return;
  const [frame, before] = await Promise.all([game.frame(engine, ply), ply && game.frame(engine, ply - 1)]);
  if (!isWanted()) return;

  const player = players()[frame.side];
  const isEngines = player !== "human" && !frame.result;
  const isThinking = isEngines && ply === game.moves.length;
  const last = before ? before.moves.find(({ name }) => name === game.moves[ply - 1]) : null;
  const isAnalysing = byId("analyse").checked;
  const showValues = () => {
    if (!isWanted()) return;
    board.showValues(isAnalysing);
    panels.showAnalysis(game, ply, isAnalysing);
  };
  writeAddress(game, ply, players());
  panels.showGame(game);
  panels.showStatus(game, frame, isThinking);
  panels.showMoves(game, ply);
  byId("resume").hidden = !isEngines || isThinking;
  board.show(game, frame, last, player === "human" && engine.isAlive, animate);
  showValues();

  if (isThinking) {
    const pause = new Promise((resolve) => setTimeout(resolve, SHORTEST_TURN_MS));
    const move = await think(engine, game.position(ply), player, 1, THINKING_MS);
    await pause;
    if (isWanted()) await play(move);
  } else if (isAnalysing) {
    await analyse(engine, game, ply, isWanted, showValues);
  }
}

function play(move) {
  game.play(ply++, move);
  writeAddress(game, ply, players()); // At once, so that the move outlives an engine that dies now.
  return refresh(true);
}

function goTo(target) {
  ply = Math.max(0, Math.min(game.moves.length, target));
  return refresh();
}

/** Against the engine, undo and redo go from one of the person's turns to the next. */
function step(direction) {
  const side = game.known(ply)?.side;
  const skipsEngine = players()[side] === "human" && players()[1 - side] !== "human";
  return goTo(ply + direction * (skipsEngine ? 2 : 1));
}

/** Replaces the game, unless the engine refuses the new one. */
async function open({ name, start = "startpos", moves = "", ply: at = Infinity, players: who }) {
  interrupt();
  opening = opening.then(async () => {
    try {
      game = await Game.open(engine, name, start, moves);
      ply = Math.min(at, game.moves.length);
      who?.forEach((player, side) => (seats[side].value = player));
    } catch (error) {
      if (!(error instanceof Refusal)) return;
      panels.showAlert(`That can't be opened: ${error.message}`);
      // The engine refuses work until it has accepted a game.
      engine.query("game", `newgame ${game.name}`).catch(() => {});
    }
    showSettings();
  });
  await refresh();
}

/** A recorded game is there to be looked at, so no engine plays on from its end. */
const openRecorded = (record) => open({ ...record, players: ["human", "human"] });

function showSettings() {
  byId("kind").value = game.kind;
  if (game.isCheckers) byId("size").value = game.rows;
  else for (const field of ["columns", "rows", "connect"]) byId(field).value = game[field];
  showSizeFields();
}

function showSizeFields() {
  for (const label of document.querySelectorAll("[data-kind]")) {
    label.hidden = label.control.disabled = label.dataset.kind !== byId("kind").value;
  }
}

function chosenGame() {
  const [size, columns, rows, connect] = ["size", "columns", "rows", "connect"].map((id) => byId(id).value);
  return byId("kind").value === "checkers" ? `checkers ${size}` : `connect4 ${columns}x${rows} connect ${connect}`;
}

function connect(record) {
  panels.showAlert("");
  engine = new Engine(panels.logLine, (reason) => {
    panels.showAlert(`${reason} The game is kept.`, true);
    attempt(refresh);
  });
  return open(record);
}

function on(id, type, action) {
  byId(id).addEventListener(type, (event) => {
    if (type === "submit") event.preventDefault();
    attempt(() => action(event));
  });
}

for (const seat of seats) {
  seat.add(new Option("Person", "human"));
  for (let level = 1; level <= 10; level++) seat.add(new Option(`Engine, level ${level}`, level));
  on(seat.id, "change", () => refresh());
}
on("setup", "submit", () => open({ name: chosenGame() }));
on("analyse", "change", () => refresh());
on("first", "click", () => goTo(0));
on("undo", "click", () => step(-1));
on("redo", "click", () => step(1));
on("last", "click", () => goTo(Infinity));
on("graph", "click", (event) => goTo(panels.plyAt(game, event)));
on("moves", "click", ({ target }) => goTo(Number(target.closest("button")?.dataset.ply ?? ply)));
on("resume", "click", () => {
  game.cut(ply);
  return refresh();
});
on("restart", "click", () => connect(readAddress()));
on("paste", "submit", () => open(readPasted(byId("pasted").value, game)));
on("recorded", "change", () => openRecorded(recorded[byId("recorded").selectedIndex]));
on("file", "change", async ({ target }) => {
  if (!target.files.length) return;
  recorded = await readMatchFile(target.files[0]);
  const list = byId("recorded");
  list.length = 0;
  for (const { title } of recorded) list.add(new Option(title));
  list.hidden = false;
  await openRecorded(recorded[0]);
});

byId("kind").addEventListener("change", showSizeFields);
byId("protocol").addEventListener("toggle", () => (byId("log").scrollTop = byId("log").scrollHeight));
byId("theme").addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = localStorage.theme = isDark ? "light" : "dark";
});
addEventListener("hashchange", () => attempt(() => open(readAddress())));
addEventListener("keydown", ({ key, target, ctrlKey, metaKey, altKey }) => {
  if (ctrlKey || metaKey || altKey || target.matches("select, input:not([type=checkbox])")) return;
  if (/^\d$/.test(key)) board.drop(key);
  else if (/^[ur]$/i.test(key)) attempt(() => step(key.toLowerCase() === "u" ? -1 : 1));
});

if (localStorage.theme) document.documentElement.dataset.theme = localStorage.theme;
const address = readAddress();
address.players.forEach((player, side) => (seats[side].value = player));
showSizeFields();
attempt(() => connect(address));
