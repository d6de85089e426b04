// After each change: ask the engine about the position, draw the page, then think.

import { byId } from "./dom.js";
import { describe } from "./frames.js";
import { shownNode, state } from "./state.js";
import { isInterruption, isRefusal, Task } from "./task.js";

const NEWS_MS = 100;

/**
 * The parts of the page, which main.js lists. Each may have:
 * - `save()`, called at once after a change;
 * - `decorate(scene)`, which adds to what board.js will draw;
 * - `draw(scene)`;
 * - `work(task)`, its use of the engine. Parts take turns, and the next change interrupts them,
 *   unless `task.isStillWanted` says otherwise.
 */
export const parts = [];
let loading = Promise.resolve();
let newsTimer = null;
let current = new Task();

export function refresh() {
  if (!current.isStillWanted()) return begin();
  for (const part of parts) part.save?.();
  draw();
}

function begin() {
  current.end();
  const task = (current = new Task());
  attempt(async () => {
    await task.wait(loading);
    if (!state.game) return;
    for (const part of parts) part.save?.();
    await task.wait(Promise.all(nodesNeeded().map(describe)));
    draw();
    for (const part of parts) await task.wait(part.work?.(task));
  });
}

/** Runs `load` with the engine to itself, and refreshes afterwards. */
export function exclusively(load) {
  const loaded = loading.then(load);
  loading = loaded.catch(() => {});
  begin();
  return loaded;
}

const nodesNeeded = () => [state.node, state.node.parent, shownNode(), shownNode().parent].filter(Boolean);

export function draw() {
  if (!state.game || !nodesNeeded().every(({ frame }) => frame)) return;
  document.querySelector("main").classList.remove("starting");
  const scene = {};
  for (const part of parts) part.decorate?.(scene);
  for (const part of parts) part.draw?.(scene);
}

/** For news that comes faster than it can be read. */
export function drawSoon() {
  newsTimer ??= setTimeout(() => {
    newsTimer = null;
    draw();
  }, NEWS_MS);
}

export function showAlert(text) {
  byId("alert").hidden = !text;
  byId("alert-text").textContent = text;
  byId("restart").hidden = state.engine.isAlive;
  byId("dismiss").hidden = !state.engine.isAlive;
}

/** Runs an action, and says why if it can't be done. */
export async function attempt(action, say = showAlert) {
  try {
    await action();
  } catch (error) {
    if (isRefusal(error)) say(error.message);
    else if (!isInterruption(error)) throw error;
  }
}

/** Gives a control its action. A refusal goes into the element `messageId`, beside the control. */
export function on(id, type, action, messageId) {
  byId(id).addEventListener(type, (event) => {
    if (type === "submit") event.preventDefault();
    if (!messageId) return attempt(() => action(event));
    const message = byId(messageId);
    message.textContent = "";
    attempt(
      () => action(event),
      (text) => {
        message.textContent = text;
        message.scrollIntoView({ block: "nearest" });
      },
    );
  });
}
