"""The rates that training a model depends on: `solve_many`, one `solve`, and `label --generate`.

The positions are 10,000 seeded 7x6 endgames of 28 to 36 plies, ten times over. Each figure is the
median of some rounds, each with a new engine, in which the ways that are compared take turns.
With `--against DIR`, one `solve` is also timed in the checkout DIR, with its own release build.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from plyline import Engine, engine_path

LABEL = [sys.executable, "-m", "plyline", "label", "--generate", "10000"]
ONE_BY_ONE = """import sys, time, plyline
positions = sys.stdin.read().split()
with plyline.Engine("connect4") as engine:
    for half in (positions[::2], positions[1::2]):  # The first warms the table's pages.
        began = time.perf_counter()
        for position in half:
            CALLS
    print((time.perf_counter() - began) / len(half))"""


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def medians(rounds: int, ways: dict[str, Callable[[], float]]) -> dict[str, float]:
    results = [[way() for way in ways.values()] for _ in range(rounds)]
    return dict(zip(ways, map(statistics.median, zip(*results, strict=True)), strict=True))


def run(command: list[str]) -> float:
    with tempfile.TemporaryFile() as sink:
        return seconds(lambda: subprocess.run(command, stdout=sink, stderr=sink, check=True))


def solve_many(positions: Any) -> float:
    with Engine("connect4") as engine:
        return seconds(lambda: engine.solve_many(positions))


def one_by_one(positions: list[str], calls: str, checkout: Path | None) -> float:
    environment = dict(os.environ)
    if checkout:
        environment["PYTHONPATH"] = str(checkout / "scripts")
        environment.pop("PLYLINE_ENGINE", None)
    command = [sys.executable, "-c", ONE_BY_ONE.replace("CALLS", calls)]
    return float(
        subprocess.check_output(command, input=" ".join(positions).encode(), env=environment)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--against", type=Path, metavar="DIR")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        arrays, text = Path(folder) / "easy.npz", Path(folder) / "easy.txt"
        run([*LABEL, "--plies", "28-36", "--out", str(arrays)])
        records = map(json.loads, Path(f"{arrays}.jsonl").read_text().splitlines())
        packed = [record["position"].replace(" ", "") for record in records] * 10
        text.write_text("\n".join(packed))
        forms = {
            "text": packed,
            "lists of moves": [list(map(int, moves)) for moves in packed],
            "an array": np.tile(np.load(arrays)["boards"], (10, 1, 1)),
        }
        ways: dict[str, Callable[[], float]] = {
            "plyline solve": partial(run, [str(engine_path()), "solve", str(text)]),
            **{f"solve_many, {name}": partial(solve_many, x) for name, x in forms.items()},
        }
        times = medians(options.rounds, ways)
    for name, spent in times.items():
        print(
            f"{name:28}{len(packed) / spent:9,.0f} a second, {times['plyline solve'] / spent:.2f}"
        )

    apart = partial(one_by_one, packed[:2000], "engine.set_position(position); engine.solve()")
    ways = {
        "solve(position=)": partial(
            one_by_one, packed[:2000], "engine.solve(position=position)", None
        ),
        "set_position and solve": partial(apart, None),
    }
    if options.against:
        ways["the same, in DIR"] = partial(apart, options.against)
    for name, spent in medians(2 * options.rounds + 1, ways).items():
        print(f"{name:28}{spent * 1000:9.3f} ms")

    words = ["--plies", "30-34", "--all", "--boards"]
    (spent,) = medians(options.rounds, {"": partial(run, [*LABEL, *words])}).values()
    print(f"label --generate 10000 {' '.join(words)}: {spent:.2f} s")


if __name__ == "__main__":
    main()
