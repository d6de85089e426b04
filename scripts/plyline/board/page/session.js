// @ts-check
// Takes calls in turn, and brings the engine to the game, options and position that each one is about.

/** @import { Options, Position, Reading, Setup } from "./answers.js" */
/** @import { Listeners, Manner } from "./dialogue.js" */

import { Dialogue } from "./dialogue.js";
import { EngineError, InputError } from "./errors.js";

/** At twelve characters for each, a part stays inside the served board's limit on a message. */
const PARTS = /.{1,20000}/gsu;

/** @type {Setup} */
export const START = Object.freeze({ start: "startpos", moves: Object.freeze([]) });

/**
 * @typedef {object} Place
 * @property {string} [game]
 * @property {Record<string, string>} options By their names in lower case.
 * @property {Setup} [setup]
 */

export class Session {
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();
  /** What the engine has been told. Null stands for a value that it may have refused. */
  #game = /** @type {string | null} */ (null);
  #options = /** @type {Map<string, string | null>} */ (new Map());
  /** @type {Map<string, {name: string, value: string}> | undefined} */
  #defaults;

  /** @param {Listeners} listeners */
  constructor(listeners) {
    this.dialogue = new Dialogue(listeners);
  }

  /**
   * Runs `call` when those before it have ended. The other methods are for use inside one.
   * @template T
   * @param {() => Promise<T>} call
   */
  turn(call) {
    const answer = this.#last.then(call);
    this.#last = answer.catch(() => {});
    return answer;
  }

  /** The next request starts its game afresh. */
  forgetGame() {
    this.#game = null;
  }

  /** @type {(place: Place, commands: string[], closing: string, manner?: Manner) => Promise<string[]>} */
  async ask({ game, options, setup }, commands, closing, manner) {
    const named = new Set([...this.#options.keys(), ...Object.keys(options)]);
    const offered = named.size ? await this.#offered() : new Map();
    const changes = [...named].flatMap((key) => {
      if (!offered.has(key)) throw new InputError(`the engine has no option '${key}'`);
      const { name, value: usual } = offered.get(key);
      const [value, told] = [options[key] ?? usual, this.#options.has(key) ? this.#options.get(key) : usual];
      return value === told ? [] : [{ key, name, value }];
    });
    const lines = changes.map(({ name, value }) => `setoption name ${name} value ${value}`);
    for (const { key } of changes) this.#options.set(key, null);
    if (game !== undefined && game !== this.#game) {
      lines.push(`newgame ${game}`);
      this.#game = null;
    }
    if (setup) lines.push(spell(setup));
    const replies = await this.dialogue.request([...lines, ...commands], closing, manner);
    for (const { key, value } of changes) this.#options.set(key, value);
    this.#game = game ?? this.#game;
    return replies;
  }

  /** @type {(place: Place, question: string) => Promise<string>} */
  async query(place, question) {
    const lines = await this.ask(place, [`query ${question}`], "response");
    return lines[lines.length - 1].slice("response ".length);
  }

  /** @type {(place: Place, text: string, words: Partial<Options>) => Promise<Reading[]>} */
  async read(place, text, words) {
    const given = Object.entries(words).filter(([, value]) => value || value === 0);
    const head = given.map(([word, value]) => {
      if (/\s/.test(`${word}${value}`)) throw new InputError(`${word} takes one word, not '${value}'`);
      return value === true ? ` ${word}` : ` ${word} ${value}`;
    });
    const parts = (text.toWellFormed().match(PARTS) ?? [""]).map(quote);
    const last = `read${head.join("")} text ${parts.pop()}`;
    const commands = [...parts.map((part) => `read part ${part}`), last];
    const lines = await this.ask({ ...place, setup: undefined }, commands, "readok");
    return lines.filter((line) => line.startsWith("record ")).map((line) => JSON.parse(line.slice("record ".length)));
  }

  /**
   * Has the engine check a position, and spell it with one word for each move.
   * @type {(place: Place, position: Position, words?: Partial<Options>) => Promise<Setup>}
   */
  async setUp(place, position, words = {}) {
    if (typeof position === "string") {
      if (!position.trim()) return START;
      const [{ start, moves }] = await this.read(place, position, { one: true, ...words });
      return Object.freeze({ start, moves: Object.freeze(moves.split(" ").filter(Boolean)) });
    }
    if (isSetup(position)) return this.playOn(place, { ...START, start: position.start }, position.moves, words);
    if (!Array.isArray(position)) throw new InputError("give a position as text, as moves in a list, or as rows");
    if (!position.some(Array.isArray)) return this.playOn(place, START, position, words);
    return this.setUp(place, position.map((row) => [...row].join(" ")).join("\n"), { format: "grid", ...words });
  }

  /** @type {(place: Place, setup: Setup, moves: readonly unknown[], words?: Partial<Options>) => Promise<Setup>} */
  async playOn(place, { start, moves: before }, moves, words = {}) {
    const text = spell({ start, moves: [...before, ...moves.map(String)] }).replace(/[^ -~]|#/g, "?");
    const notation = place.options.notation ?? "zero";
    const setup = await this.setUp(place, text, { format: "moves", notation, ...words });
    // The engine would take 12 for two columns on a narrow board.
    if (moves.every((move) => typeof move === "number") && setup.moves.length !== before.length + moves.length)
      throw new EngineError("range", `not each of ${moves.join(", ")} is one move`);
    return setup;
  }

  async #offered() {
    if (!this.#defaults) {
      const text = (await this.dialogue.request(["ugi"], "ugiok")).join("\n");
      const found = text.matchAll(/^option name (\w+) type \w+ default (\S+)/gm);
      this.#defaults = new Map([...found].map(([, name, value]) => [name.toLowerCase(), { name, value }]));
    }
    return this.#defaults;
  }
}

/**
 * @param {any} position
 * @returns {position is Setup}
 */
export const isSetup = (position) => typeof position?.start === "string" && Array.isArray(position.moves);

/** @param {Setup} setup */
const spell = ({ start, moves }) =>
  `position ${start === "startpos" ? start : `fen ${start}`}${moves.length ? ` moves ${moves.join(" ")}` : ""}`;

/**
 * As one JSON string in plain ASCII.
 * @param {string} text
 */
const quote = (text) =>
  JSON.stringify(text).replace(/[^ -~]|#/g, (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`);
