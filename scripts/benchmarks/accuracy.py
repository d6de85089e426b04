"""How often a short search without the book keeps the exact outcome of a Connect Four opening.

The openings are seeded random ones of 7x6, or those of a file. Its lines are the packed moves from
0 (or `startpos`) and then a score for each column, whose sign gives the outcome.
"""

import argparse
import itertools
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from plyline import Engine, Limit, engine_path
from plyline.grade.marks import wilson_interval
from plyline.jobs.sampling import Walk, seeded, take_walks

# The moves of an opening, and those of its next moves that keep the outcome.
Opening = tuple[list[str], set[str]]


def random_openings(seed: int) -> Iterator[Opening]:
    """Distinct ones of 4 to 12 plies, whose moves differ in outcome."""
    seen: set[str] = set()
    with Engine("connect4") as judge:
        for number in itertools.count():
            chance = seeded(seed, number)
            (setup,) = take_walks(judge, [Walk(chance, chance.randint(4, 12))])
            judge.set_position(setup.moves)
            solution = judge.solve(weak=True, all_moves=True)
            outcome, board = solution.verdict.outcome, str(judge.board())
            keepers = {move for move, after in solution.moves.items() if after.outcome == outcome}
            if len(keepers) < len(solution.moves) and board not in seen:
                seen.add(board)
                yield list(setup.moves), keepers


def known_openings(path: Path) -> Iterator[Opening]:
    for moves, *scores in map(str.split, path.read_text().splitlines()):
        signs = [max(-1, min(1, int(score))) for score in scores]
        keepers = {str(column) for column, sign in enumerate(signs) if sign == max(signs)}
        yield list(moves.replace("startpos", "")), keepers


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--positions", type=int, default=1000)
    parser.add_argument("--movetime", type=int, default=10, metavar="MS")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--known", nargs=2, metavar=("SIZE", "FILE"))
    parser.add_argument("--peer", action="append", default=[], help="another build to compare")
    options = parser.parse_args()
    size, file = options.known or ("7x6", None)
    openings = known_openings(Path(file)) if file else random_openings(options.seed)
    kept = dict.fromkeys([str(engine_path()), *options.peer], 0)
    asked = 0
    with ExitStack() as stack:
        players = {
            path: stack.enter_context(
                Engine(f"connect4 {size}", command=[path], options={"Book": False})
            )
            for path in kept
        }
        for moves, keepers in itertools.islice(openings, options.positions):
            asked += 1
            for path, player in players.items():
                player.new_game()
                player.set_position(moves)
                kept[path] += player.play(Limit(movetime=options.movetime)).move in keepers
    for path, count in kept.items():
        low, high = wilson_interval(count, asked)
        print(f"{path}: {count} of {asked} keep the outcome; 95%: {low:.1%} to {high:.1%}")


if __name__ == "__main__":
    main()
