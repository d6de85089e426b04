// Sets a puzzle and answers each try. Right moves join the game; a wrong one is shown with its refutation.

import { advance } from "./actions.js";
import { LONGEST_PUZZLE } from "./address.js";
import { bestDefence, compose, savingMoves, winningMoves } from "./composer.js";
import { badge, byId, html, show } from "./dom.js";
import { createGame, describe } from "./frames.js";
import { bringBack, replaceGame, unfinishedPuzzle } from "./history.js";
import { draw as drawPage, on, refresh } from "./loop.js";
import { count, moveName, usualName } from "./names.js";
import { go } from "./search.js";
import { HUMAN, state } from "./state.js";
import { showLine } from "./why.js";

const DIFFICULTIES = ["first steps", "easy", "medium", "hard", "harder", "very hard", "hardest"];
const PATIENCE_MS = 20_000;
const REPLY_MS = 400;
const REFUTATION_MS = 300;

/** `{name, moves}` of the puzzle that is being looked for. */
let wanted = null;
/** The game whose solution was asked for. */
let givenUp = null;
/** The last word on a puzzle: `{game, text}`. */
let remark = {};
let listedName = null;

const movesLeft = ({ game, ply }) => game.puzzle - Math.ceil(ply / 2);

function say(text) {
  remark = { game: state.game, text };
}

/** What the engine is busy with, which for a long puzzle takes a while. */
function occupation(game) {
  if (wanted) return "Looking for a puzzle…";
  if (game.tried) return `Checking ${moveName(game, game.tried.move)}…`;
  return game.puzzle && givenUp === game ? "Working out the solution…" : null;
}

export function decorate(scene) {
  const { game, node, preview } = state;
  if (preview) return;
  scene.hint = occupation(game) ?? scene.hint;
  if (game.puzzle && node.side === game.root.side)
    scene.status = [badge(game, node.side), ` to move and win in ${movesLeft(node)}`];
  if (remark.game === game && remark.isSolved && node.frame.result) scene.status = ["Solved! ", scene.status];
}

export function draw() {
  const { game } = state;
  if (game.name !== listedName) {
    listedName = game.name;
    const titles = new Map(state.kinds.map((kind) => [usualName(kind), kind.title]));
    titles.set(game.name, titles.get(game.name) ?? game.traits.title);
    show(
      "puzzle-game",
      [...titles].map(([value, title]) => html("option", { value }, title)),
    );
    byId("puzzle-game").value = game.name;
  }
  show("puzzle-remark", occupation(game) ?? (remark.game === game && remark.text));
  byId("give-up").hidden = !game.puzzle;
  byId("retry-puzzle").hidden = !game.posed || game.puzzle > 0;
  byId("resume-puzzle").hidden = state.tab !== "puzzles" || game.posed > 0 || !unfinishedPuzzle();
}

export async function work(task) {
  const { game } = state;
  if (state.tab !== "puzzles") wanted = null;
  if (wanted) return findPuzzle(task);
  if (!game.puzzle) return;
  const { end } = game.root;
  const { result } = await task.wait(describe(end));
  if (result) return finish(result === `p${game.root.side + 1}win` ? "Solved." : "This game is over.");
  if (game.tried) return answer(task, game.tried);
  if (givenUp === game) return showSolution(task, end);
  if (end.side !== game.root.side) return defend(task, end);
  // An address can claim anything.
  if ((await winningMoves(task, end, Math.max(0, movesLeft(end)))).length) return;
  game.posed = 0;
  finish(`There is no win in ${game.puzzle} here.`);
}

function finish(text) {
  remark = { game: state.game, text, isSolved: text === "Solved." };
  state.game.puzzle = 0;
  refresh();
}

async function findPuzzle(task) {
  const { name, moves } = wanted;
  const model = await task.wait(createGame(name));
  // The engine's files may still be on their way, and waiting for them is no part of the search.
  await go(task, model.root, { depth: 1 });
  // `scores` has no limit of its own, so the task is begun again, and then finds nothing wanted.
  const timer = setTimeout(() => {
    wanted = null;
    say(`No win in ${moves} turned up on this board. Try again, or try a shorter one.`);
    refresh();
  }, PATIENCE_MS);
  let found = null;
  try {
    while (!found) found = await compose(task, model, moves);
  } finally {
    clearTimeout(timer);
  }
  wanted = null;
  await pose(name, (await describe(found)).fen, moves);
}

function pose(name, start, moves) {
  return replaceGame(async () => {
    const game = await createGame(name, start);
    game.puzzle = game.posed = moves;
    remark = { game, text: `Find the one move that wins in ${moves}, whatever the reply.` };
    return { game, players: [HUMAN, HUMAN], analysis: "off" };
  });
}

async function answer(task, tried) {
  const { game, parent, move } = tried;
  const allowed = movesLeft(parent);
  const isRight = (await winningMoves(task, parent, allowed)).includes(move);
  const refutation = !isRight && (await refute(task, tried, allowed));
  game.tried = null;
  if (isRight) {
    say(`${moveName(game, move)} is right. Go on.`);
    advance(tried);
    return refresh();
  }
  say(`${moveName(game, move)} is not it. Try again.`);
  showLine(parent, [move, ...refutation.line], {
    title: refutation.text,
    isComplete: true,
    at: Math.min(2, 1 + refutation.line.length),
  });
}

/** The strongest of the replies that escape a win in the moves allowed. */
async function refute(task, tried, allowed) {
  const { game, move } = tried;
  const wrong = `${moveName(game, move)} does not win in ${allowed}`;
  if ((await task.wait(describe(tried))).result)
    return { line: [], text: `${wrong}: it ends the game without a win.` };
  const escapes = await savingMoves(task, tried, allowed - 1);
  let value = null;
  const onValue = (found) => (value = found);
  const reply = await go(task, tried, { movetime: REFUTATION_MS, searchmoves: escapes }, { onValue });
  const { mate, proven, line } = value?.line[0] === reply ? value : { line: [reply] };
  const answers = `${game.sides[tried.side]} answers ${moveName(game, reply)}`;
  // The search proves a win within so many moves, which is exact only if one fewer won't do.
  const slower = `wins, but in ${1 - mate}${-mate > allowed ? " at most" : ""}`;
  const outcome = mate > 0 ? `wins in ${mate}` : proven ? "holds the draw" : "is safe for now";
  const text =
    mate < 0
      ? `${moveName(game, move)} ${slower}: ${answers}. Find the win in ${allowed}.`
      : `${wrong}: ${answers} and ${outcome}.`;
  return { line: line.slice(0, 2 * Math.max(allowed, mate ?? 0)), text };
}

async function defend(task, node) {
  const [reply] = await Promise.all([bestDefence(task, node, movesLeft(node)), task.sleep(REPLY_MS)]);
  advance(node.after(reply));
  refresh();
}

async function showSolution(task, from) {
  const moves = [];
  let node = from;
  while (!(await task.wait(describe(node))).result) {
    const left = movesLeft(node);
    const move =
      node.side === node.game.root.side
        ? (await winningMoves(task, node, left))[0]
        : await bestDefence(task, node, left);
    if (!move) break;
    moves.push(move);
    node = node.after(move);
  }
  state.node = from;
  finish("The puzzle is over. Play on from here as you like.");
  showLine(from, moves, { title: "The solution.", isComplete: true, at: 0 });
}

for (let moves = 1; moves <= LONGEST_PUZZLE; moves++)
  byId("difficulty").add(new Option(`Win in ${moves}: ${DIFFICULTIES[moves - 1]}`, moves));
byId("difficulty").value = 2;
on("new-puzzle", "click", () => {
  wanted = { name: byId("puzzle-game").value, moves: Number(byId("difficulty").value) };
  state.isLive = false;
  drawPage();
  refresh();
});
on("give-up", "click", () => {
  givenUp = state.game;
  byId("board").focus();
  refresh();
});
on("retry-puzzle", "click", () => pose(state.game.name, state.game.start, state.game.posed));
on("resume-puzzle", "click", () => bringBack(unfinishedPuzzle()));
