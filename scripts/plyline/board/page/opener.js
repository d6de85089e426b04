// Opens pasted text and files. It says how they were read, and asks first when that is in doubt.

import { readAddress } from "./address.js";
import { drawSmall } from "./board.js";
import { button, byId, html, show } from "./dom.js";
import { isRefusal, Refusal } from "./task.js";
import { describe } from "./frames.js";
import { replaceGame } from "./history.js";
import { attempt, draw as drawPage, exclusively, on } from "./loop.js";
import { count, NUMBERINGS } from "./names.js";
import { findReadings, gameOf, goodRecords } from "./readings.js";
import { HUMAN, state } from "./state.js";
import { setNumbering } from "./tabs.js";

const MOST_BYTES = 64 << 20;
const RESULTS = new Map([
  ["p1win", "1–0"],
  ["p2win", "0–1"],
  ["draw", "½–½"],
]);
const FORMATS = new Map([
  ["moves", "moves"],
  ["board", "a board"],
  ["numbered", "numbered moves"],
  ["address", "a solver's address"],
  ["scored", "moves and a score"],
  ["table", "a table"],
  ["cells", "a list of cells"],
  ["grid", "a drawn board"],
  ["json", "JSON"],
  ["label", "labelled positions"],
  ["match", "a match"],
  ["replay", "a Kaggle replay"],
]);

/** `{readings, question, chosen, game}` for the last text. Each reading has a `sample`, its first position. */
let offer = null;

async function open(text) {
  offer = null;
  byId("recorded").hidden = true;
  const own = text.match(/^\s*(?:https?:\S*)?#((?:v|game)=\S*)\s*$/);
  if (own) return replaceGame(() => readAddress(own[1]));

  const { game } = state;
  const readings = await exclusively(async () => {
    const found = await findReadings(game.name, text, state.numbering);
    for (const reading of found) {
      reading.sample = (await gameOf(goodRecords(reading)[0])).root.end;
      await describe(reading.sample);
    }
    return found;
  });
  offer = { readings, question: questionAbout(readings, game) };
  if (offer.question) {
    drawPage();
    byId("readings").scrollIntoView({ block: "nearest" });
  } else await choose(readings[0]);
}

function questionAbout(readings, current) {
  const [first] = readings;
  const { game } = first.sample;
  if (readings.length > 1) return `That can be read in ${readings.length} ways. Which is meant?`;
  const isResized = game.traits.kind === current.traits.kind && game.name !== current.name && !goodRecords(first)[0].details;
  return isResized
    ? `That board is ${game.columns}×${game.rows}, and this one is ${current.columns}×${current.rows}. Change the size?`
    : null;
}

async function choose(reading) {
  const records = goodRecords(reading);
  const list = byId("recorded");
  list.replaceChildren();
  for (const record of records) list.add(new Option(titleOf(record)));
  list.hidden = records.length < 2;
  offer.chosen = reading;
  if (reading.notation) setNumbering(reading.notation);
  await openRecord(records[0]);
}

/** A recorded game is there to be looked at, so no engine plays on in it. */
function openRecord(record) {
  return replaceGame(async () => {
    offer.game = await gameOf(record);
    return { game: offer.game, ...(record.details && { players: [HUMAN, HUMAN] }) };
  });
}

function titleOf({ line, position, details }) {
  if (!details) return `Line ${line}: ${position}`.slice(0, 200);
  const { number = line, p1, p2, result, reason, forfeit } = details;
  return `${number}. ${p1} – ${p2}: ${RESULTS.get(result) ?? "?"} (${forfeit ? "forfeit, " : ""}${reason})`;
}

function wordsFor(reading) {
  const [{ format, notation }] = goodRecords(reading);
  const counting = reading.sample.game.hasDrops && NUMBERINGS[notation];
  return `${FORMATS.get(format) ?? format}${counting ? `, columns ${counting}` : ""}`;
}

export function draw() {
  if (state.tab !== "open") return;
  if (offer?.game && offer.game !== state.game && byId("recorded").hidden) offer = null;
  if (!offer) return show("readings");
  const { readings, question, chosen, game } = offer;
  const option = (reading) => {
    const { sample } = reading;
    const label = [drawSmall(sample, reading.notation ?? undefined), html("span", {}, `Open as ${wordsFor(reading)}`)];
    const pick = ({ detail }) => detail < 2 && attempt(() => choose(reading));
    return button(label, pick, { "aria-pressed": String(reading === chosen) });
  };
  const faults = chosen?.records.filter(({ error }) => error) ?? [];
  show(
    "readings",
    html(
      "p",
      { role: "status" },
      game ? `Read as ${wordsFor(chosen)}: ${game.traits.title}, ${count(game.root.end.ply, "move")}.` : question,
    ),
    faults.length > 0 &&
      html(
        "p",
        { class: "message" },
        `${count(faults.length, "line")} left out. Line ${faults[0].line}: ${faults[0].error}`,
      ),
    (readings.length > 1 || !chosen) && html("div", { class: "options" }, readings.map(option)),
  );
}

async function openOrExplain(getText) {
  try {
    await open(await getText());
  } catch (error) {
    throw isRefusal(error) ? new Refusal(`That can't be opened: ${error.message}.`) : error;
  }
}

/** Unlike `file.text()`, a FileReader heeds a byte order mark. */
function textOf(file) {
  return new Promise((resolve, reject) => {
    if (file.size > MOST_BYTES) return reject(new Refusal(`${file.name} is over 64 MiB`));
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result);
    reader.onerror = () => reject(new Refusal(`${file.name} can't be read`));
    reader.readAsText(file);
  });
}

on("paste", "submit", () => byId("pasted").value.trim() && openOrExplain(() => byId("pasted").value), "open-message");
on("pasted", "keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  byId("paste").requestSubmit();
});
// Emptied first, so that a file which has grown can be chosen again.
on("file", "click", ({ target }) => (target.value = ""));
on("file", "change", ({ target: { files } }) => files.length && openOrExplain(() => textOf(files[0])), "open-message");
on(
  "recorded",
  "change",
  async ({ target }) => {
    await openRecord(goodRecords(offer.chosen)[target.selectedIndex]);
    target.focus({ preventScroll: true });
  },
  "open-message",
);
