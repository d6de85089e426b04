"""Plays X from the empty 7x6 board against varied opponents. It should win every game."""

import argparse
import random
from collections import Counter

from plyline import Engine, Limit

OPPONENTS: dict[str, dict[str, str | int]] = {
    "perfect": {},
    "perfect after one random move": {},
    "level 5": {"Level": 5},
    "level 9": {"Level": 9},
    "lookahead 6": {"Player": "lookahead", "Lookahead": 6, "Tiebreak": "random"},
}


def reply(name: str, opponent: Engine, chance: random.Random) -> str:
    if OPPONENTS[name]:
        return str(opponent.play(Limit(movetime=1000)).move)
    if name != "perfect" and len(opponent.moves) == 1:
        return chance.choice(opponent.legal_moves())
    solution = opponent.solve(all_moves=True)
    return chance.choice(
        [m for m, verdict in solution.moves.items() if verdict == solution.verdict]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=20, help="against each opponent")
    games = parser.parse_args().games
    chance = random.Random(1)
    for name, options in OPPONENTS.items():
        results: Counter[str | None] = Counter()
        distinct = set()
        with Engine("connect4") as engine, Engine("connect4", options=options) as opponent:
            for _ in range(games):
                engine.new_game()
                while not engine.is_over():
                    if engine.p1_to_move():
                        engine.move(str(engine.play(Limit(movetime=1000)).move))
                    else:
                        opponent.set_position(engine.moves)
                        engine.move(reply(name, opponent, chance))
                results[engine.result()] += 1
                distinct.add(tuple(engine.moves))
        print(f"{name}: X won {results['p1win']} of {games}, in {len(distinct)} different games")


if __name__ == "__main__":
    main()
