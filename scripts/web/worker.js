// Runs the engine's WebAssembly in a Web Worker. A string that it is sent holds commands, and a
// string that it sends holds replies. src/platform/host/wasm.rs describes the imports.
//
// Work never returns to the event loop by itself, and memory that the page could write a `stop` into
// needs special headers. So work calls `listen` now and then, which suspends it for one turn of the
// loop. A browser that can't suspend WebAssembly looks at the page's token instead.

import { ENGINE } from "./downloads.js";
import { download, Parts } from "./parts.js";

const CAN_SUSPEND = "Suspending" in WebAssembly;
/** A look at the token is a request to another process. */
const TOKEN_EVERY_MS = 40;

const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];
/** Lines for which the engine has had no room yet, from `heard` on. */
let [lines, heard] = [[], 0];
let engine, parts, work, input, token;
let firstGame = null;
let isWorking = false;
let nextLook = 0;
let wake = () => {};

const textAt = (address, length) => decoder.decode(new Uint8Array(engine.memory.buffer, address >>> 0, length));
const fail = (words) => (error) => postMessage({ end: `${words} (${error.message}).` });

function hear(line) {
  input = encoder.encode(line);
  return engine.hear(input.length);
}

/** Tells whether the engine took any line. */
function handIn() {
  const before = heard;
  while (heard < lines.length && hear(lines[heard])) heard++;
  const tookAny = heard > before;
  if (heard === lines.length) [lines, heard] = [[], 0];
  return tookAny;
}

async function run() {
  wake();
  parts?.fetchAhead(firstGame);
  if (!engine || isWorking) return;
  isWorking = true;
  handIn();
  do {
    if (!(await work())) return postMessage({ end: "The engine has stopped." });
  } while (handIn());
  isWorking = false;
}

const proceed = () => run().catch(fail("The engine has stopped"));

// Unlike a timer of 0 ms, a message is never put off.
const turns = new MessageChannel();
turns.port1.onmessage = () => wake();

async function suspend(milliseconds) {
  let timer;
  await new Promise((resolve) => {
    wake = resolve;
    if (milliseconds) timer = setTimeout(resolve, milliseconds);
    else turns.port2.postMessage(null);
  });
  clearTimeout(timer);
  handIn();
}

function lookAtToken() {
  if (!token || performance.now() < nextLook) return;
  try {
    const request = new XMLHttpRequest();
    request.open("GET", token, false);
    request.send();
  } catch {
    hear("stop");
  }
  nextLook = performance.now() + TOKEN_EVERY_MS;
}

const plyline = {
  now: performance.now.bind(performance),
  random: Math.random,
  print: (address, length) => postMessage(textAt(address, length - 1)),
  has_arrived: (address, length) => parts.has(textAt(address, length)),
  listen: CAN_SUSPEND ? new WebAssembly.Suspending(suspend) : lookAtToken,
  copy_input: (address) => new Uint8Array(engine.memory.buffer).set(input, address >>> 0),
};

async function start() {
  const code = await download(ENGINE, (share) => postMessage({ loading: [{ part: "engine", share }] }));
  engine = (await WebAssembly.instantiate(code, { plyline })).instance.exports;
  work = CAN_SUSPEND ? WebAssembly.promising(engine.work) : engine.work;
  parts = new Parts(engine.memory, (hasArrived) => {
    postMessage({ loading: parts.news });
    if (hasArrived) proceed();
  });
  proceed();
}

onmessage = ({ data }) => {
  if (typeof data !== "string") return void (token = data.token);
  firstGame ??= data.match(/^newgame (\w+)/)?.[1];
  for (const line of data.split(/[\r\n]/)) lines.push(line);
  proceed();
};
start().catch(fail("The engine could not be loaded"));
