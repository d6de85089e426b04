// Orders, scales and words for values, which search.js describes.

/** @type {(value: any) => number} Orders values: quick wins, slow wins, estimates, slow losses, quick losses. */
export const worth = ({ mate, cp }) => (mate === undefined ? cp : Math.sign(mate) * 1e6 - mate);

/** @type {(game: any, value: any) => number} The expected share of the points, from 0 to 1. strategy.md gives each game's scale. */
export function share(game, { mate, cp }) {
  if (mate !== undefined) return mate > 0 ? 1 : 0;
  const chance = (logOdds) => 1 / (1 + Math.exp(-logOdds));
  // A `lead` score stands for the leader's chance alone, and the rest for a draw.
  const lead = Math.abs(cp);
  const expected =
    game.traits.score === "lead" ? 0.5 + (Math.sign(cp) * chance(lead / 100 - 100 / lead)) / 2 : chance(cp / 100);
  return Math.max(0.01, Math.min(0.99, expected));
}

export const percent = (fraction) => `${Math.round(100 * fraction)}%`;

/** A value as a `kind`, as a `short` mark for the board, and in `long` words. */
export function spell(game, value) {
  const { mate, proven } = value;
  if (mate > 0) return { kind: "win", short: `W${mate}`, long: `wins in ${mate}` };
  if (mate < 0) return { kind: "loss", short: `L${-mate}`, long: `loses in ${-mate}` };
  if (proven) return { kind: "draw", short: "draw", long: "draws" };
  const expected = percent(share(game, value));
  return { kind: "estimate", short: `≈${expected}`, long: `expects about ${expected} of the points` };
}

/** `{share, proven}` of a position for one side, or null while nothing is known. */
export function standing(node, side) {
  const result = node.frame?.result;
  if (result) return { share: result === "draw" ? 0.5 : Number(result === `p${side + 1}win`), proven: true };
  if (!node.best) return null;
  const forMover = share(node.game, node.best);
  // That one move draws is no proof that none wins.
  const proven = node.best.mate !== undefined || (node.best.proven && (node.isDrawn || isSettled(node)));
  return { share: side === node.side ? forMover : 1 - forMover, proven };
}

/** Whether every move has its proof. */
export const isSettled = (node) => node.frame.moves.every(({ name }) => node.values.get(name)?.proven);

/** Each search starts shallow again, so a value only gives way to a better-founded one. */
export function betterFounded(known, fresh) {
  if (!known) return fresh;
  if (known.proven !== fresh.proven) return fresh.proven ? fresh : known;
  if (known.proven && worth(known) === worth(fresh)) {
    const { line } = fresh.line.length > known.line.length ? fresh : known;
    return { ...known, line, depth: Math.max(known.depth, fresh.depth) };
  }
  return fresh.depth >= known.depth ? fresh : known;
}
