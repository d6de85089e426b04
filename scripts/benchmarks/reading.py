"""Times `plyline solve` on plain lines that cost almost nothing to solve, and shows its memory.

The lines are seeded games of 7x6 in which the side to move wins at once. Give several engines to
compare them. The table is 1 MB, so that the memory shown is the reader's.
"""

import argparse
import itertools
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from plyline import engine_path


def easy_lines(between: str) -> list[str]:
    """X has three discs in one column, and O's are in three others."""
    chance = random.Random(1)
    picks = (chance.sample("0123456", 4) for _ in range(1000))
    return [between.join((x, a, x, b, x, c)) + "\n" for x, a, b, c in picks]


def measure(engine: str, source: Path) -> tuple[float, float]:
    """CPU seconds and peak megabytes."""
    with tempfile.TemporaryFile() as answers:
        process = subprocess.Popen([engine, "solve", "--hash", "1", source], stdout=answers)
        _, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode:
        sys.exit(f"{engine} failed")
    unit = 1e6 if sys.platform == "darwin" else 1e3
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / unit


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engines", nargs="*", metavar="ENGINE")
    parser.add_argument("--sizes", type=int, nargs="+", default=[100_000, 1_000_000])
    options = parser.parse_args()
    print("    lines  moves   CPU s     MB  engine")
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "in.txt"
        for size, (name, between) in itertools.product(
            options.sizes, (("packed", ""), ("spaced", " "))
        ):
            with source.open("w") as file:
                file.writelines(itertools.islice(itertools.cycle(easy_lines(between)), size))
            for engine in options.engines or [str(engine_path())]:
                seconds, megabytes = measure(engine, source)
                print(f"{size:9} {name} {seconds:7.2f} {megabytes:6.1f}  {engine}")


if __name__ == "__main__":
    main()
