// The protocol as promises. Commands take effect in the order sent and every request ends with a
// known closing line, so a queue is all that pairs them up.

import { connect } from "./transport.js";

/** Something that was asked for can't be done. The message is for the user. */
export class Refusal extends Error {}

/** The answer will not come, or is no longer wanted. */
export class Interruption extends Error {}

export class Engine {
  isAlive = true;
  #send;
  #onLine;
  #waiting = [];
  #game = null;
  #task = null;

  /** `onLine(text, wasSent)` sees all traffic. transport.js describes the other two. */
  constructor(onLine, onEnd, onLoading) {
    this.#onLine = onLine;
    const { send } = connect({
      onLine: (line) => this.#receive(line),
      onEnd: (reason) => {
        this.isAlive = false;
        for (const request of this.#waiting.splice(0)) request.reject(new Interruption());
        onEnd(reason);
      },
    });
    this.#send = (line) => send([line]);
  }

  /** Sends commands about `game`, and resolves to the lines up to one that starts with `closing`. */
  request(game, commands, closing, onInfo = () => {}) {
    return new Promise((resolve, reject) => {
      if (!this.isAlive) return reject(new Interruption());
      this.#waiting.push({ closing, onInfo, resolve, reject, lines: [], refusal: null });
      if (game !== this.#game) this.#say(`newgame ${game}`);
      this.#game = game;
      for (const command of commands) this.#say(command);
    });
  }

  /** The words of the answer to a query, asked after the commands `before`. */
  async query(game, question, ...before) {
    const lines = await this.request(game, [...before, `query ${question}`], "response");
    const words = lines.at(-1).split(" ").slice(1);
    return words[0] === "none" ? [] : words;
  }

  /** Ends the task in hand, and begins the next. */
  begin() {
    if (this.#task?.end()) this.stop();
    return (this.#task = new Task(this));
  }

  stop() {
    if (this.isAlive) this.#say("stop");
  }

  #say(command) {
    // Text from an address can't start a second command, or hide the rest of this one.
    const line = command.replace(/[^ -~]|#/g, "?");
    this.#onLine(line, true);
    this.#send(line);
  }

  #receive(line) {
    this.#onLine(line, false);
    const request = this.#waiting[0];
    if (!request) return;
    const error = line.match(/^info string error \w+: (.*)/);
    if (error) request.refusal ??= new Refusal(error[1]);
    else if (line.startsWith("info ")) request.onInfo(line);
    else request.lines.push(line);
    if (!line.startsWith(request.closing)) return;
    this.#waiting.shift();
    if (!request.refusal) return request.resolve(request.lines);
    // It may be the game that was refused, and the engine does no work until it has accepted one.
    this.#game = null;
    request.reject(request.refusal);
  }
}

/** A run of thinking. Once it has ended, whatever it awaits throws, so it needs no checks of its own. */
class Task {
  #engine;
  #hasEnded = false;
  #searches = 0;

  constructor(engine) {
    this.#engine = engine;
  }

  /** Tells whether the engine is still at work for it. */
  end() {
    this.#hasEnded = true;
    return this.#searches > 0;
  }

  async wait(promise) {
    const result = await promise;
    if (this.#hasEnded) throw new Interruption();
    return result;
  }

  sleep(milliseconds) {
    return this.wait(new Promise((resolve) => setTimeout(resolve, milliseconds)));
  }

  /** A request about a node's position that `stop` cuts short. */
  async work(node, commands, closing, onInfo) {
    if (this.#hasEnded) throw new Interruption();
    this.#searches++;
    const reply = this.#engine.request(node.game.name, [node.position, ...commands], closing, onInfo);
    return this.wait(reply.finally(() => this.#searches--));
  }
}
