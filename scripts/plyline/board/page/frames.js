// Asks the engine all that follows from the rules. A square is `row,col`, from the top left.

import { Game, nodesOf } from "./tree.js";

const pending = new WeakMap();

/** The rows of a board in a reply to `query fen`, with a dot for each empty square. */
const rowsOf = (board) => board.replace(/\d+/g, (run) => ".".repeat(run)).split("/");

export const coordinates = (square) => square.split(",").map(Number);

/** A game without moves. The engine refuses a name or a start that is not one. */
export async function createGame(engine, name, start = "startpos") {
  const game = new Game((await engine.query(name, "game")).join(" "), start);
  const { fen } = await describe(engine, game.root);
  if (start !== "startpos") game.start = fen;
  return game;
}

/** Has the engine check every line of a game that came from outside, and learns its captures. */
export async function checkMoves(engine, game) {
  const nodes = nodesOf(game).slice(1);
  const ends = nodes.filter(({ children }) => !children.length);
  await Promise.all(ends.map((end) => engine.query(game.name, "gameover", end.position)));
  if (!game.isCheckers) return;
  const captures = nodes.map(async (node, index) => {
    const { parent } = node;
    const arrival = parent === nodes[index - 1] ? `move ${parent.move}` : parent.position;
    [node.removed] = await engine.query(game.name, `removed ${node.move}`, arrival);
  });
  await Promise.all(captures);
}

/**
 * Fills in a node's frame: `{fen, rows, side, moves, result, reason, line, threats}`. Each of
 * `moves` is `{name, from, to, removed}`, and each of `threats` is `{side, square}`.
 */
export async function describe(engine, node) {
  if (node.frame) return node.frame;
  if (!pending.has(node))
    pending.set(
      node,
      ask(engine, node).finally(() => pending.delete(node)),
    );
  return (node.frame = await pending.get(node));
}

async function ask(engine, { game, position }) {
  const query = (...words) => engine.query(game.name, ...words);
  const [fen, legal, [result], [reason], line, threats] = await Promise.all([
    query("fen", position),
    ...["moves", "result", "reason", "line", "threats"].map((question) => query(question)),
  ]);
  const rows = rowsOf(fen[0]);

  // These are all sent before any other request can be, so one `position` serves them all.
  const effects = legal.map(async (name, index) => {
    if (game.isCheckers) {
      const [from, to] = name.split("-");
      const [removed] = await query(`removed ${name}`, ...(index ? [] : [position]));
      return { name, from, to, removed };
    }
    const [after] = await query("fen", index ? "undo" : position, `move ${name}`);
    return { name, to: `${rowsOf(after).findIndex((row, i) => row !== rows[i])},${name}` };
  });
  return {
    fen: fen.join(" "),
    rows,
    side: game.sides.indexOf(fen[1]),
    moves: await Promise.all(effects),
    result,
    reason,
    line,
    threats: threats.map((threat) => ({ side: game.sides.indexOf(threat[0]), square: threat.slice(2) })),
  };
}

/** The entry for `move` in a node's frame. */
export const effectOf = (node, move) => node?.frame?.moves.find(({ name }) => name === move);
