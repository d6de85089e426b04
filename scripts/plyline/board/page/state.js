// What the page is showing. Controls change it and call `refresh`; every view is a function of it.

export const HUMAN = "human";

export const state = {
  engine: null,
  game: null,
  /** The position in the game. */
  node: null,
  /** For each side, `HUMAN` or the engine's level. */
  players: [HUMAN, "5"],
  /** Whether the engine moves when it is its turn. Opening or going to a position turns this off. */
  isLive: false,
  /** "off", "on" or "review". */
  analysis: "off",
  /** A line that is on the board but not in the game; see why.js. */
  preview: null,
  /** The node whose move was just made, which is animated. */
  arrived: null,
  tab: "play",
};

/** The position on the board. */
export const shownNode = () => state.preview?.nodes[state.preview.at] ?? state.node;

export const isEnginesTurn = () => state.players[state.node.side] !== HUMAN && !state.node.frame?.result;

export const isWatching = () => !state.players.includes(HUMAN);
