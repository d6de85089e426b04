// Everything around the board that only shows things: status, moves, analysis and the log.

import { describe, isSettled } from "./analysis.js";
import { badge, byId, element } from "./dom.js";

const MOST_LOG_LINES = 500;
const GRAPH = { left: 20, width: 272, middle: 42, reach: 34 };
const ENDINGS = {
  line: "wins with a line",
  nopieces: "wins: the other side has no pieces",
  blocked: "wins: the other side has no move",
  full: "Draw: the board is full",
  repetition: "Draw by repetition",
  noprogress: "Draw: 100 plies without progress",
};
const KEYS = "Arrow keys and Enter move; U and R undo and redo.";

export function showGame(game) {
  const { isCheckers, columns, rows, connect } = game;
  const run = connect === 4 ? "" : `, ${connect} in a line`;
  byId("game-name").textContent =
    `${isCheckers ? "Baby checkers" : "Connect Four"} ${columns}×${rows}${isCheckers ? "" : run}`;
  byId("legend").textContent = isCheckers
    ? `Step forward or sideways. A piece beside two enemies is removed: ▲ warns of that. ${KEYS}`
    : `Click a column, or type its number. ${KEYS}`;
  byId("p1-label").replaceChildren(badge(game, 0), "First player");
  byId("p2-label").replaceChildren(badge(game, 1), "Second player");
}

export function showStatus(game, frame, isThinking) {
  const ending = ENDINGS[frame.reason] ?? "wins";
  let parts = [badge(game, frame.side), isThinking ? "is thinking…" : "to move"];
  if (frame.result === "draw") parts = [ending];
  else if (frame.result) parts = [badge(game, frame.result === "p1win" ? 0 : 1), ending];
  byId("status").replaceChildren(...parts.flatMap((part) => [part, " "]));
  byId("fen").value = frame.fen;
}

export function showMoves(game, ply) {
  const items = game.moves.map((move, index) => {
    const button = element("button", index < ply ? "" : "ahead", element("small", "", `${index + 1}.`), move);
    button.dataset.ply = index + 1;
    if (index + 1 === ply) button.ariaCurrent = "step";
    return element("li", "", button);
  });
  const list = byId("moves");
  const hadFocus = list.contains(document.activeElement);
  list.replaceChildren(...items);
  if (hadFocus) items[ply - 1]?.firstChild.focus();
  list.scrollTop = (items[ply - 1]?.offsetTop ?? 0) - list.clientHeight / 2;
  byId("first").disabled = byId("undo").disabled = ply === 0;
  byId("last").disabled = byId("redo").disabled = ply === game.moves.length;
}

export function showAnalysis(game, ply, isOn) {
  const frame = game.known(ply);
  const { best } = frame;
  const depths = [...frame.values.values()].filter(({ proven }) => !proven).map(({ depth }) => depth);
  const progress = isSettled(frame) ? "exact" : depths.length ? `depth ${Math.min(...depths)}` : "";
  byId("analysis").hidden = !isOn;
  byId("depth").textContent = isOn && best ? progress : "";
  if (!isOn) return;
  byId("best-line").replaceChildren();
  if (best) {
    const steps = best.line.flatMap((move) => [" ", element("span", "step", move)]);
    const verdict = element("strong", "", `${describe(best).long}:`);
    byId("best-line").append(badge(game, frame.side), verdict, ...steps);
  }
  drawGraph(game, ply);
}

/** The ply under a click on the graph. */
export function plyAt(game, event) {
  const box = byId("graph").getBoundingClientRect();
  const x = ((event.clientX - box.left) / box.width) * byId("graph").viewBox.baseVal.width;
  const ply = Math.round(((x - GRAPH.left) / GRAPH.width) * graphSpan(game));
  return Math.max(0, Math.min(game.moves.length, ply));
}

const graphSpan = (game) => Math.max(game.moves.length, 10);

/** From 1, a win for the first player, to -1. Estimates stay clear of both. */
function standing(frame) {
  if (frame?.result) return { level: { p1win: 1, draw: 0, p2win: -1 }[frame.result], proven: true };
  if (!frame?.best) return null;
  const { mate, cp, proven } = frame.best;
  const forMover = mate === undefined ? 0.75 * Math.tanh(cp / 200) : Math.sign(mate);
  return { level: frame.side === 0 ? forMover : -forMover, proven };
}

function drawGraph(game, ply) {
  const { left, width, middle, reach } = GRAPH;
  const xOf = (at) => left + (width * at) / graphSpan(game);
  const shape = (tag, attributes, text = "") => {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    made.textContent = text;
    return made;
  };
  const points = [];
  for (let at = 0; at <= game.moves.length; at++) {
    const point = standing(game.known(at));
    if (point) points.push({ cx: xOf(at), cy: middle - reach * point.level, proven: point.proven });
  }
  const r = Math.min(2.5, width / graphSpan(game) / 2);
  byId("graph").replaceChildren(
    shape("text", { x: 5, y: middle - reach + 4 }, game.sides[0]),
    shape("text", { x: 5, y: middle + reach + 2 }, game.sides[1]),
    shape("path", { class: "axis", d: `M${left} ${middle}h${width}` }),
    shape("path", { class: "cursor", d: `M${xOf(ply)} 0v${2 * middle}` }),
    shape("polyline", { class: "curve", points: points.map(({ cx, cy }) => `${cx},${cy}`).join(" ") }),
    ...points.map(({ cx, cy, proven }) => shape("circle", { class: proven ? "proven" : "", cx, cy, r })),
  );
}

export function showAlert(text, offersRestart = false) {
  byId("alert").hidden = !text;
  byId("alert-text").textContent = text;
  byId("restart").hidden = !offersRestart;
}

export function logLine(line, wasSent) {
  const log = byId("log");
  const follows = byId("protocol").open && log.scrollTop + log.clientHeight >= log.scrollHeight - 20;
  log.append(element("div", wasSent ? "sent" : "", `${wasSent ? ">" : "<"} ${line}`));
  if (log.childElementCount > MOST_LOG_LINES) log.firstChild.remove();
  if (follows) log.scrollTop = log.scrollHeight;
}
