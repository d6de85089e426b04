// A game is a tree of positions. It knows no rules: what follows from them is asked of the engine
// and kept on the nodes.

/** @import { Frame } from "./frames.js" */
/** @import { Value } from "./search.js" */

export class Game {
  /** @type {string[] | null} The players' names, in a recorded game. */
  names = null;
  /** @type {{result: string, why: string} | null} Set if a recorded game ended off the board, at `final`. */
  forfeit = null;
  /** The N of "win in N", while the game is a puzzle that is not yet solved. */
  puzzle = 0;
  /** The same N, which stays when the puzzle is over. */
  posed = 0;
  /** @type {Node | null} The last position of a game that was opened. What follows it are side lines. */
  final = null;
  /** @type {Node | null} A try at the puzzle that waits for its answer. */
  tried = null;

  /** `traits` is the engine's description, and `start` is `BOARD SIDE` or `startpos`. */
  constructor(traits, start = "startpos") {
    this.traits = traits;
    this.name = traits.name;
    this.sides = traits.sides;
    this.columns = traits.columns;
    this.rows = traits.rows;
    /** Whether pieces drop, so that a move is a column. */
    this.hasDrops = traits.entry === "column";
    this.start = start;
    this.root = new Node(this, null, "");
  }

  /** Whether a move made now belongs to the game. In one that was opened or is over, it is only a try. */
  get isInPlay() {
    return !this.final && !this.root.end.frame?.result;
  }

  /** Keeps later moves out of the game that stands so far. A bare position has none to keep. */
  close() {
    if (!this.puzzle && (this.root.next || this.names)) this.final ??= this.root.end;
  }

  /** Whether there is nothing in it to lose. */
  get isBlank() {
    return this.start === "startpos" && !this.root.children.length && !this.forfeit;
  }
}

export class Node {
  ply = 0;
  /** @type {Node[]} The moves played from here. The first goes on with this line, and the others open side lines. */
  children = [];
  /** @type {Frame | null} What the rules say of the position. */
  frame = null;
  /** @type {Value | null} The value of the best move. */
  best = null;
  /** @type {Map<string, Value>} The value of each move, by name. */
  values = new Map();
  /** Whether the solver has shown that no move wins, where the best one draws. */
  isDrawn = false;
  /** @type {import("./mistakes.js").Findings} What a review has found. */
  review = {};
  /** @type {Map<string, Node>} */
  #successors = new Map();

  constructor(game, parent, move) {
    this.game = game;
    this.parent = parent;
    this.move = move;
    if (parent) this.ply = parent.ply + 1;
  }

  /** The position after a move, which is not part of the game before its `attach`. */
  after(move) {
    const node = this.#successors.get(move) ?? new Node(this.game, this, move);
    this.#successors.set(move, node);
    return node;
  }

  /** The positions after each of `moves` in turn. */
  along(moves) {
    let node = this;
    return moves.map((move) => (node = node.after(move)));
  }

  attach() {
    for (const node of this.path.slice(1)) if (!node.parent.children.includes(node)) node.parent.children.push(node);
    return this;
  }

  /** Takes it out of the game, with all that follows. */
  detach() {
    this.parent.children = this.parent.children.filter((child) => child !== this);
    this.parent.#successors.delete(this.move);
  }

  /** Makes the way here the main line. */
  promote() {
    for (const node of this.path) {
      if (node.parent) node.parent.children = [node, ...node.parent.children.filter((child) => child !== node)];
    }
  }

  /** The nodes from the root to here. */
  get path() {
    const nodes = [this];
    for (let node = this.parent; node; node = node.parent) nodes.push(node);
    return nodes.reverse();
  }

  /** @returns {Node | undefined} The next node of its line. */
  get next() {
    return this === this.game.final ? undefined : this.children[0];
  }

  /** The last node of its line. */
  get end() {
    let node = this;
    while (node.next) node = node.next;
    return node;
  }

  /** The first move of each side line that leads here, from the root on. None on the main line. */
  get turnings() {
    return this.path.filter((node) => node.parent && node.parent.next !== node);
  }

  /** @returns {number} 0 if the first player is to move, else 1. It needs the root's frame. */
  get side() {
    return ((this.game.root.frame?.side ?? 0) + this.ply) % 2;
  }

  /** What the move to here did. It needs the parent's frame. */
  get effect() {
    return this.parent?.frame?.moves.find(({ name }) => name === this.move);
  }

  /** @returns {{game: string, position: {start: string, moves: string[]}}} Where it is, as the engine is told. */
  get place() {
    const { name, start } = this.game;
    return { game: name, position: { start, moves: this.path.slice(1).map(({ move }) => move) } };
  }
}

/** The moves after `node` in the order of a score, with an array for each side line, as are all after `final`. */
export function score(node, final = null) {
  const sideLine = (first) => [first, ...score(first)];
  const items = [];
  for (; node.children.length && node !== final; [node] = node.children) {
    items.push(node.children[0], ...node.children.slice(1).map(sideLine));
  }
  return [...items, ...node.children.map(sideLine)];
}

/** Every node of a game, the root first, in the order of its score. */
export const nodesOf = (game) => [game.root, ...score(game.root).flat(Infinity)];
