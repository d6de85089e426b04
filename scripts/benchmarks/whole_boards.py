"""Times `prove` against `solve weak`, checks the proof, and plays from the built-in book."""

import argparse
import random
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

from plyline import Engine, Limit


def prove(*words: object) -> None:
    began = time.perf_counter()
    command = [sys.executable, "-m", "plyline", "prove", *map(str, words)]
    subprocess.run(command, check=True)
    print(f"in {time.perf_counter() - began:.1f} s", flush=True)


def solve(game: str, megabytes: int) -> None:
    with Engine(game, options={"Hash": megabytes, "Book": False}) as engine:
        print("solve weak:", engine.solve(weak=True), flush=True)


def play(game: str, games: int, limit: Limit) -> None:
    """Each side that the outcome favours, against three opponents in turn.

    Those that search play one move in eight by chance, so that the games differ.
    """
    chance, results, slowest = random.Random(1), Counter[str](), 0.0
    opponents = {"random": None, "shallow": Limit(depth=4), "full": Limit(movetime=100)}
    with Engine(game) as engine, Engine(game) as opponent:
        outcome = engine.solve(weak=True).verdict.outcome
        sides = {"win": ["p1"], "loss": ["p2"]}.get(outcome, ["p1", "p2"])
        for number in range(games):
            side, (name, thought) = sides[number % len(sides)], list(opponents.items())[number % 3]
            engine.new_game()
            while not engine.is_over():
                if engine.p1_to_move() == (side == "p1"):
                    began, played = time.perf_counter(), engine.play(limit)
                    slowest, move = max(slowest, time.perf_counter() - began), played.move
                    score = played.info and played.info.score
                    results["unproved wins"] += outcome != "draw" and not (score and score.proven)
                elif not thought or chance.random() < 1 / 8:
                    move = chance.choice(engine.legal_moves())
                else:
                    move = opponent.play(thought, position=engine.moves).move
                engine.move(str(move))
            ends = {f"{side}win": "won", "draw": "drawn"}
            results[f"{ends.get(str(engine.result()), 'lost')} against {name}"] += 1
    print(f"{game}, a {outcome}: {dict(results)}; the slowest move took {slowest:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", help="such as 9x5; its proof goes into the current folder")
    parser.add_argument("steps", nargs="+", choices=("estimate", "solve", "prove", "check", "play"))
    parser.add_argument("--hash", type=int, default=1024, help="megabytes in all")
    parser.add_argument("--games", type=int, default=50)
    parser.add_argument("--movetime", type=int, metavar="MS", help="(default: a bare go)")
    options = parser.parse_args()
    game = f"connect4 {options.size}"
    proof = Path(f"{options.size}.proof")
    workers = ("--jobs", 2, "--hash", options.hash // 2)
    for step in options.steps:
        if step == "estimate":
            prove("--game", game, "--estimate", "--seconds", 10)
        elif step == "solve":
            solve(game, options.hash)
        elif step == "prove":
            prove("--game", game, "--out", proof, *workers)
        elif step == "check":
            prove("--check", proof, *workers)
        else:
            play(game, options.games, Limit(movetime=options.movetime))


if __name__ == "__main__":
    main()
