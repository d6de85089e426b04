// The tabs beside the board, and the settings that only change how the page looks.

import { byId } from "./dom.js";
import { draw as drawPage, on, refresh } from "./loop.js";
import { NUMBERINGS } from "./names.js";
import { state } from "./state.js";
import { recall, remember } from "./storage.js";

const tabs = [...byId("tabs").children];
const nameOf = (tab) => tab.getAttribute("aria-controls").replace("-panel", "");
const page = document.documentElement;

export function openTab(name) {
  Object.assign(state, { tab: name, preview: null });
  drawPage();
  // On a phone the panels are under the board, of which the editor needs as much as can be shown.
  const block = name === "editor" ? "end" : "nearest";
  if (matchMedia("(max-width: 50rem)").matches) byId(`${name}-panel`).scrollIntoView({ block });
  refresh();
}

export function draw() {
  for (const tab of tabs) {
    const isOpen = nameOf(tab) === state.tab;
    tab.ariaSelected = isOpen;
    tab.tabIndex = isOpen ? 0 : -1;
    byId(`${nameOf(tab)}-panel`).hidden = !isOpen;
  }
  byId("numbering").parentElement.hidden = !state.game.hasDrops;
  byId("numbering").value = state.numbering;
  const board = byId("board");
  const isFitted = recall("fit") === "true";
  board.classList.toggle("fitted", isFitted);
  byId("fit").ariaPressed = isFitted;
  byId("fit").hidden = !isFitted && board.scrollWidth <= board.clientWidth;
}

tabs.forEach((tab, index) => {
  on(tab.id, "click", () => openTab(nameOf(tab)));
  on(tab.id, "keydown", (event) => {
    const target = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
    if (target === undefined) return;
    event.preventDefault();
    const next = tabs.at(target % tabs.length);
    openTab(nameOf(next));
    next.focus();
  });
});

for (const [name, words] of Object.entries(NUMBERINGS)) byId("numbering").add(new Option(`Columns ${words}`, name));
state.numbering = Object.keys(NUMBERINGS).find((name) => name === recall("numbering")) ?? state.numbering;
on("numbering", "change", ({ target }) => setNumbering(target.value));

export function setNumbering(name) {
  remember("numbering", name);
  state.numbering = name;
  refresh();
}

on("fit", "click", () => {
  remember("fit", String(recall("fit") !== "true"));
  drawPage();
});
addEventListener("resize", drawPage);

if (recall("theme")) page.dataset.theme = recall("theme");
on("theme", "click", () => {
  const isDark = page.dataset.theme
    ? page.dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  page.dataset.theme = isDark ? "light" : "dark";
  remember("theme", page.dataset.theme);
});
