// @ts-check
// Carries protocol lines to the engine as WebAssembly in a thread of its own, and fetches its files.
// It stands in for the page's transport.js, which describes `connect`.

/** @import { Connection, Handlers } from "../plyline/board/page/transport.js" */
/** @import { Order, Report } from "./worker.js" */

import { Downloads } from "./downloads.js";

/** @type {(handlers: Handlers) => Connection} */
export function connect({ onLine, onEnd, onLack, onDownloads }) {
  /** @param {Report} report */
  const hear = ({ text, lacks, end }) => {
    if (text !== undefined) for (const line of text.split("\n")) onLine(line);
    if (lacks) onLack(lacks);
    if (end) onEnd(end);
  };
  const thread = (typeof globalThis.process?.getBuiltinModule === "function" ? startInNode : startInBrowser)(hear);
  const downloads = new Downloads((file, bytes) => thread.post({ file, bytes }), onDownloads);
  downloads.fetch("engine.wasm").catch((error) => onEnd(`The engine could not be loaded: ${error.message}.`));
  return {
    send: (lines, needsBooks) => thread.post({ lines, needsBooks }),
    fetchIfQuick: (file) => downloads.fetchIfQuick(file),
    fetch: (file) => downloads.fetch(file),
    retry: () => downloads.retry(),
    rest: thread.rest,
    close() {
      downloads.close();
      return thread.end();
    },
  };
}

/** @typedef {(hear: (report: Report) => void) => {post: (order: Order) => void, end: () => unknown, rest?: () => void}} Start */

/** @type {Start} */
function startInNode(hear) {
  const threads = process.getBuiltinModule("node:worker_threads");
  // The program's own flags, such as `--input-type`, are not meant for this thread.
  const worker = new threads.Worker(new URL("./worker.js", import.meta.url), { execArgv: [] });
  worker.on("message", hear).on("error", (error) => hear({ end: `The engine has stopped (${error}).` }));
  let isEnding = false;
  return {
    post(order) {
      if (order.lines) worker.ref();
      worker.postMessage(order);
    },
    rest: () => isEnding || worker.unref(),
    end() {
      isEnding = true;
      worker.ref();
      return worker.terminate();
    },
  };
}

/** @type {Start} */
function startInBrowser(hear) {
  const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  worker.onmessage = ({ data }) => hear(data);
  worker.onerror = () => hear({ end: "The engine could not be started." });
  let token = "";
  /** A worker that is too busy to get a `stop` can still see that its token was revoked. */
  const renewToken = () => {
    URL.revokeObjectURL(token);
    token = URL.createObjectURL(new Blob());
    worker.postMessage({ token });
  };
  renewToken();
  return {
    post(order) {
      worker.postMessage(order);
      if (order.lines?.includes("stop")) renewToken();
    },
    end() {
      URL.revokeObjectURL(token);
      worker.terminate();
    },
  };
}
