// Moving in the game: making a move, and going to another position.

import { describe } from "./frames.js";
import { forgetReplaced } from "./history.js";
import { attempt, refresh } from "./loop.js";
import { goesOnAt, HUMAN, isEnginesTurn, isWatching, shownNode, state } from "./state.js";

let earlierMoves = Promise.resolve();

/** Whether a person may move now. While the engine waits, that includes moving for it. */
export function canMove() {
  const { engine, game, node, isLive, preview } = state;
  if (!engine.isAlive) return false;
  if (game.puzzle) return !preview && !game.tried && node.side === game.root.side && !node.children.length;
  return !(isLive && isEnginesTurn());
}

/** A person's move. Keys can come faster than the engine describes positions, so they queue. */
export function play(move) {
  const { game } = state;
  const inTurn = async () => {
    const node = shownNode();
    await describe(node);
    if (game !== state.game || node !== shownNode() || !canMove() || !node.after(move).effect) return;
    if (game.puzzle) game.tried = node.after(move);
    else advance(node.after(move));
    state.isLive = !isWatching();
    refresh();
  };
  earlierMoves = earlierMoves.then(() => attempt(inTurn));
}

/** Makes a move. In a game that is being played, any line that it replaces becomes a side line. */
export function advance(node) {
  const { isInPlay } = node.game;
  node.attach();
  if (isInPlay) node.promote();
  Object.assign(state, { node, arrived: node, preview: null });
  forgetReplaced();
}

export function goTo(node) {
  Object.assign(state, { node, isLive: goesOnAt(node), arrived: null, preview: null });
  refresh();
}

/** Goes so many plies along the line on the board, as far as it leads. */
export function step(plies) {
  const { preview, node } = state;
  const within = (nodes, index) => Math.max(0, Math.min(nodes.length - 1, index + plies));
  if (!preview) {
    const line = node.end.path;
    const target = line[within(line, node.ply)];
    if (target !== node) goTo(target);
    return;
  }
  preview.at = within(preview.nodes, preview.at);
  refresh();
}

/** Against the engine, undo and redo go from one of the person's turns to the next. */
export function stepTurn(direction) {
  const { players, node, preview } = state;
  const skipsEngine = !preview && players[node.side] === HUMAN && players[1 - node.side] !== HUMAN;
  step(direction * (skipsEngine ? 2 : 1));
}
