// @ts-check
// Thinking that can be called off, and the two ways in which the page's work can come to nothing.

import { EngineDied, EngineError, InputError } from "./client.js";

/** Something that was asked for can't be done. The message is for the user. */
export class Refusal extends Error {}

/** The answer is no longer wanted. */
class Interruption extends Error {}

/**
 * Whether an answer will not come, and there is nothing more to say: a lost engine and a failed
 * download each have a notice of their own.
 * @param {unknown} error
 */
export const isInterruption = (error) =>
  error instanceof Interruption ||
  error instanceof EngineDied ||
  (error instanceof EngineError && error.code === "download");

/** @param {unknown} error */
export const isRefusal = (error) =>
  !isInterruption(error) && [Refusal, EngineError, InputError].some((kind) => error instanceof kind);

/** A run of thinking. Once it has ended, whatever it awaits throws, so it needs no checks of its own. */
export class Task {
  #controller = new AbortController();
  signal = this.#controller.signal;
  /** Work that a change need not interrupt replaces this, and refreshes the page when it is done. */
  isStillWanted = () => false;

  end() {
    this.#controller.abort(new Interruption());
  }

  /**
   * @template T
   * @param {T} promise
   */
  async wait(promise) {
    const result = await promise;
    this.signal.throwIfAborted();
    return result;
  }

  /** @param {number} milliseconds */
  sleep(milliseconds) {
    return this.wait(new Promise((resolve) => setTimeout(resolve, milliseconds)));
  }
}
