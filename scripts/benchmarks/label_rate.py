"""Compares `label` with `plyline solve` on easy positions, and shows its memory at two sizes.

The positions are 10,000 seeded 7x6 endgames of 28 to 36 plies, repeated to fill each file.
Both commands write to a file.
Memory is the peak of the largest Python process, since the engine's is set by `Hash`.
"""

import argparse
import itertools
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from plyline import engine_path

LABEL = [sys.executable, "-m", "plyline", "label"]


def timed(command: list[str], out: Path) -> tuple[float, float, float]:
    """Seconds, CPU seconds, and peak megabytes."""
    began, cpu_before, peak = time.perf_counter(), sum(os.times()[2:4]), 0
    with (
        out.open("wb") as sink,
        psutil.Popen(command, stdout=sink, stderr=subprocess.DEVNULL) as process,
    ):
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children()]
                peak = max([peak, *(p.memory_info().rss for p in family if p.name() != "plyline")])
            with suppress(psutil.TimeoutExpired):
                process.wait(0.1)
    if process.returncode:
        sys.exit(f"{command} failed")
    return time.perf_counter() - began, sum(os.times()[2:4]) - cpu_before, peak / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--jobs", nargs="+", default=["1", "2"])
    parser.add_argument("--plies", default="28-36")
    options = parser.parse_args()
    generated = subprocess.check_output([*LABEL, "--generate", "10000", "--plies", options.plies])
    lines = [json.loads(x)["position"].replace(" ", "") + "\n" for x in generated.splitlines()]

    print("positions  jobs  solve/s  label/s  ratio  by CPU  label MB")
    with tempfile.TemporaryDirectory() as folder:
        source, out = Path(folder) / "in.txt", Path(folder) / "out.jsonl"
        for size, jobs in itertools.product(options.sizes, options.jobs):
            source.write_text("".join(itertools.islice(itertools.cycle(lines), size)))
            solve, solve_cpu, _ = timed(
                [str(engine_path()), "solve", str(source), "--threads", jobs], out
            )
            label, label_cpu, memory = timed([*LABEL, str(source), "--jobs", jobs], out)
            rates = f"{size / solve:8.0f} {size / label:8.0f} {solve / label:6.2f}"
            print(f"{size:9} {jobs:>5} {rates} {solve_cpu / label_cpu:7.2f} {memory:9.0f}")


if __name__ == "__main__":
    main()
