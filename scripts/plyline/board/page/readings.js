// The ways in which a text can be read, and the game that each record of a reading stands for.

import { isRefusal, Refusal } from "./task.js";
import { checkMoves, createGame } from "./frames.js";
import { state } from "./state.js";

/** Formats that say for themselves how their columns count. */
const SELF_COUNTING = ["match", "replay", "label", "address", "cells", "grid"];
const FORFEITS = {
  timeout: "it ran out of time",
  crash: "it crashed",
  illegal: "it gave no legal move",
  flood: "it printed too much",
};

export const movesOf = (record) => record.moves.split(" ").filter(Boolean);

export const goodRecords = ({ records }) => records.filter(({ error }) => !error);

/**
 * Resolves to the readings `{records, notation}` that fit the text best, the likeliest first.
 * `notation` is set if the count of columns made a difference.
 */
export async function findReadings(name, text, preferred) {
  const read = async (notation, option = "") => {
    try {
      return { records: await state.engine.read(text, { game: name, anygame: true, notation, format: option.split(" ")[1] }) };
    } catch (error) {
      if (!isRefusal(error)) throw error;
      return { records: [{ error: error.message }] };
    }
  };
  const notations = preferred === "one" ? ["one", "zero"] : ["zero", "one"];
  const readings = [];
  for (const notation of notations) {
    const reading = { ...(await read(notation)), notation };
    const { doubt } = reading.records.find((record) => record.doubt) ?? {};
    if (SELF_COUNTING.includes(goodRecords(reading)[0]?.format)) return [{ ...reading, notation: null }];
    readings.push(reading);
    if (doubt && !doubt.option.startsWith("notation"))
      readings.push({ ...(await read(notation, doubt.option)), notation });
  }

  const most = Math.max(...readings.map((reading) => goodRecords(reading).length));
  if (!most) throw new Refusal(readings[0].records[0]?.error ?? "there is no position in it");
  const distinct = new Map();
  for (const reading of readings.filter((one) => goodRecords(one).length === most)) {
    const gist = JSON.stringify(goodRecords(reading).map(({ game, start, moves }) => [game, start, moves]));
    const same = distinct.get(gist);
    if (!same) distinct.set(gist, reading);
    else if (same.notation !== reading.notation) same.notation = null;
  }
  return [...distinct.values()];
}

export async function gameOf(record) {
  const game = await createGame(record.game, record.start);
  game.root.along(movesOf(record)).forEach((node) => node.attach());
  await checkMoves(game);
  const { p1, p2, result, reason, forfeit } = record.details ?? {};
  if (p1 || p2) game.names = [p1, p2].map((name) => String(name ?? "").slice(0, 200));
  if (forfeit && (result === "p1win" || result === "p2win")) {
    const cause = Object.hasOwn(FORFEITS, reason) ? FORFEITS[reason] : reason;
    game.final = game.root.end;
    game.forfeit = {
      result,
      why: `${cause}${forfeit.detail ? ` (${forfeit.detail})` : ""}`.slice(0, 500),
    };
  }
  game.close();
  return game;
}
