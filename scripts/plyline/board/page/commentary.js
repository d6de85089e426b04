// Says what the moves of a line do, by comparing the threats that the engine reports before and
// after each. Every node given here must have its frame.

import { captureName, squareName } from "./names.js";

const threatsOf = ({ frame }, side) =>
  frame.threats.filter((threat) => threat.side === side).map(({ square }) => square);

/** Whether a disc can land on the square in this position. */
const isOpen = ({ frame }, square) => frame.moves.some(({ to }) => to === square);

/** What the move to `node` does, as phrases. */
export function deeds(node) {
  const { game, parent, frame } = node;
  const [mover, other] = [parent.side, node.side];
  const { from, to, removes } = node.effect;
  const phrase = (squares, before, after = "") =>
    squares.length > 0 && `${before} ${squares.map((square) => squareName(game, square)).join(" and ")}${after}`;
  const [own, theirs, theirsBefore] = [threatsOf(node, mover), threatsOf(node, other), threatsOf(parent, other)];
  const made = own.filter((square) => !threatsOf(parent, mover).includes(square));
  const capture = captureName(node);

  let phrases;
  if (frame.result) {
    const outcome = { draw: "draws", [`p${mover + 1}win`]: "wins" }[frame.result] ?? "loses";
    phrases = [capture, frame.reason === "blocked" ? `${outcome}: ${game.sides[other]} has no move` : outcome];
  } else if (!game.traits.line) {
    const saved = theirsBefore.filter((square) => !theirs.includes(square === from ? to : square) && !removes.includes(to));
    phrases = [
      capture,
      phrase(saved, "saves"),
      phrase(made, "threatens to take"),
      phrase(theirs, "leaves", " to be taken"),
    ];
  } else {
    phrases = [
      theirsBefore.includes(to) && "blocks",
      phrase(
        own.filter((square) => isOpen(node, square)),
        "threatens to win at",
      ),
      phrase(
        made.filter((square) => !isOpen(node, square)),
        "makes a threat for later at",
      ),
      phrase(
        theirs.filter((square) => isOpen(node, square)),
        `lets ${game.sides[other]} win at`,
      ),
    ];
  }
  return phrases.filter(Boolean);
}

/** A sentence on the threat with which a line is won, or null. `nodes` begins before its first move. */
export function decidingThreat(nodes) {
  const [start, turn, end] = [nodes[0], nodes.at(-2), nodes.at(-1)];
  if (!turn || end.frame.result !== `p${turn.side + 1}win`) return null;
  const { game } = end;
  const square = end.effect.removes[0] ?? end.effect.to;
  const stands = (node) => threatsOf(node, turn.side).includes(square);
  if (!stands(turn)) return null;

  const step = nodes.findLastIndex((node) => node !== end && !stands(node)) + 1;
  const origin = step ? `arises with move ${step}` : "stands already";
  const what = `${game.traits.line ? "at" : "to take"} ${squareName(game, square)}`;
  const sentence = `The threat that decides is ${game.sides[turn.side]}'s ${what}. It ${origin}`;
  if (!game.hasDrops || turn === start) return `${sentence}.`;
  const defence = turn.parent;
  const loser = game.sides[defence.side];
  if (!isOpen(defence, square)) return `${sentence}, and ${loser} plays beneath it with move ${nodes.length - 2}.`;
  const isDouble = threatsOf(defence, turn.side).filter((other) => isOpen(defence, other)).length > 1;
  return isDouble ? `${sentence}, and ${loser} can't block two at once.` : `${sentence}.`;
}
