// The protocol over a WebSocket, one line a message. Commands take effect in the order sent and
// every request ends with a known closing line, so a queue is all that pairs them up.

/** The engine refused a command, and carries on. */
export class Refusal extends Error {}

/** The engine is gone. */
export class Disconnection extends Error {}

export class Engine {
  #socket;
  #opened;
  #onLine;
  #waiting = [];
  #searches = 0;

  /** `onLine(text, wasSent)` sees all traffic. `onEnd(reason)` is called when the engine is lost. */
  constructor(onLine, onEnd) {
    this.#onLine = onLine;
    this.#socket = new WebSocket(`ws://${location.host}/engine`);
    this.#opened = new Promise((resolve) => (this.#socket.onopen = resolve));
    this.#socket.onmessage = ({ data }) => this.#receive(data);
    this.#socket.onclose = ({ reason }) => {
      for (const request of this.#waiting.splice(0)) request.reject(new Disconnection());
      onEnd(reason || "The connection to the engine is lost.");
    };
  }

  get isAlive() {
    return this.#socket.readyState <= WebSocket.OPEN;
  }

  /** Sends commands, and resolves to the lines up to the one that starts with `closing`. */
  request(commands, closing, onInfo = () => {}) {
    return new Promise((resolve, reject) => {
      if (!this.isAlive) return reject(new Disconnection());
      this.#waiting.push({ closing, onInfo, resolve, reject, lines: [], refusal: null });
      commands.forEach((command) => this.#send(command));
    });
  }

  /** The words of the answer to a query, asked after the commands `before`. */
  async query(question, ...before) {
    const lines = await this.request([...before, `query ${question}`], "response");
    const words = lines.at(-1).split(" ").slice(1);
    return words[0] === "none" ? [] : words;
  }

  /** A request that takes thought, and that `stop` cuts short. */
  async work(commands, closing, onInfo) {
    this.#searches++;
    try {
      return await this.request(commands, closing, onInfo);
    } finally {
      this.#searches--;
    }
  }

  stop() {
    if (this.#searches > 0) this.#send("stop");
  }

  async #send(command) {
    // Text from an address or a file can't start a second command, or hide the rest of this one.
    const line = command.replace(/\s+/g, " ").replace(/[^ -~]|#/g, "?").trim();
    await this.#opened;
    if (!this.isAlive) return;
    this.#onLine(line, true);
    this.#socket.send(line);
  }

  #receive(line) {
    this.#onLine(line, false);
    const request = this.#waiting[0];
    if (!request) return;
    const error = line.match(/^info string error \w+: (.*)/);
    if (error) request.refusal ??= new Refusal(error[1]);
    else if (line.startsWith("info ")) request.onInfo(line);
    else request.lines.push(line);
    if (line.startsWith(request.closing)) {
      this.#waiting.shift();
      if (request.refusal) request.reject(request.refusal);
      else request.resolve(request.lines);
    }
  }
}
