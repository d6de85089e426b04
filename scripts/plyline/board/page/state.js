// @ts-check
// What the page is showing. Controls change it and call `refresh`; every view is a function of it.

/** @import { Kind } from "./answers.js" */
/** @import { Engine } from "./client.js" */
/** @import { Game, Node } from "./tree.js" */

export const HUMAN = "human";

/**
 * @typedef {object} State The first four are set before anything is drawn.
 * @property {Engine} engine
 * @property {Kind[]} kinds The games that the engine knows.
 * @property {Game} game
 * @property {Node} node The position in the game.
 * @property {string[]} players For each side, `HUMAN` or the engine's level.
 * @property {boolean} isLive Whether the engine moves when it is its turn.
 * @property {string} analysis "off", "on" or "review".
 * @property {{nodes: Node[], at: number} | null} preview A line that is on the board but not in the game; see why.js.
 * @property {Node | null} arrived The node whose move was just made, which is animated.
 * @property {string} tab
 * @property {string} numbering How columns are named: a key of `NUMBERINGS`.
 */

export const state = /** @type {State} */ ({
  players: [HUMAN, "5"],
  isLive: false,
  analysis: "off",
  preview: null,
  arrived: null,
  tab: "play",
  numbering: "zero",
});

/** The position on the board. */
export const shownNode = () => state.preview?.nodes[state.preview.at] ?? state.node;

export const isEnginesTurn = () => state.players[state.node.side] !== HUMAN && !state.node.frame?.result;

export const isWatching = () => !state.players.includes(HUMAN);

/**
 * Whether the engine answers unasked on coming to a node: a person's game against it has got that far.
 * @param {Node} node
 */
export const goesOnAt = (node) => node.game.isInPlay && node === node.game.root.end && !isWatching();
