// @ts-check
// A game is a tree of positions. It knows no rules: what follows from them is asked of the engine
// and kept on the nodes.

/** @import { Description } from "./answers.js" */
/** @import { Frame } from "./frames.js" */
/** @import { Value } from "./search.js" */

export class Game {
  /** @type {string[] | null} The players' names, in a recorded game. */
  names = null;
  /** @type {{node: Node, result: string, why: string} | null} Set if a recorded game ended off the board. */
  forfeit = null;
  /** The N of "win in N", while the game is a puzzle that is not yet solved. */
  puzzle = 0;
  /** @type {Node | null} A try at the puzzle that waits for its answer. */
  tried = null;

  /**
   * @param {Description} traits
   * @param {string} start `BOARD SIDE` or `startpos`
   */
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
  /** The longest search of it that was not cut short, in milliseconds. */
  effort = 0;
  /** @type {Map<string, Node>} */
  #successors = new Map();

  /**
   * @param {Game} game
   * @param {Node | null} parent
   * @param {string} move
   */
  constructor(game, parent, move) {
    this.game = game;
    this.parent = parent;
    this.move = move;
    if (parent) this.ply = parent.ply + 1;
  }

  /**
   * The position after a move, which is not part of the game before its `attach`.
   * @param {string} move
   */
  after(move) {
    const node = this.#successors.get(move) ?? new Node(this.game, this, move);
    this.#successors.set(move, node);
    return node;
  }

  /**
   * The positions after each of `moves` in turn.
   * @param {string[]} moves
   */
  along(moves) {
    /** @type {Node[]} */
    const nodes = [];
    for (const move of moves) nodes.push((nodes.at(-1) ?? this).after(move));
    return nodes;
  }

  attach() {
    /** @type {Node} */
    let node = this;
    for (; node.parent && !node.parent.children.includes(node); node = node.parent) node.parent.children.push(node);
    return this;
  }

  /** Takes it out of the game, with all that follows. */
  detach() {
    if (!this.parent) return;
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
    /** @type {Node[]} */
    const nodes = [this];
    for (let node = this.parent; node; node = node.parent) nodes.push(node);
    return nodes.reverse();
  }

  /** @returns {Node | undefined} The next node of its line. */
  get next() {
    return this.children[0];
  }

  /** The last node of its line. */
  get end() {
    /** @type {Node} */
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

/** @typedef {Array<Node | Score>} Score Moves in the order of a game's score, with an array for each side line. */

/**
 * The moves after `node`.
 * @param {Node} node
 * @returns {Score}
 */
export function score(node) {
  const items = [];
  for (; node.next; node = node.next) {
    items.push(node.next, ...node.children.slice(1).map((other) => [other, ...score(other)]));
  }
  return items;
}

/** @type {(items: Score) => Node[]} */
const flatten = (items) => items.flatMap((item) => (Array.isArray(item) ? flatten(item) : item));

/**
 * Every node of a game, the root first, in the order of its score.
 * @param {Game} game
 */
export const nodesOf = (game) => [game.root, ...flatten(score(game.root))];
