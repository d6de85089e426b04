// Has the engine read text from outside. The page has no grammar for positions of its own.

import { Refusal } from "./engine.js";

/** At six characters for each, a part stays inside the server's limit on a message. */
const PART_LENGTH = 40_000;

/** As one JSON string in plain ASCII. */
const quoted = (text) =>
  JSON.stringify(text).replace(/[^ -~]|#/g, (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** Resolves to a record for each position or game in `text`, as protocol.md describes under `read`. */
export async function readRecords(engine, name, text, words) {
  const parts = text.toWellFormed().match(new RegExp(`.{1,${PART_LENGTH / 2}}`, "gsu")) ?? [""];
  const last = `read ${words} text ${quoted(parts.pop())}`;
  const replies = await engine.request(name, [...parts.map((part) => `read part ${quoted(part)}`), last], "readok");
  return replies.filter((line) => line.startsWith("record ")).map((line) => JSON.parse(line.slice("record ".length)));
}

export const movesOf = (record) => record.moves.split(" ").filter(Boolean);

/** The moves in `text`, played from a game's start. */
export async function readMoves(engine, game, text) {
  if (!text.trim()) return [];
  const position = `${game.root.position} moves ${text.replace(/\s+/g, " ")}`;
  const [record] = await readRecords(engine, game.name, position, "format moves notation zero");
  if (!record || record.error) throw new Refusal(record?.error ?? "its moves can't be read");
  return movesOf(record);
}
