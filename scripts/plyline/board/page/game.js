// A game as the page knows it: a name, a start and a list of moves. All that follows from the
// rules is asked of the engine, and kept in one frame for each ply.

export class Game {
  #frames = [];

  /** `name` is in full, as `query game` gives it. `start` is `BOARD SIDE` or `startpos`. */
  constructor(name, start = "startpos", moves = []) {
    Object.assign(this, { name, start, moves });
    const [kind, size, , connect] = name.split(" ");
    const [columns, rows = columns] = size.split("x").map(Number);
    Object.assign(this, { kind, columns, rows, connect: Number(connect) });
    this.isCheckers = kind === "checkers";
    this.sides = this.isCheckers ? ["H", "C"] : ["X", "O"];
  }

  /** Has the engine check a game that came from outside. It may be left on the new game. */
  static async open(engine, name, start, moveText) {
    const game = new Game((await engine.query("game", `newgame ${name}`)).join(" "), start);
    game.moves = game.#split(moveText);
    await engine.query("gameover", game.position(game.moves.length));
    return game;
  }

  position(ply) {
    const start = this.start === "startpos" ? "startpos" : `fen ${this.start}`;
    return `position ${start}${ply ? " moves " : ""}${this.moves.slice(0, ply).join(" ")}`;
  }

  /** Plays on from `ply`. The later moves are kept if this is the move that came next anyway. */
  play(ply, move) {
    if (this.moves[ply] === move) return;
    this.cut(ply);
    this.moves.push(move);
  }

  cut(ply) {
    this.moves = this.moves.slice(0, ply);
    this.#frames = this.#frames.slice(0, ply + 1);
  }

  known(ply) {
    return this.#frames[ply];
  }

  async frame(engine, ply) {
    // A cut swaps the list, so an answer that arrives after one lands in the old list.
    const frames = this.#frames;
    return (frames[ply] ??= await this.#describe(engine, this.position(ply)));
  }

  async #describe(engine, position) {
    const [fen, legal, [result], [reason], line] = await Promise.all([
      engine.query("fen", position),
      ...["moves", "result", "reason", "line"].map((question) => engine.query(question)),
    ]);
    const rows = rowsOf(fen[0]);
    const moves = await Promise.all(legal.map((move) => this.#effect(engine, position, rows, move)));
    const side = this.sides.indexOf(fen[1]);
    return { fen: fen.join(" "), rows, side, moves, result, reason, line, values: new Map() };
  }

  /** The squares that a move leaves, reaches and clears. A square is `row,col`. */
  async #effect(engine, position, rows, name) {
    if (this.isCheckers) {
      const [from, to] = name.split("-");
      const [removed] = await engine.query(`removed ${name}`, position);
      return { name, from, to, removed };
    }
    const [after] = await engine.query("fen", position, `move ${name}`);
    return { name, to: `${rowsOf(after).findIndex((row, i) => row !== rows[i])},${name}` };
  }

  #split(text) {
    if (this.isCheckers) {
      const words = text.split(/\s+/).map((word) => word.replace(/[,;]$/, ""));
      return words.filter(Boolean).map((word) => word.replace(/\b0+(?=\d)/g, ""));
    }
    const packed = this.columns <= 10 ? /-?[^\s,;]/g : /-?\d+|[^\s,;]/g;
    const words = text.toLowerCase().match(packed) ?? [];
    const column = (word) => (/^[a-t]$/.test(word) ? parseInt(word, 36) - 10 : word);
    return words.map((word) => String(column(word)).replace(/^0+(?=\d)/, ""));
  }
}

export function rowsOf(board) {
  return board.replace(/\d{1,2}/g, (run) => ".".repeat(run)).split("/");
}
