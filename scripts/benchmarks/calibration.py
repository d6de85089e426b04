"""Whether a Connect Four `cp` score states the share of the points that the engine goes on to win.

The engine plays itself from seeded random openings, and each estimate is set beside the result.
"""

import argparse
import itertools
import math
import statistics
from collections.abc import Iterator

from plyline import Engine, Limit
from plyline.jobs.sampling import Walk, seeded, take_walks

POINTS = {"p1win": 1.0, "draw": 0.5, "p2win": 0.0}
BANDS = (0, 50, 100, 200, 300, 500, 3000)


def estimates(engine: Engine, seed: int, number: int, nodes: int) -> Iterator[tuple[int, float]]:
    """One game's estimates, each with the points of the side that it favoured."""
    chance = seeded(seed, number)
    (setup,) = take_walks(engine, [Walk(chance, chance.randint(2, 8))])
    engine.new_game()
    engine.set_position(setup.moves)
    for_first: list[int] = []
    while not engine.is_over():
        played = engine.play(Limit(nodes=nodes))
        score = played.info.score if played.info else None
        if score and score.cp is not None and not score.proven:
            for_first.append(score.cp if engine.p1_to_move() else -score.cp)
        engine.move(str(played.move))
    points = POINTS[str(engine.result())]
    return ((abs(cp), points if cp >= 0 else 1 - points) for cp in for_first)


def share(cp: float, scale: float = 100) -> float:
    return 1 / (1 + math.exp(-cp / scale))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", default="7x6,8x7,9x7")
    parser.add_argument("--games", type=int, default=200, help="on each size")
    parser.add_argument("--nodes", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    pairs: list[tuple[int, float]] = []
    for size in options.sizes.split(","):
        with Engine(f"connect4 {size}", options={"Book": False, "Hash": 1}) as engine:
            for number in range(options.games):
                pairs.extend(estimates(engine, options.seed, number, options.nodes))
    for least, most in itertools.pairwise(BANDS):
        if band := [(share(cp), points) for cp, points in pairs if least <= cp < most]:
            stated, won = map(statistics.fmean, zip(*band, strict=True))
            print(f"cp {least} to {most}: {len(band)} scores state {stated:.1%}, and won {won:.1%}")
    best = min(range(40, 300), key=lambda s: sum((share(cp, s) - won) ** 2 for cp, won in pairs))
    print(f"The curve that fits best is 1 / (1 + e^(-cp/{best}))")


if __name__ == "__main__":
    main()
