"""Times `prove` against `solve weak`, checks the proof, and plays from its book."""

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


def play(game: str, book: Path, is_first: bool, games: int) -> None:
    """The opponent searches too, but plays one move in five by chance."""
    chance, results = random.Random(1), Counter[str]()
    with Engine(game, options={"BookPath": book}) as engine, Engine(game) as opponent:
        for _ in range(games):
            engine.new_game()
            while not engine.is_over():
                opponent.set_position(engine.moves)
                if engine.p1_to_move() == is_first:
                    move = engine.play(Limit(nodes=500_000)).move
                elif chance.random() < 0.2:
                    move = chance.choice(engine.legal_moves())
                else:
                    move = opponent.play(Limit(nodes=5_000)).move
                engine.move(str(move))
            results[str(engine.result())] += 1
    print(f"with the book, as p{2 - is_first}:", dict(results))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", help="such as 9x5; its proof and book go into the current folder")
    parser.add_argument("steps", nargs="+", choices=("estimate", "solve", "prove", "check", "play"))
    parser.add_argument("--hash", type=int, default=1024, help="megabytes in all")
    options = parser.parse_args()
    game = f"connect4 {options.size}"
    proof, book = Path(f"{options.size}.proof"), Path(f"{options.size}.book")
    workers = ("--jobs", 2, "--hash", options.hash // 2)
    for step in options.steps:
        if step == "estimate":
            prove("--game", game, "--estimate", "--seconds", 10)
        elif step == "solve":
            solve(game, options.hash)
        elif step == "prove":
            prove("--game", game, "--out", proof, *workers)
        elif step == "check":
            prove("--check", proof, "--book", book, *workers)
        else:
            play(game, book, "outcome loss" not in proof.read_text(encoding="utf-8"), 20)


if __name__ == "__main__":
    main()
