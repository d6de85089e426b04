// @ts-check
// Runs the engine's WebAssembly in a thread, in a browser or in Node. src/platform/host describes the imports.
//
// Work never returns to the event loop by itself, and memory that a page could write a `stop` into
// needs special headers. So work calls `listen` now and then. Node then reads its messages directly, and
// a browser suspends the work for one turn of the loop. One that can't looks at the page's token instead.

/**
 * @typedef {{lines?: string[], needsBooks?: boolean, file?: string, bytes?: ArrayBuffer, token?: string}} Order
 * @typedef {{text?: string, lacks?: string, end?: string}} Report
 */

/** A look at the token is a request to another process. */
const TOKEN_EVERY_MS = 40;
const NODE_NAP_MS = 5;

const threads = globalThis.process?.getBuiltinModule?.("node:worker_threads");
const { Suspending, promising } = /** @type {any} */ (WebAssembly);
const canSuspend = !threads && Suspending;
const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

/** Lines for which the engine has had no room yet. @type {string[]} */
const lines = [];
/** Files that it has yet to ask for. @type {Map<string, ArrayBuffer>} */
const files = new Map();
/** @type {{memory: WebAssembly.Memory, hear: (length: number) => number, work: (needsBooks: boolean) => unknown}} */
let engine;
/** What `copy_input` writes. */
let input = new Uint8Array();
let [token, nextLook, needsBooks, isWorking] = ["", 0, true, false];
let wake = () => {};

/** @param {Report} report */
const post = (report) => (threads?.parentPort ?? globalThis).postMessage(report);
/** @param {Error} error */
const fail = (error) => post({ end: `The engine has stopped (${error.message}).` });
/** @type {(address: number, length: number) => string} */
const textAt = (address, length) => decoder.decode(new Uint8Array(engine.memory.buffer, address >>> 0, length));

/** @param {string} line */
function hear(line) {
  input = encoder.encode(line);
  return engine.hear(input.length);
}

/** Tells whether the engine took any line. */
function handIn() {
  let heard = 0;
  while (heard < lines.length && hear(lines[heard])) heard++;
  return lines.splice(0, heard).length > 0;
}

async function run() {
  wake();
  if (!engine || isWorking) return;
  isWorking = true;
  while (handIn()) if (!(await engine.work(needsBooks))) return post({ end: "The engine has stopped." });
  isWorking = false;
}

/** @param {Order} order */
function take(order) {
  token = order.token ?? token;
  needsBooks = order.needsBooks ?? needsBooks;
  for (const line of order.lines ?? []) lines.push(line);
  if (order.file === "engine.wasm") start(/** @type {ArrayBuffer} */ (order.bytes)).catch(fail);
  else if (order.file && order.bytes) files.set(order.file, order.bytes);
  run().catch(fail);
}

/** @param {number} milliseconds */
function readMessages(milliseconds) {
  if (milliseconds) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Math.min(milliseconds, NODE_NAP_MS));
  const next = () => threads.parentPort && threads.receiveMessageOnPort(threads.parentPort);
  for (let received = next(); received; received = next()) take(received.message);
  handIn();
}

function suspending() {
  // Unlike a timer of 0 ms, a message is never put off.
  const turns = new MessageChannel();
  turns.port1.onmessage = () => wake();
  return new Suspending(async (/** @type {number} */ milliseconds) => {
    const timer = milliseconds ? setTimeout(() => wake(), milliseconds) : void turns.port2.postMessage(null);
    await new Promise((resolve) => {
      wake = () => resolve(null);
    });
    clearTimeout(timer);
    handIn();
  });
}

function lookAtToken() {
  if (performance.now() < nextLook) return;
  try {
    const request = new XMLHttpRequest();
    request.open("GET", token, false);
    request.send();
  } catch {
    hear("stop");
  }
  nextLook = performance.now() + TOKEN_EVERY_MS;
}

/** @param {ArrayBuffer} code */
async function start(code) {
  const plyline = {
    now: () => performance.now(),
    random: Math.random,
    listen: threads ? readMessages : canSuspend ? suspending() : lookAtToken,
    /** @type {(address: number, length: number) => void} */
    print: (address, length) => post({ text: textAt(address, length - 1) }),
    /** @param {number} address */
    copy_input: (address) => new Uint8Array(engine.memory.buffer).set(input, address >>> 0),
    /** @type {(address: number, length: number) => number} */
    file(address, length) {
      const name = textAt(address, length);
      const bytes = files.get(name);
      if (!bytes) {
        post({ lacks: name });
        return -1;
      }
      files.delete(name);
      input = new Uint8Array(bytes);
      return input.length;
    },
  };
  const exports = /** @type {any} */ ((await WebAssembly.instantiate(code, { plyline })).instance.exports);
  engine = { ...exports, work: canSuspend ? promising(exports.work) : exports.work };
  await run();
}

if (threads) threads.parentPort?.on("message", take);
else globalThis.onmessage = ({ data }) => take(data);
