// Games that come from outside: the address, pasted text and `match` files. Each becomes
// `{name, start, moves}` in plain text, for the engine to accept or refuse.

import { Refusal } from "./engine.js";
import { rowsOf } from "./game.js";

const MATCH_VERSION = 1;
const MOST_TEXT = 100_000;
const MOST_FILE_BYTES = 64 << 20;
const RESULTS = new Map([["p1win", "1–0"], ["p2win", "0–1"], ["draw", "½–½"]]);

export function readAddress() {
  const fields = new URLSearchParams(location.hash.slice(1, MOST_TEXT));
  const player = (text, usual) => (/^(human|[1-9]|10)$/.test(text) ? text : usual);
  return {
    name: fields.get("game") || "connect4",
    start: fields.get("start") || "startpos",
    moves: fields.get("moves") ?? "",
    ply: /^\d+$/.test(fields.get("ply")) ? Number(fields.get("ply")) : Infinity,
    players: [player(fields.get("p1"), "human"), player(fields.get("p2"), "5")],
  };
}

export function writeAddress(game, ply, [p1, p2]) {
  const fields = new URLSearchParams({ game: game.name, p1, p2 });
  if (game.start !== "startpos") fields.set("start", game.start);
  if (game.moves.length) fields.set("moves", game.moves.join(" "));
  if (ply < game.moves.length) fields.set("ply", ply);
  history.replaceState(null, "", `#${String(fields).replace(/%2[CF]/g, decodeURIComponent)}`);
}

/** Moves in the current game, a board of either game, or one line of a `match` file. */
export function readPasted(pasted, game) {
  if (pasted.length > MOST_TEXT) throw new Refusal("That is too long to be a position.");
  if (pasted.trim().startsWith("{")) return readMatchLine(pasted, "That");
  const text = pasted.trim().replace(/^(position\b\s*)?(fen\b\s*)?(startpos\b\s*)?/i, "");
  const [, board, side, rest = text] = text.match(/^(\S*\/\S*)\s+([a-z])\b(.*)/i) ?? [];
  const moves = rest.replace(/^\s*moves\b/i, "");
  if (!board && text.includes("/")) throw new Refusal("A board needs the side to move after it.");
  if (!board) return { name: game.name, start: "startpos", moves };
  const rows = rowsOf(board);
  const name = /[hc]/i.test(side)
    ? `checkers ${rows.length}`
    : `connect4 ${rows[0].length}x${rows.length} connect ${game.connect || 4}`;
  return { name, start: `${board} ${side}`, moves };
}

export async function readMatchFile(file) {
  if (file.size > MOST_FILE_BYTES) throw new Refusal(`${file.name} is over 64 MiB.`);
  const lines = (await file.text()).split("\n");
  const games = lines.flatMap((line, index) => {
    try {
      return line.trim() ? [readMatchLine(line, `Line ${index + 1} of ${file.name}`)] : [];
    } catch (error) {
      // A match that is running, or was killed, may have left its last line unfinished.
      if (index > 0 && index === lines.length - 1) return [];
      throw error;
    }
  });
  if (!games.length) throw new Refusal(`${file.name} holds no games.`);
  return games;
}

function readMatchLine(line, where) {
  let record = null;
  try {
    record = JSON.parse(line);
  } catch {
    // Reported below, like any other line that is not a game.
  }
  if (record?.format !== "plyline-match" || !Array.isArray(record.moves)) {
    throw new Refusal(`${where} is not a game written by match.`);
  }
  if (record.version !== MATCH_VERSION) {
    throw new Refusal(`${where} has format version ${record.version}, not ${MATCH_VERSION}.`);
  }
  const { number, p1, p2, result, reason, game, start, moves } = record;
  const title = `${number}. ${p1} – ${p2}: ${RESULTS.get(result) ?? "?"} (${reason})`;
  return { title, name: String(game), start: String(start), moves: moves.join(" ") };
}
