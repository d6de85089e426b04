// The ways in which a text can be read, and the game that each record of a reading stands for.

import { movesOf, readAddress } from "./address.js";
import { checkMoves, createGame } from "./frames.js";
import { HUMAN, state } from "./state.js";
import { Refusal } from "./task.js";

/** Formats in which people count columns from 0 or from 1, as they please. */
const EITHER_COUNT = ["moves", "board", "scored", "table", "json"];
const FORFEITS = {
  timeout: "it ran out of time",
  crash: "it crashed",
  illegal: "it gave no legal move",
  flood: "it printed too much",
};

export const goodRecords = ({ records }) => records.filter(({ error }) => !error);

/**
 * Resolves to each reading `{records, labels, notation}` that finds a position in the text.
 * `notation` is set if the count of columns made a difference.
 */
export async function findReadings(game, text) {
  let cause = null;

  /** A refusal names the readings to choose from, and each of those may be refused on another question. */
  async function follow(options, labels) {
    const reading = { records: await state.engine.read(text, { game, anygame: true, ...options }), labels };
    const [first] = goodRecords(reading);
    const refusal = first ? reading.records.find(({ line }) => !line) : reading.records[0];
    cause ??= refusal?.error;
    const found = [];
    for (const { option, label } of refusal?.readings ?? []) {
      const words = [...option.matchAll(/(\S+) (\S+)/g)].map(([, word, value]) => [word, value]);
      const more = { ...options, ...Object.fromEntries(words) };
      if (words.some(([word]) => !(word in options))) found.push(...(await follow(more, [...labels, label])));
    }
    if (found.length || !first) return found;
    if (options.notation || !EITHER_COUNT.includes(first.format)) return [{ ...reading, notation: options.notation }];
    const others = await follow({ ...options, notation: "one" }, [...labels, "columns count from 1"]);
    const rivals = others.filter((other) => faults(other).length <= faults(reading).length && gist(other) !== gist(reading));
    if (!rivals.length) return [reading];
    return [{ ...reading, labels: [...labels, "columns count from 0"], notation: "zero" }, ...rivals];
  }

  const found = await follow({}, []);
  if (!found.length) throw new Refusal(cause ?? "there is no position in it");
  const gists = found.map(gist);
  return found.filter((_, index) => gists.indexOf(gists[index]) === index);
}

export const faults = ({ records }) => records.filter(({ error }) => error);

const gist = (reading) => JSON.stringify(goodRecords(reading).map(({ game, start, moves }) => [game, start, moves]));

/** Resolves to what `replaceGame` takes. A recorded game is there to be looked at, so no engine plays on in it. */
export async function loadRecord(record) {
  const { details } = record;
  const loaded = details?.address ? await readAddress(details.address) : { game: await gameOf(record) };
  loaded.game.close();
  return { ...(details && { players: [HUMAN, HUMAN] }), ...loaded, isLive: false };
}

async function gameOf(record) {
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
  return game;
}
