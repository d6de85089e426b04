// Opens pasted text and files. It says how they were read, and asks first when that is in doubt.

import { drawSmall } from "./board.js";
import { button, byId, html, show } from "./dom.js";
import { describe } from "./frames.js";
import { replaceGame } from "./history.js";
import { attempt, draw as drawPage, exclusively, on } from "./loop.js";
import { count } from "./names.js";
import { faults, findReadings, goodRecords, loadRecord } from "./readings.js";
import { state } from "./state.js";
import { setNumbering } from "./tabs.js";
import { isRefusal, Refusal } from "./task.js";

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
  ["address", "an address"],
  ["scored", "moves and a score"],
  ["table", "a table"],
  ["cells", "a list of cells"],
  ["grid", "a drawn board"],
  ["json", "JSON"],
  ["label", "labelled positions"],
  ["match", "a match"],
  ["replay", "a Kaggle replay"],
]);

/**
 * `{readings, question, chosen, game}` for the last text. Each reading has a `sample`, its first position.
 * `game` is what was last opened from it.
 */
let offer = null;

async function open(text) {
  offer = null;
  const { game } = state;
  const readings = await exclusively(async () => {
    const found = await findReadings(game.name, text);
    for (const reading of found) {
      reading.sample = (await loadRecord(goodRecords(reading)[0])).game.root.end;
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
  const isAlike = game.traits.kind === current.traits.kind && !goodRecords(first)[0].details;
  const isResized = isAlike && (game.columns !== current.columns || game.rows !== current.rows);
  return isResized
    ? `That board is ${game.columns}×${game.rows}, and this one is ${current.columns}×${current.rows}. Change the size?`
    : null;
}

async function choose(reading) {
  const records = goodRecords(reading);
  const list = byId("recorded");
  list.replaceChildren();
  for (const record of records) list.add(new Option(titleOf(record)));
  offer.chosen = reading;
  if (reading.notation) setNumbering(reading.notation);
  await openRecord(records[0]);
}

function openRecord(record) {
  return replaceGame(async () => {
    const loaded = await loadRecord(record);
    Object.assign(offer, { game: loaded.game, index: goodRecords(offer.chosen).indexOf(record) });
    return loaded;
  });
}

function titleOf({ line, position, details }) {
  if (!details || details.address) return `Line ${line}: ${position}`.slice(0, 200);
  const { number = line, p1, p2, result, reason, forfeit } = details;
  return `${number}. ${p1} – ${p2}: ${RESULTS.get(result) ?? "?"} (${forfeit ? "forfeit, " : ""}${reason})`;
}

function wordsFor(reading) {
  const [{ format }] = goodRecords(reading);
  const { labels } = reading;
  return `${FORMATS.get(format) ?? format}${labels.length ? ` (${labels.join("; ")})` : ""}`;
}

/** After Back, or any other change of game, the text can still be chosen from, but is no longer on the board. */
export function draw() {
  if (state.tab !== "open") return;
  const list = byId("recorded");
  list.hidden = !offer?.chosen || list.length < 2;
  if (offer?.game && offer.game !== state.game && list.hidden) offer = null;
  if (!offer) return show("readings");
  const { readings, question, chosen, game, index } = offer;
  const isOnBoard = game === state.game;
  if (!isOnBoard) list.selectedIndex = -1;
  else if (document.activeElement !== list) list.selectedIndex = index;
  const option = (reading) => {
    const { sample } = reading;
    const label = [drawSmall(sample, reading.notation), html("span", {}, `Open as ${wordsFor(reading)}`)];
    const pick = ({ detail }) => detail < 2 && attempt(() => choose(reading));
    return button(label, pick, { "aria-pressed": String(isOnBoard && reading === chosen) });
  };
  const bad = chosen ? faults(chosen) : [];
  const opened = isOnBoard ? `${game.traits.title}, ${count(game.root.end.ply, "move")}` : "choose from the list";
  const leftOut = ({ line, error }) => (line ? `Line ${line} is left out: ${error}` : `The rest is left out: ${error}`);
  show(
    "readings",
    html("p", { role: "status" }, game ? `Read as ${wordsFor(chosen)}: ${opened}.` : question),
    bad.length > 0 && html("p", { class: "message" }, leftOut(bad[0]), bad.length > 1 && ` (and ${bad.length - 1} more)`),
    (readings.length > 1 || !chosen) && html("div", { class: "options" }, readings.map(option)),
  );
}

async function openOrExplain(getText) {
  try {
    await open(await getText());
  } catch (error) {
    throw isRefusal(error) ? new Refusal(`That can't be opened: ${error.message.replace(/\.$/, "")}.`) : error;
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
