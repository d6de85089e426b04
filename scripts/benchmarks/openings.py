"""Times `solve all` on random 7x6 openings, each on one thread and from an empty table."""

import argparse
import time

from plyline import Engine
from plyline.jobs.sampling import Walk, seeded, take_walks


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--positions", type=int, default=600)
    parser.add_argument("--plies", type=int, default=14, help="lengths are spread from 0 to this")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    walks = [
        Walk(seeded(options.seed, number), number % (options.plies + 1))
        for number in range(options.positions)
    ]
    results = []
    with Engine("connect4 7x6") as engine:
        for setup in take_walks(engine, walks):
            engine.new_game()
            engine.set_position(setup.moves)
            began = time.perf_counter()
            nodes = engine.solve(all_moves=True).nodes
            results.append((time.perf_counter() - began, nodes, "".join(setup.moves)))
    results.sort()
    for name, share in (("median", 0.5), ("95%", 0.95), ("99%", 0.99), ("worst", 1)):
        seconds, nodes, moves = results[round(share * (len(results) - 1))]
        print(f"{name:<8}{seconds:7.3f} s{nodes:>12,} nodes  {moves}")
    print(f"under 1 s: {sum(seconds < 1 for seconds, _, _ in results) / len(results):.1%}")


if __name__ == "__main__":
    main()
