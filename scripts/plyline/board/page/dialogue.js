// @ts-check
// One request at a time over a connection. A request is some commands, and ends with a known line.

/** @import { Connection, Download } from "./transport.js" */

import { EngineDied, EngineError } from "./errors.js";
import { connect } from "./transport.js";

/** With no more, the lines of an endless search take no more memory. */
const MOST_LINES = 2000;

/**
 * @typedef {object} Listeners
 * @property {(line: string, wasSent: boolean) => void} [onLine] Sees all traffic.
 * @property {(reason: string) => void} [onEnd] Is told if the engine is lost.
 * @property {(downloads: Download[]) => void} [onDownloads] Is told of each change in the files that work wants.
 * @property {boolean} [waitForBooks] If false, work waits only for a small book, and never for one that failed.
 */

/**
 * @typedef {object} Manner
 * @property {(line: string) => void} [onInfo]
 * @property {AbortSignal} [stop] Cuts the work short. It still ends with its closing line.
 * @property {boolean} [withoutBooks] Those that have yet to be fetched.
 */

/** The engine refused work for want of files. The same request will do once they have been fetched. */
export class Lack extends EngineError {
  /** @param {string[]} files */
  constructor(files) {
    super("download", `the work was stopped before ${files.join(" and ")} had arrived`);
    this.files = files;
  }
}

export class Dialogue {
  /** @type {EngineDied | null} */
  death = null;
  /** @type {Connection} */
  connection;
  #listeners;
  /** @type {{hear: (line: string) => void, lacks: string[], reject: (error: Error) => void} | null} */
  #request = null;

  /** @param {Listeners} listeners */
  constructor(listeners) {
    this.#listeners = listeners;
    this.waitsForBooks = listeners.waitForBooks ?? true;
    this.connection = connect({
      onLine: (line) => {
        listeners.onLine?.(line, false);
        this.#request?.hear(line);
      },
      onEnd: (reason) => {
        if (this.death) return;
        this.close(reason);
        listeners.onEnd?.(reason);
      },
      onLack: (file) => void this.#request?.lacks.push(file),
      onDownloads: (downloads) => listeners.onDownloads?.(downloads),
    });
  }

  /** @param {string} reason */
  close(reason) {
    this.death ??= new EngineDied(reason);
    this.#request?.reject(this.death);
    return this.connection.close();
  }

  /**
   * Resolves to the lines up to one that starts with `closing`. The request before it must have ended.
   * @param {string[]} commands
   * @param {string} closing
   * @param {Manner} manner
   * @returns {Promise<string[]>}
   */
  async request(commands, closing, { onInfo, stop, withoutBooks } = {}) {
    if (this.death) throw this.death;
    const needsBooks = !withoutBooks;
    const halt = () => this.#send(["stop"], needsBooks);
    /** @type {string[][]} */
    const [lines, lacks] = [[], []];
    /** @type {unknown} */
    let fault;
    /** @param {string} line */
    const take = (line) => {
      const [, code, text] = line.match(/^info string error (\w+): (.*)/) ?? [];
      if (code) throw code === "file" && lacks.length ? new Lack(lacks) : new EngineError(code, text);
      if (lines.push(line) > MOST_LINES && line.startsWith("info ")) lines.splice(0, MOST_LINES / 2);
      if (line.startsWith("info ") && !fault) onInfo?.(line);
    };
    try {
      await new Promise((resolve, reject) => {
        /** @param {string} line */
        const hear = (line) => {
          try {
            take(line);
          } catch (error) {
            if (stop && !fault) halt();
            fault ??= error;
          }
          if (line.startsWith(closing)) resolve(null);
        };
        this.#request = { hear, lacks, reject };
        stop?.addEventListener("abort", halt);
        this.#send(stop?.aborted ? [...commands, "stop"] : commands, needsBooks);
      });
    } finally {
      stop?.removeEventListener("abort", halt);
      this.#request = null;
      this.connection.rest?.();
    }
    if (fault) throw fault;
    return lines;
  }

  /** @type {(commands: string[], needsBooks: boolean) => void} */
  #send(commands, needsBooks) {
    // Text from outside can't start a second command, or hide the rest of this one.
    const lines = commands.map((command) => command.replace(/[^ -~]|#/g, "?"));
    for (const line of lines) this.#listeners.onLine?.(line, true);
    this.connection.send(lines, needsBooks);
  }
}

/**
 * As `promise`, but it rejects as soon as `signal` is aborted.
 * @template T
 * @param {Promise<T>} promise
 * @param {AbortSignal} [signal]
 * @returns {Promise<T>}
 */
export function abortable(promise, signal) {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal?.reason);
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
    promise.then(resolve, reject).finally(() => signal?.removeEventListener("abort", abort));
  });
}
