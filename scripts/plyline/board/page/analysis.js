// Asks the engine for values. A value is from the mover's side: `{mate}` for a forced result,
// `{cp: 0, proven: true}` for a draw, or else an estimate `{cp}`.

const FIRST_LOOK_MS = 300;
const GRAPH_POINT_MS = 50;
const LINE_MS = 2000;
const LONG_LOOK_MS = 30000;

/** Fills in the frames' `values` and `best` while `isWanted()`, and calls `onNews` as they grow. */
export async function analyse(engine, game, ply, isWanted, onNews) {
  const frame = game.known(ply);
  if (frame.moves.length) await search(engine, game, ply, frame.moves.length, FIRST_LOOK_MS, onNews);
  // In checkers `solve` ignores the game's history, so only `go` tells the truth there.
  if (isWanted() && !game.isCheckers && !isSettled(frame)) await solve(engine, game, ply, onNews);

  // Backwards, so that each search finds the later positions in the hash table.
  for (let other = game.moves.length; other >= 0 && isWanted(); other--) {
    const { moves, best } = await game.frame(engine, other);
    if (moves.length && !best && isWanted()) await search(engine, game, other, 1, GRAPH_POINT_MS, onNews);
  }
  onNews();
  if (!isWanted()) return;
  if (!isSettled(frame)) await search(engine, game, ply, frame.moves.length, LONG_LOOK_MS, onNews);
  // `solve` gives values without lines.
  else if (frame.best?.line.length === 1) await search(engine, game, ply, 1, LINE_MS, onNews);
}

export function isSettled(frame) {
  return frame.moves.every(({ name }) => frame.values.get(name)?.proven);
}

/** Orders values: quick wins, slow wins, estimates, slow losses, quick losses. */
export function worth({ mate, cp }) {
  return mate === undefined ? cp : Math.sign(mate) * 1e6 - mate;
}

export function describe({ mate, cp, proven }) {
  if (mate !== undefined) {
    const [kind, letter, moves] = mate > 0 ? ["win", "W", mate] : ["loss", "L", -mate];
    return { kind, short: `${letter}${moves}`, long: `${kind} in ${moves}` };
  }
  if (proven && cp === 0) return { kind: "draw", short: "draw", long: "draw" };
  const signed = String(cp).replace("-", "−");
  return { kind: "estimate", short: `≈${signed}`, long: `about ${signed} (an estimate)` };
}

/** Searches at a level, and resolves to the move. */
export async function think(engine, position, level, lines, milliseconds, onInfo) {
  const commands = [
    `setoption name Level value ${level}`,
    `setoption name MultiPV value ${lines}`,
    position,
    `go movetime ${milliseconds}`,
  ];
  return (await engine.work(commands, "bestmove", onInfo)).at(-1).split(" ")[1];
}

function search(engine, game, ply, lines, milliseconds, onNews) {
  const frame = game.known(ply);
  return think(engine, game.position(ply), 10, lines, milliseconds, (info) => {
    const [, unit, amount, pv] = info.match(/ score (cp|mate) (-?\d+).* pv (.+)/) ?? [];
    if (!pv) return;
    const depth = Number(info.match(/ depth (\d+)/)?.[1] ?? 0);
    const proven = unit === "mate" || info.includes(" wdl ");
    record(frame, { [unit]: Number(amount), proven, depth, line: pv.split(" ") });
    onNews();
  });
}

async function solve(engine, game, ply, onNews) {
  const frame = game.known(ply);
  const commands = [game.position(ply), `solve all movetime ${FIRST_LOOK_MS}`];
  for (const reply of await engine.work(commands, "solution")) {
    const [, move, outcome, plies] = reply.match(/^move (\S+) (win|loss|draw) ?(\d*)/) ?? [];
    if (!move) continue;
    const moves = Math.ceil(plies / 2) * (outcome === "win" ? 1 : -1);
    const value = outcome === "draw" ? { cp: 0 } : { mate: moves };
    record(frame, { ...value, proven: true, depth: Infinity, line: [move] });
  }
  onNews();
}

/** Each search starts shallow again, so a value only gives way to a better-founded one. */
function record(frame, value) {
  const known = frame.values.get(value.line[0]);
  if (known?.proven && value.proven && worth(known) === worth(value)) {
    known.depth = Math.max(known.depth, value.depth);
    if (value.line.length > known.line.length) known.line = value.line;
  } else if (!known || (known.proven === value.proven ? known.depth <= value.depth : value.proven)) {
    frame.values.set(value.line[0], value);
  }
  const byMerit = (a, b) => worth(b) - worth(a) || b.line.length - a.line.length;
  [frame.best] = [...frame.values.values()].sort(byMerit);
}
