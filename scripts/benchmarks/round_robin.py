"""Measures a whole round robin of quick players, confined and not, and a 4-ply search in Python.

The round robin's time includes starting every player, and writing the games and the reports.
The package is compiled to bytecode first, as pip leaves it.
"""

import argparse
import compileall
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import plyline
from plyline import Turn

SUBMISSIONS = {
    "don't think": "import random\ndef move(t): return random.choice(t.legal_moves)",
    "try each move": "import random\ndef move(t):\n"
    "    return random.choice([x for x in t.legal_moves if t.play(x).winner] or t.legal_moves)",
}


def round_robin(kind: str, players: int, *flags: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        for number in range(players):
            (home / "class" / str(number)).mkdir(parents=True)
            (home / "class" / str(number) / "player.py").write_text(SUBMISSIONS[kind])
        command = [sys.executable, "-m", "plyline", "match", "--depth", "1", *flags]
        command += [f"--{name}={home / name}" for name in ("out", "csv", "html")]
        before, began = os.times(), time.perf_counter()
        subprocess.run([*command, f"--players={home / 'class'}"], check=True, capture_output=True)
        wall, cpu = time.perf_counter() - began, sum(os.times()[2:4]) - sum(before[2:4])
        games = (home / "out").read_text().splitlines()
    if any('"forfeit"' in game for game in games):
        sys.exit("a player forfeited, so the time means nothing")
    print(
        f"{players} that {kind}, {len(games)} games:", *flags, f"{wall:.1f} s ({cpu:.1f} s of CPU)"
    )
    return wall


def leaves(turn: Turn, plies: int) -> int:
    return sum(leaves(turn.play(move), plies - 1) for move in turn.legal_moves) if plies else 1


def search(game: str) -> None:
    times = []
    for _ in range(5):
        turn, began = Turn.at(game=game), time.perf_counter()
        count = leaves(turn, 4)
        times.append(time.perf_counter() - began)
    print(f"{game}, all {count} lines of 4 plies: {1e3 * statistics.median(times):.0f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=30)
    compileall.compile_dir(plyline.__path__[0], quiet=1)
    for name in SUBMISSIONS:
        players = parser.parse_args().players
        ratio = round_robin(name, players, "--unconfined") / round_robin(name, players)
        print(f"confined, they play at {ratio:.2f} of the unconfined rate")
    for name in ("connect4", "checkers 5"):
        search(name)
