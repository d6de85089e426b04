"""Measures what `match` costs for each ply, beyond the players' thinking.

Both players answer at random without a search, so the whole time counts against the referee:
its own work, the judge's, the players' reading of each position, start-up and the games file.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PLAYER = "plyline Player=lookahead Lookahead=0 Tiebreak=random Hash=1"


def measure(game: str, games: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "games.jsonl"
        command = [sys.executable, "-m", "plyline", "match", "--game", game, "--depth", "1"]
        command += [
            "--player",
            PLAYER,
            "--player",
            PLAYER,
            "--games",
            str(games),
            "--out",
            str(out),
        ]
        before, began = os.times(), time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        wall, after = time.perf_counter() - began, os.times()
        played = [json.loads(line) for line in out.read_text().splitlines()]
    plies = sum(len(record["moves"]) - record["opening_plies"] for record in played)
    cpu = sum(after[2:4]) - sum(before[2:4])
    print(f"{game}: {plies} plies, {1e3 * wall / plies:.3f} ms a ply ({1e3 * cpu / plies:.3f} CPU)")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000)
    for name in ("connect4", "checkers 5"):
        measure(name, parser.parse_args().games)
