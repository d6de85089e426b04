"""Prints seeded random Connect Four positions that cost a solver a given number of nodes.

Each line is `MOVES SCORE NODES`, as `scripts/bench` reads it. No side can win at once in any of
them, nor is forced to block.
"""

import argparse
import itertools

from solvers import COLUMNS

from plyline import Engine, Limit, engine_path
from plyline.jobs.sampling import Walk, seeded, take_walks


def is_quiet(engine: Engine) -> bool:
    scores = engine.scores(2).values()
    return not engine.is_over() and 100 not in scores and list(scores).count(50) > 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", help="like 9x5")
    parser.add_argument("--count", type=int, default=20)
    parser.add_argument("--least", type=int, default=100_000, metavar="NODES")
    parser.add_argument("--most", type=int, default=6_000_000, metavar="NODES")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--solver", help="the build whose cost counts, if not this one")
    options = parser.parse_args()
    columns, rows = map(int, options.size.split("x"))
    plies, found = float(max(6, columns * rows - 34)), set[str]()
    game, solver = f"connect4 {options.size}", options.solver or str(engine_path())
    with Engine(game) as walker, Engine(game, command=[solver], options={"Book": False}) as engine:
        for number in itertools.count():
            chance = seeded(options.seed, number)
            (setup,) = take_walks(walker, [Walk(chance, round(plies) + chance.randint(-1, 1))])
            moves = "".join(COLUMNS[int(move)] for move in setup.moves)
            engine.new_game()
            engine.set_position(setup.moves)
            if moves in found or not is_quiet(engine):
                continue
            solution = engine.solve(Limit(nodes=options.most))
            # The length follows what the positions cost. Those that cost too much waste most.
            if solution.verdict.outcome == "unknown":
                plies += 1.5
            elif solution.nodes < options.least:
                plies = max(2, plies - 0.2)
            else:
                left = columns * rows - len(moves) - (solution.verdict.plies or 0)
                score = solution.verdict.rank()[0] * (1 + left // 2)
                print(moves, score, solution.nodes, flush=True)
                found.add(moves)
                if len(found) == options.count:
                    break


if __name__ == "__main__":
    main()
