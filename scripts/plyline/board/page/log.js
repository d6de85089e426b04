// The Protocol panel. Commands, answers and errors all stay; only `info` lines make way for newer ones.

import { byId, html } from "./dom.js";

const MOST_INFO_LINES = 2000;
/** The browser lays out only the blocks that are in view. */
const BLOCK_LINES = 200;
/** Only the text of a large file, on its way to `read`, is longer. */
const LONGEST_LINE = 10_000;

const log = byId("log");
const infoLines = [];
let block = null;
let isFollowing = true;
let isScrollDue = false;

export function logLine(line, wasSent) {
  const isInfo = !wasSent && /^info (?!string)/.test(line);
  const text = line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}…` : line;
  const entry = html("div", { class: wasSent ? "sent" : isInfo && "info" }, `${wasSent ? ">" : "<"} ${text}`);
  if (!block || block.childElementCount >= BLOCK_LINES) block = log.appendChild(html("div"));
  block.append(entry);
  if (isInfo && infoLines.push(entry) > MOST_INFO_LINES) infoLines.shift().remove();
  follow();
}

function follow() {
  if (isScrollDue || !isFollowing || !byId("protocol").open) return;
  isScrollDue = true;
  requestAnimationFrame(() => {
    isScrollDue = false;
    if (isFollowing) log.scrollTop = log.scrollHeight;
  });
}

let lastTop = 0;
log.addEventListener("scroll", () => {
  if (log.scrollTop + log.clientHeight >= log.scrollHeight - 20) isFollowing = true;
  else if (log.scrollTop < lastTop) isFollowing = false;
  lastTop = log.scrollTop;
});
byId("protocol").addEventListener("toggle", follow);
byId("show-info").addEventListener("change", ({ target }) => log.classList.toggle("quiet", !target.checked));
