// @ts-check
// The engine as promises, for the board and for the npm package. The calls mirror the Python client's.

/** @import { Description, Info, Kind, Limit, Move, Options, PlayResult, Position } from "./answers.js" */
/** @import { Reading, Solution, View } from "./answers.js" */
/** @import { Listeners } from "./dialogue.js" */
/** @import { Place } from "./session.js" */

import { parseCounts, parseInfo, parsePlay, parseSolution, spellLimit } from "./answers.js";
import { abortable, Lack } from "./dialogue.js";
import { EngineError, InputError } from "./errors.js";
import { isSetup, Session, START } from "./session.js";

export * from "./errors.js";

/** A position that is solved in so many nodes is not worth the download of a book. */
const NODES_WITHOUT_BOOK = 100_000;

/**
 * @typedef {object} Call What holds for one call alone.
 * @property {string} [game] In place of the engine's own. The position is then its start, unless one is given.
 * @property {Position} [position] In place of the engine's own.
 * @property {Options} [options]
 * @property {AbortSignal} [signal] Ends the call at once, which then rejects with the signal's reason.
 * @typedef {Call & {onInfo?: (info: Info) => void}} Work
 * @typedef {Work & {nodes?: number, movetime?: number, weak?: boolean, allMoves?: boolean}} Solving
 * @typedef {AsyncIterable<Info> & {stop: () => void, wait: () => Promise<PlayResult>}} Analysis
 */

/** One engine. Calls may overlap: they take effect in the order made, and each gets its own answer. */
export class Engine {
  #session;
  /** @type {Place & {setup: import("./answers.js").Setup}} */
  #place = { options: {}, setup: START };
  /** @type {Description | undefined} */
  #game;
  /** One for each piece of work that has not ended. */
  #stops = /** @type {Set<AbortController>} */ (new Set());
  /** That of an analysis with no limit, which the next call ends. @type {AbortController | undefined} */
  #endless;

  /**
   * Resolves to an engine that is ready.
   * @param {string} [game] As for `newgame`.
   * @param {Listeners & {options?: Options}} [settings]
   */
  static async start(game, { options = {}, ...listeners } = {}) {
    const engine = new Engine(listeners);
    try {
      for (const [name, value] of Object.entries(options)) await engine.setOption(name, value);
      await engine.newGame(game);
    } catch (error) {
      await engine.close();
      throw error;
    }
    return engine;
  }

  /**
   * An engine that takes calls at once, but has no `game` before `newGame`.
   * @param {Listeners} [listeners]
   */
  constructor(listeners = {}) {
    this.#session = new Session(listeners);
  }

  get isAlive() {
    return !this.#session.dialogue.death;
  }

  get game() {
    if (!this.#game) throw new InputError("no game has been started");
    return this.#game;
  }

  /** The moves played since the start position, or since the board that was set. */
  get moves() {
    return this.#place.setup.moves;
  }

  /** Ends the engine and its downloads. Calls that have not been answered reject. */
  async close() {
    await this.#session.dialogue.close("The engine is closed.");
  }

  /** Cuts short all work asked for so far. Each piece resolves to what it has found. */
  stop() {
    for (const stop of this.#stops) stop.abort();
  }

  /** Begins each stalled or failed download again. */
  retry() {
    this.#session.dialogue.connection.retry?.();
  }

  /**
   * Starts another game or the same again, and forgets what searches have learned.
   * @param {string} [game]
   */
  newGame(game) {
    return this.#call({ game }, async (place) => {
      this.#session.forgetGame();
      this.#game = JSON.parse(await this.#session.query({ ...place, setup: START }, "description"));
      this.#place = { ...place, game: place.game ?? this.game.name, setup: START };
    });
  }

  /** @type {(name: string, value: Options[string]) => Promise<void>} */
  setOption(name, value) {
    if (name.toLowerCase() === "game") return this.newGame(String(value));
    return this.#call({}, async (place) => {
      const changed = { ...place, options: { ...place.options, ...byKey({ [name]: value }) } };
      await this.#session.ask({ ...changed, setup: undefined }, ["isready"], "readyok");
      const notation = place.options.notation ?? "zero";
      this.#place = { ...changed, setup: await this.#session.setUp(changed, this.#place.setup, { notation }) };
    });
  }

  /**
   * @param {Position} [position]
   * @param {{side?: Move}} [how] The side to move, for a board that doesn't say.
   */
  setPosition(position = START, { side } = {}) {
    return this.#call({}, async (place) => {
      this.#place = { ...place, setup: await this.#session.setUp(place, position, { side }) };
    });
  }

  /**
   * Plays on from the current position. If one move is refused, none is played.
   * @param {Move[]} moves
   */
  move(...moves) {
    return this.#call({}, async (place) => {
      this.#place = { ...place, setup: await this.#session.playOn(place, this.#place.setup, moves) };
    });
  }

  undo() {
    return this.#call({}, async (place) => {
      const { start, moves } = this.#place.setup;
      if (!moves.length) throw new EngineError("state", "there is no move to take back");
      this.#place = { ...place, setup: { start, moves: Object.freeze(moves.slice(0, -1)) } };
    });
  }

  /**
   * Searches for a move, and leaves the position as it is.
   * @param {Limit} [limit]
   * @param {Work} [work]
   */
  async play(limit = {}, work = {}) {
    return parsePlay(await this.#work(work, `go${spellLimit(limit)}`, "bestmove"));
  }

  /**
   * Starts a search, to be read with `for await`. With no limit it runs until `stop`, `wait`, the end
   * of that loop or another call.
   * @param {Limit | null} [limit]
   * @param {Call} [call]
   * @returns {Analysis}
   */
  analyse(limit, call = {}) {
    const [stop, command] = [new AbortController(), limit ? `go${spellLimit(limit)}` : "go infinite"];
    /** @type {Info[]} */
    const unread = [];
    let [wake, hasEnded] = [() => {}, false];
    const onInfo = (/** @type {Info} */ info) => unread.push(info) && wake();
    const result = this.#work({ ...call, onInfo }, command, "bestmove", { stop }).then(parsePlay);
    if (!limit) this.#endless = stop;
    const end = () => {
      hasEnded = true;
      wake();
    };
    result.then(end, end);
    return {
      stop: () => stop.abort(),
      wait() {
        if (!limit) stop.abort();
        return result;
      },
      async *[Symbol.asyncIterator]() {
        try {
          while (unread.length || !hasEnded) {
            if (unread.length) yield* unread.splice(0);
            else await new Promise((resolve) => (wake = () => resolve(null)));
          }
          await result;
        } finally {
          stop.abort();
        }
      },
    };
  }

  /**
   * The exact value, which is `unknown` if a limit or a stop comes first.
   * @param {Solving} [solving]
   */
  solve(solving = {}) {
    return this.#solve(solving);
  }

  /** @type {(solving: Solving, base?: Place) => Promise<Solution>} */
  async #solve({ weak, allMoves, game, position, options, signal, onInfo, ...limit }, base) {
    const spell = (/** @type {Limit} */ limit) =>
      `solve${weak ? " weak" : ""}${allMoves ? " all" : ""}${spellLimit(limit)}`;
    const brief = spell({ ...limit, nodes: Math.min(limit.nodes ?? Infinity, NODES_WITHOUT_BOOK) });
    const work = { game, position, options, signal, onInfo };
    return parseSolution(await this.#work(work, spell(limit), "solution", { brief, base }));
  }

  /**
   * As `solve` for each position. A limit is for each, and `signal` for them all.
   * @type {(positions: Iterable<Position>, solving?: Solving) => Promise<Solution[]>}
   */
  async solveMany(positions, solving = {}) {
    const stop = new AbortController();
    const solutions = [];
    this.#stops.add(stop);
    try {
      const base = await this.#call({ signal: solving.signal }, async (place) => place);
      for (const position of positions) {
        const limit = stop.signal.aborted ? { nodes: 0 } : {};
        solutions.push(await this.#solve({ ...solving, ...limit, position }, base));
      }
    } finally {
      this.#stops.delete(stop);
    }
    return solutions;
  }

  /**
   * Each move's classroom score: 100, 50 or 0, and -1 for a full column. Empty after a stop.
   * @type {(plies: number, work?: Work) => Promise<Record<string, number>>}
   */
  async scores(plies, work = {}) {
    return parseCounts((await this.#work(work, `scores ${plies}`, "scores")).slice(-1), /(\S+)=(-?\d+)/g);
  }

  /**
   * How many lines of `depth` plies begin with each move. Empty after a stop.
   * @type {(depth: number, work?: Work) => Promise<Record<string, number>>}
   */
  async perft(depth, work = {}) {
    return parseCounts(await this.#work(work, `go perft ${depth}`, "Nodes searched"), /^(\S+): (\d+)$/gm);
  }

  /**
   * The static evaluation, for the side to move.
   * @type {(call?: Call) => Promise<number>}
   */
  async evaluate(call = {}) {
    return parseCounts(await this.#work(call, "eval", "readyok"), /^eval (cp) (-?\d+)/gm).cp;
  }

  /**
   * The answer to any of the protocol's queries, as text.
   * @type {(question: string, call?: Call) => Promise<string>}
   */
  query(question, call = {}) {
    return this.#call(call, (place) => this.#session.query(place, question));
  }

  /** @type {() => Promise<Kind[]>} */
  async games() {
    return JSON.parse(await this.query("games"));
  }

  /** @type {(call?: Call) => Promise<Description>} */
  async description(call) {
    return JSON.parse(await this.query("description", call));
  }

  /** @type {(call?: Call) => Promise<View>} */
  async view(call) {
    return JSON.parse(await this.query("view", call));
  }

  /** @param {Call} [call] */
  async legalMoves(call) {
    return (await this.view(call)).moves.map(({ name }) => name);
  }

  /** @param {Call} [call] */
  async result(call) {
    return (await this.view(call)).result;
  }

  /** @param {Call} [call] */
  async isOver(call) {
    return (await this.result(call)) !== null;
  }

  /**
   * A record for each position or game in a text. The other keys are the words of the protocol's `read`.
   * @type {(text: string, how?: {game?: string} & Partial<Options>) => Promise<Reading[]>}
   */
  read(text, { game, ...words } = {}) {
    return this.#call({ game }, (place) => this.#session.read(place, text, words));
  }

  /**
   * Runs `act` in its turn, with what the call is about.
   * @template T
   * @param {Call} call
   * @param {(place: Place) => Promise<T>} act
   * @param {Place} [base] In place of the engine's own game, options and position.
   */
  #call({ game, position, options = {}, signal }, act, base) {
    this.#endless?.abort();
    const answer = this.#session.turn(async () => {
      signal?.throwIfAborted();
      if (this.#session.dialogue.death) throw this.#session.dialogue.death;
      const own = byKey(options);
      if ("game" in own || "notation" in own) throw new InputError("Game and Notation are set with setOption");
      const place = { ...(base ?? this.#place) };
      place.options = { ...place.options, ...own };
      if (game !== undefined) Object.assign(place, { game, setup: START });
      if (position !== undefined)
        place.setup = isSetup(position) ? position : await this.#session.setUp(place, position);
      return act(place);
    });
    return abortable(answer, signal);
  }

  /**
   * While work waits for a file, it lets later calls go ahead.
   * @param {Work} work
   * @param {string} command
   * @param {string} closing
   * @param {{stop?: AbortController, brief?: string, base?: Place}} how
   *   `brief` is tried before a book is fetched, and will do if it leaves nothing unknown.
   */
  async #work(work, command, closing, { stop = new AbortController(), brief, base } = {}) {
    const { signal, onInfo } = work;
    const [session, halt] = [this.#session, () => stop.abort()];
    /** @type {Place} */
    let place;
    /** @type {(command: string, withoutBooks?: boolean) => Promise<string[]>} */
    const ask = (command, withoutBooks = stop.signal.aborted) => {
      signal?.throwIfAborted();
      const hear = (/** @type {string} */ line) => signal?.aborted || onInfo?.(parseInfo(line));
      // A refused `eval` prints no closing line of its own.
      const commands = closing === "readyok" ? [command, "isready"] : [command];
      return session.ask(place, commands, closing, { stop: stop.signal, withoutBooks, onInfo: hear });
    };
    let attempt = this.#call(
      work,
      (found) => {
        place = found;
        return ask(command);
      },
      base,
    );
    this.#stops.add(stop);
    signal?.addEventListener("abort", halt);
    try {
      for (let isLast = false; ; isLast = stop.signal.aborted) {
        try {
          return await abortable(attempt, signal);
        } catch (lack) {
          if (!(lack instanceof Lack) || isLast) throw lack;
          const isForBooks = lack.files.every((file) => file.endsWith(".book"));
          if (isForBooks && !session.dialogue.waitsForBooks) {
            const arrival = Promise.all(lack.files.map((file) => session.dialogue.connection.fetchIfQuick?.(file)));
            await abortable(arrival, stop.signal).catch(() => {});
            attempt = session.turn(() => ask(command, true));
            continue;
          }
          if (isForBooks && brief) {
            const lines = await abortable(
              session.turn(() => ask(brief, true)),
              signal,
            );
            if (!lines.some((line) => line.includes(" unknown"))) return lines;
          }
          if (!stop.signal.aborted) {
            const arrival = Promise.all(lack.files.map((file) => session.dialogue.connection.fetch?.(file)));
            await abortable(arrival, stop.signal).catch((error) => {
              if (!stop.signal.aborted) throw session.dialogue.death ?? error;
            });
          }
          attempt = session.turn(() => ask(command));
        }
      }
    } finally {
      this.#stops.delete(stop);
      signal?.removeEventListener("abort", halt);
    }
  }
}

/** @param {Options} options */
const byKey = (options) =>
  Object.fromEntries(Object.entries(options).map(([name, value]) => [name.toLowerCase(), String(value)]));
