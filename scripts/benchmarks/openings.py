"""Times `solve all` on random 7x6 openings, each on one thread and from an empty table (Linux).

An engine is timed through bare pipes, and BitBully (`pip install bitbully`), with its book, as a
call in this process. All must give the same scores.
"""

import argparse
import re
import statistics
import time
from collections.abc import Iterator

from responsiveness import Process

from plyline import Engine
from plyline.jobs.sampling import Walk, seeded, take_walks

CELLS = 42
# The totals are for positions of up to so many plies.
OPENING_PLIES = 14

# The seconds taken, and the score of each open column.
Answer = tuple[float, dict[int, int]]


def score(outcome: str, plies: str, played: int) -> int:
    size = 1 + (CELLS - played - int(plies or 0)) // 2
    return {"win": size, "draw": 0, "loss": -size}[outcome]


def ask_engine(binary: str, positions: list[str]) -> Iterator[Answer]:
    with Process(binary) as engine:
        for moves in positions:
            engine.ask(f"newgame connect4\nposition moves {moves}\nisready", "readyok")
            began = time.perf_counter()
            output = engine.ask("solve all", "solution")
            seconds = time.perf_counter() - began
            found = re.findall(r"^move (\d) (\w+) ?(\d*)", output, re.MULTILINE)
            yield seconds, {int(move): score(end, plies, len(moves)) for move, end, plies in found}


def ask_bitbully(positions: list[str]) -> Iterator[Answer]:
    from bitbully import BitBully, Board

    solver = BitBully(opening_book="12-ply-dist")
    for moves in positions:
        solver.reset_transposition_table()
        board = Board([int(move) for move in moves])
        began = time.perf_counter()
        scores = solver.score_all_moves(board)
        yield time.perf_counter() - began, scores


def first_answer(binary: str) -> tuple[float, float]:
    """The seconds from the start of the process to an answer from its book, and its megabytes."""
    began = time.perf_counter()
    with Process(binary) as engine:
        engine.ask("newgame connect4\nposition moves 332415\nsolve all", "solution")
        return time.perf_counter() - began, engine.peak_megabytes()


def report(name: str, positions: list[str], answers: list[Answer]) -> None:
    by_ply: dict[int, list[float]] = {}
    for moves, (seconds, _) in zip(positions, answers, strict=True):
        by_ply.setdefault(len(moves), []).append(1e3 * seconds)
    means = (f"{ply}: {statistics.mean(times):.2f}" for ply, times in sorted(by_ply.items()))
    early = sorted(each for ply in by_ply if ply <= OPENING_PLIES for each in by_ply[ply])
    print(f"{name}\n  mean ms by ply  {'  '.join(means)}")
    print(
        f"  {len(early)} positions to {OPENING_PLIES} plies: {sum(early):.0f} ms in all,",
        f"95% within {early[round(0.95 * (len(early) - 1))]:.1f} ms, the worst {early[-1]:.1f} ms",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binaries", nargs="+", help="builds of plyline")
    parser.add_argument("--bitbully", action="store_true", help="time BitBully too")
    parser.add_argument("--each", type=int, default=40, help="positions of each length")
    parser.add_argument(
        "--plies", type=int, default=OPENING_PLIES, help="lengths are from 0 to this"
    )
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    walks = [
        Walk(seeded(options.seed, number), number % (options.plies + 1))
        for number in range(options.each * (options.plies + 1))
    ]
    with Engine("connect4 7x6", command=options.binaries[:1]) as engine:
        positions = ["".join(setup.moves) for setup in take_walks(engine, walks)]

    solvers = {binary: ask_engine(binary, positions) for binary in options.binaries}
    if options.bitbully:
        solvers["BitBully"] = ask_bitbully(positions)
    agreed: dict[str, dict[int, int]] = {}
    for name, solver in solvers.items():
        answers = list(solver)
        for moves, (_, scores) in zip(positions, answers, strict=True):
            if agreed.setdefault(moves, scores) != scores:
                raise SystemExit(f"{name} gives {scores} for '{moves}', not {agreed[moves]}")
        report(name, positions, answers)
        if name in options.binaries:
            seconds, megabytes = zip(*(first_answer(name) for _ in range(21)), strict=True)
            print(
                f"  start-up to a first answer: median {1e3 * statistics.median(seconds):.1f} ms,",
                f"{statistics.median(megabytes):.1f} MB resident",
            )


if __name__ == "__main__":
    main()
