"""How often a short 7x6 search without the book keeps the exact outcome of a random opening."""

import argparse
import itertools

from plyline import Engine, Limit
from plyline.grade.marks import wilson_interval
from plyline.jobs.sampling import Walk, seeded, take_walks


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--positions", type=int, default=1000)
    parser.add_argument("--movetime", type=int, default=10, metavar="MS")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    kept: dict[str, bool] = {}
    with Engine("connect4") as judge, Engine("connect4", options={"Book": False}) as player:
        for number in itertools.count():
            chance = seeded(options.seed, number)
            (setup,) = take_walks(judge, [Walk(chance, chance.randint(4, 12))])
            judge.set_position(setup.moves)
            solution = judge.solve(weak=True, all_moves=True)
            if len({verdict.outcome for verdict in solution.moves.values()}) < 2:
                continue
            player.new_game()
            player.set_position(setup.moves)
            move = player.play(Limit(movetime=options.movetime)).move
            is_kept = solution.moves[str(move)].outcome == solution.verdict.outcome
            kept.setdefault(str(judge.board()), is_kept)
            if len(kept) == options.positions:
                break
    low, high = wilson_interval(sum(kept.values()), len(kept))
    print(f"{sum(kept.values())} of {len(kept)} keep the outcome; 95%: {low:.1%} to {high:.1%}")


if __name__ == "__main__":
    main()
