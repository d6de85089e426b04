// A game is a tree of positions. It knows no rules: what follows from them is asked of the engine
// and kept on the nodes.

export class Game {
  /** The players' names, in a recorded game. */
  names = null;
  /** `{node, result, why}`, if a recorded game ended off the board. */
  forfeit = null;
  /** The N of "win in N", while the game is a puzzle that is not yet solved. */
  puzzle = 0;
  /** The node of a try at the puzzle that waits for its answer. */
  tried = null;

  /** `name` is in full, as `query game` gives it. `start` is `BOARD SIDE` or `startpos`. */
  constructor(name, start = "startpos") {
    const [kind, size, , connect] = name.split(" ");
    const [columns, rows = columns] = size.split("x").map(Number);
    Object.assign(this, { name, start, kind, columns, rows, connect: Number(connect) });
    this.isCheckers = kind === "checkers";
    this.sides = this.isCheckers ? ["H", "C"] : ["X", "O"];
    this.root = new Node(this, null, null);
  }

  /** Whether there is nothing in it to lose. */
  get isBlank() {
    return this.start === "startpos" && !this.root.children.length && !this.forfeit;
  }
}

class Node {
  /** The moves played from here. The first goes on with this line, and the others open side lines. */
  children = [];
  /** What the rules say of the position; see frames.js. */
  frame = null;
  /** The square that the move to here cleared of a piece. */
  removed = null;
  /** The value of the best move, and of each move by name; see values.js. */
  best = null;
  values = new Map();
  /** Whether the solver has shown that no move wins, where the best one draws. */
  isDrawn = false;
  /** The longest search of it that was not cut short, in milliseconds. */
  effort = 0;
  #successors = new Map();

  constructor(game, parent, move) {
    Object.assign(this, { game, parent, move, ply: parent ? parent.ply + 1 : 0 });
  }

  /** The position after a move, which is not part of the game before its `attach`. */
  after(move) {
    if (!this.#successors.has(move)) this.#successors.set(move, new Node(this.game, this, move));
    return this.#successors.get(move);
  }

  /** The positions after each of `moves` in turn. */
  along(moves) {
    let node = this;
    return moves.map((move) => (node = node.after(move)));
  }

  attach() {
    for (let node = this; node.parent && !node.parent.children.includes(node); node = node.parent) {
      node.parent.children.push(node);
    }
    return this;
  }

  /** Takes it out of the game, with all that follows. */
  detach() {
    this.parent.children = this.parent.children.filter((child) => child !== this);
    this.parent.#successors.delete(this.move);
  }

  /** Makes the way here the main line. */
  promote() {
    for (const node of this.path.slice(1)) {
      node.parent.children = [node, ...node.parent.children.filter((child) => child !== node)];
    }
  }

  /** The nodes from the root to here. */
  get path() {
    const nodes = [];
    for (let node = this; node; node = node.parent) nodes.push(node);
    return nodes.reverse();
  }

  /** The last node of its line. */
  get end() {
    let node = this;
    while (node.children.length) [node] = node.children;
    return node;
  }

  /** The first move of each side line that leads here, from the root on. None on the main line. */
  get turnings() {
    return this.path.filter((node) => node.parent && node.parent.children[0] !== node);
  }

  /** 0 if the first player is to move, else 1. It needs the root's frame. */
  get side() {
    return (this.game.root.frame.side + this.ply) % 2;
  }

  /** The command that takes the engine here. */
  get position() {
    const { start } = this.game;
    const moves = this.path.slice(1).map(({ move }) => move);
    return ["position", start === "startpos" ? start : `fen ${start}`, ...(this.ply ? ["moves", ...moves] : [])].join(
      " ",
    );
  }
}

/** The moves after `node` in the order of a game's score: nodes, and an array for each side line. */
export function score(node) {
  const items = [];
  for (; node.children.length; [node] = node.children) {
    const [main, ...others] = node.children;
    items.push(main, ...others.map((other) => [other, ...score(other)]));
  }
  return items;
}

/** Every node of a game, the root first, in the order of its score. */
export const nodesOf = (game) => [game.root, ...score(game.root).flat(Infinity)];
