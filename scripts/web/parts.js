// Fetches the engine's code, and then the built-in data that build.py has cut out of it.

import { PARTS } from "./downloads.js";

const RETRY_MS = 5000;

/** Resolves to a download, unpacked. `onShare` hears how much of it has come, from 0 to 1. */
export async function download({ file, bytes }, onShare) {
  const response = await fetch(file);
  if (!response.ok) throw new Error(`${file} gave status ${response.status}`);
  let received = 0;
  const counter = new TransformStream({
    transform(chunk, stream) {
      onShare((received += chunk.length) / bytes);
      stream.enqueue(chunk);
    },
  });
  // The format's checksum refuses a file that is damaged or cut short.
  const unpacked = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(unpacked).arrayBuffer());
}

export class Parts {
  #memory;
  #onChange;
  #arrived = new Set();
  /** The share that has come of each part under way, or null after a failure. */
  #underWay = new Map();

  /** `onChange(hasArrived)` is called whenever `news` may have changed. */
  constructor(memory, onChange) {
    this.#memory = memory;
    this.#onChange = onChange;
  }

  /** Whether the part is in memory. If not, it is sent for. */
  has(name) {
    if (this.#arrived.has(name)) return true;
    if (!this.#underWay.has(name)) this.#fetch(name);
    return false;
  }

  /** Sends for the next part once the line is free, so that the first game's networks come first. */
  fetchAhead(first) {
    const isFree = [...this.#underWay.values()].every((share) => share === null);
    const isDue = (name) => name in PARTS && !this.#arrived.has(name) && !this.#underWay.has(name);
    const name = [first, ...Object.keys(PARTS)].find(isDue);
    if (isFree && name) this.#fetch(name);
  }

  get news() {
    return [...this.#underWay].map(([part, share]) => ({ part, share }));
  }

  async #fetch(name) {
    const note = (share) => {
      this.#underWay.set(name, share);
      this.#onChange(false);
    };
    note(0);
    let bytes;
    while (!(bytes = await download(PARTS[name], note).catch(() => note(null))))
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    for (const { address, length } of PARTS[name].pieces) {
      new Uint8Array(this.#memory.buffer).set(bytes.subarray(0, length), address);
      bytes = bytes.subarray(length);
    }
    this.#arrived.add(name);
    this.#underWay.delete(name);
    this.#onChange(true);
  }
}
