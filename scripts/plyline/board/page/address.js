// A game as the text after the `#` of the page's address. scripts/docs/board.md lists the fields.

import { checkMoves, createGame } from "./frames.js";
import { usualName } from "./names.js";
import { HUMAN, state } from "./state.js";
import { Refusal } from "./task.js";
import { nodesOf, score } from "./tree.js";

const VERSION = "2";
const MOST_CHARACTERS = 100_000;
const DEEPEST_LINE = 500;
export const LONGEST_PUZZLE = 7;

const write = (items) => items.map((item) => (Array.isArray(item) ? `(${write(item)})` : item.move)).join(" ");

export const writeMoves = (game) => write(score(game.root));

export function writeAddress({ game, node, players, analysis, numbering }) {
  const { start, root, names, forfeit, puzzle, posed, final } = game;
  const nodes = nodesOf(game);
  const fields = {
    v: VERSION,
    game: game.name,
    p1: players[0],
    p2: players[1],
    start: start !== "startpos" && start,
    moves: writeMoves(game),
    at: (node !== root.end || node.children.length > 0) && String(nodes.indexOf(node)),
    analysis: analysis !== "off" && analysis,
    numbering: game.hasDrops && numbering,
    puzzle,
    solved: !puzzle && posed,
    name1: names?.[0],
    name2: names?.[1],
    end: final && String(nodes.indexOf(final)),
    result: forfeit?.result,
    why: forfeit?.why,
  };
  const text = new URLSearchParams(Object.entries(fields).filter(([, value]) => value)).toString();
  return text.replace(/%2[89CF]/g, decodeURIComponent);
}

/** Resolves to `{game, node, players, analysis, numbering}`, once the engine has accepted all of it. */
export async function readAddress(address) {
  if (address.length > MOST_CHARACTERS) throw new Refusal(`it has over ${MOST_CHARACTERS} characters`);
  const fields = Object.fromEntries(new URLSearchParams(address));
  if (fields.v && fields.v !== VERSION) throw new Refusal(`it has version ${fields.v}, which this page doesn't know`);

  const game = await createGame(fields.game || usualName(state.kinds[0]), fields.start || "startpos");
  const moves = fields.moves ?? "";
  // Without a version there are no side lines, but the moves may have been typed in any spelling.
  growTree(game, fields.v ? (moves.match(/[()]|[^\s()]+/g) ?? []) : await readMoves(game, moves));
  await checkMoves(game);

  const nodes = nodesOf(game);
  const nodeAt = (text) => (/^\d+$/.test(text) ? nodes[Number(text)] : undefined);
  const among = (text, pattern, usual) => (pattern.test(text) ? text : usual);
  const node = nodeAt(fields.at ?? fields.ply) ?? game.root.end;
  const length = (text) => Math.min(LONGEST_PUZZLE, Number(among(text, /^\d+$/, 0)));
  game.puzzle = length(fields.puzzle);
  game.posed = game.puzzle || length(fields.solved);
  game.final = nodeAt(fields.end) ?? null;
  game.final?.promote();
  if (game.final && /^p[12]win$/.test(fields.result)) game.forfeit = { result: fields.result, why: fields.why ?? "" };
  if (fields.name1 || fields.name2) {
    game.names = [fields.name1 ?? "", fields.name2 ?? ""];
    game.close();
  }
  return {
    game,
    node,
    players: game.puzzle ? [HUMAN, HUMAN] : playersAmong([fields.p1, fields.p2]),
    analysis: among(fields.analysis, /^(on|review)$/, "off"),
    numbering: among(fields.numbering, /^(zero|one|letter)$/, state.numbering),
  };
}

/** The two players, with the usual one for each that is missing or unknown. */
export const playersAmong = (given) =>
  [HUMAN, "5"].map((usual, side) => (/^(human|[1-9]|10)$/.test(given[side]) ? given[side] : usual));

export const movesOf = (record) => record.moves.split(" ").filter(Boolean);

async function readMoves(game, text) {
  if (!text.trim()) return [];
  const position = `${game.start === "startpos" ? "" : "fen "}${game.start} moves ${text.replace(/\s+/g, " ")}`;
  const [record] = await state.engine.read(position, { game: game.name, format: "moves", notation: "zero" });
  if (!record || record.error) throw new Refusal(record?.error ?? "its moves can't be read");
  return movesOf(record);
}

/** A line in brackets stands for the move before it, as in a chess score. */
function growTree(game, words) {
  const outer = [];
  let node = game.root;
  for (const word of words) {
    if (word === "(" && node.parent && outer.length < DEEPEST_LINE) {
      outer.push(node);
      node = node.parent;
    } else if (word === ")" && outer.length) node = outer.pop();
    else if (!"()".includes(word)) node = node.after(word).attach();
    else throw new Refusal(`'${word.slice(0, 20)}' is out of place among its moves`);
  }
  if (outer.length) throw new Refusal("it ends inside a side line, so it may have been cut short");
}
