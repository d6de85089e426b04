// @ts-check
// Fetches the engine's code, weights and books, each by its name, and keeps track of how that goes.

/** @import { Download } from "../plyline/board/page/transport.js" */

import { EngineError } from "./errors.js";
import { FILES, offline } from "./files.js";

/** After so long without a byte a download has stalled, and after the longer time it has failed. */
const STALLED_MS = 5000;
const FAILED_MS = 60_000;
/** Above the book of any proof, without which a move could give up the outcome. */
const SMALL_BYTES = 2_000_000;

/** The browser's cache may hold a refusal or a damaged copy of these. */
const unfinished = new Set();

/**
 * @typedef {object} Entry
 * @property {Download} news
 * @property {boolean} isWanted Whether work has asked for it. If not, nobody is told of it.
 * @property {AbortController} [attempt]
 * @property {{resolve: () => void, reject: (error: Error) => void}[]} waiting
 */

export class Downloads {
  /** @type {Map<string, Entry>} */
  #entries = new Map();

  #onFile;
  #onNews;

  /**
   * @param {(file: string, bytes: ArrayBuffer) => void} onFile
   * @param {(downloads: Download[]) => void} onNews
   */
  constructor(onFile, onNews) {
    this.#onFile = onFile;
    this.#onNews = onNews;
  }

  /**
   * Sends for a file, unless it was wanted before.
   * @param {string} file
   */
  #want(file) {
    const entry = this.#entries.get(file) ?? this.#begin(file);
    if (!entry.isWanted && entry.news.state !== "arrived") {
      entry.isWanted = true;
      this.#tell();
    }
    return entry;
  }

  /**
   * Resolves when a file has been handed on. One that has failed is tried again.
   * @type {(file: string) => Promise<void>}
   */
  async fetch(file) {
    const entry = this.#want(file);
    if (entry.news.state === "arrived") return;
    if (entry.news.state === "failed") this.#attempt(entry);
    return new Promise((resolve, reject) => entry.waiting.push({ resolve, reject }));
  }

  /**
   * Sends for a file, and waits only if it is small and on its way.
   * @type {(file: string) => Promise<void>}
   */
  async fetchIfQuick(file) {
    const { state, bytes } = this.#want(file).news;
    if (state === "loading" && bytes <= SMALL_BYTES) await this.fetch(file);
  }

  /** If any is in trouble, small files that are loading start again too: they may be on the same dead line. */
  retry() {
    const entries = [...this.#entries.values()];
    if (!entries.some(({ news }) => /stalled|failed/.test(news.state))) return;
    for (const entry of entries) {
      const { state, bytes } = entry.news;
      if (state === "loading" ? bytes <= SMALL_BYTES : state !== "arrived") this.#attempt(entry);
    }
  }

  close() {
    for (const { attempt, waiting } of this.#entries.values()) {
      attempt?.abort();
      for (const { reject } of waiting) reject(new EngineError("download", "the engine is closed"));
    }
    this.#entries.clear();
  }

  /** @param {string} file */
  #begin(file) {
    /** @type {Entry} */
    const entry = {
      news: { file, state: "loading", received: 0, bytes: FILES[file].bytes },
      isWanted: false,
      waiting: [],
    };
    this.#entries.set(file, entry);
    this.#attempt(entry);
    return entry;
  }

  /** @param {Entry} entry */
  async #attempt(entry) {
    const [{ news }, attempt, silence] = [entry, new AbortController(), new AbortController()];
    entry.attempt?.abort();
    entry.attempt = attempt;
    attempt.signal.onabort = () => silence.abort();
    /** @type {ReturnType<typeof setTimeout> | undefined} */
    let timer;
    /** @type {(state: Download["state"], received?: number) => void} */
    const note = (state, received = news.received) => {
      clearTimeout(timer);
      if (attempt.signal.aborted) return;
      Object.assign(news, { state, received });
      if (state === "loading") timer = setTimeout(() => note("stalled"), STALLED_MS);
      if (state === "stalled") timer = setTimeout(() => silence.abort(new Error("it stalled")), FAILED_MS - STALLED_MS);
      if (entry.isWanted) this.#tell();
    };
    note("loading", 0);
    try {
      const bytes = await download(FILES[news.file].url, silence.signal, (received) => note("loading", received));
      attempt.signal.throwIfAborted();
      this.#onFile(news.file, bytes);
      note("arrived");
      entry.isWanted = false;
      for (const { resolve } of entry.waiting.splice(0)) resolve();
    } catch (cause) {
      note("failed");
      if (attempt.signal.aborted) return;
      if (!entry.isWanted) this.#entries.delete(news.file);
      const error = new EngineError(
        "download",
        `${news.file} could not be fetched (${cause instanceof Error ? cause.message : cause})`,
      );
      for (const { reject } of entry.waiting.splice(0)) reject(error);
      return;
    }
    this.#fetchAhead();
  }

  /** One file at a time, and only while the line is free. */
  #fetchAhead() {
    if ([...this.#entries.values()].some(({ news }) => news.state === "loading")) return;
    const file = offline?.ahead().find((name) => !this.#entries.has(name));
    if (file) this.#begin(file);
  }

  #tell() {
    this.#onNews([...this.#entries.values()].filter(({ isWanted }) => isWanted).map(({ news }) => ({ ...news })));
  }
}

/**
 * Resolves to a file, unpacked. The format's checksum refuses one that is damaged or cut short.
 * @type {(url: URL, signal: AbortSignal, onProgress: (received: number) => void) => Promise<ArrayBuffer>}
 */
async function download(url, signal, onProgress) {
  const kept = await offline?.load(url);
  if (kept) return kept;
  const cache = unfinished.has(url) ? "reload" : "default";
  unfinished.add(url);
  const response =
    url.protocol === "file:"
      ? new Response(await process.getBuiltinModule("node:fs/promises").readFile(url))
      : await fetch(url, { signal, cache });
  if (!response.ok || !response.body) throw new Error(`status ${response.status}`);
  let received = 0;
  const counter = new TransformStream({
    transform(chunk, stream) {
      received += chunk.length;
      onProgress(received);
      stream.enqueue(chunk);
    },
  });
  const unpacked = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
  /** @type {Uint8Array<ArrayBuffer>[]} */
  const chunks = [];
  // Firefox would report a broken stream as uncaught if a Response were to read it.
  await unpacked.pipeTo(new WritableStream({ write: (chunk) => void chunks.push(chunk) }));
  const bytes = await new Blob(chunks).arrayBuffer();
  unfinished.delete(url);
  await offline?.keep(url, bytes);
  return bytes;
}
