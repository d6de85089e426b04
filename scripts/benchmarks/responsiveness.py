"""Measures start-up, the delay after `stop`, speed and peak memory, on one thread (Linux)."""

import argparse
import os
import random
import re
import statistics
import subprocess
import time
from pathlib import Path
from types import TracebackType

HASH_MB = 64
GAMES = ("checkers 5", "checkers 16", "connect4", "connect4 9x7", "connect4 20x20")


class Process:
    """Bare pipes, so that no client's work is counted."""

    def __init__(self, binary: str) -> None:
        without_tables = {**os.environ, "PLYLINE_TABLES": os.devnull + ".absent"}
        pipe = subprocess.PIPE
        self.child = subprocess.Popen(
            [binary], stdin=pipe, stdout=pipe, text=True, bufsize=1, env=without_tables
        )

    def __enter__(self) -> "Process":
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.child.communicate("stop\n")

    def ask(self, commands: str, prefix: str) -> str:
        """All output up to the end of the first line that starts with `prefix`."""
        assert self.child.stdin and self.child.stdout
        print(commands, file=self.child.stdin)
        output = ""
        for line in self.child.stdout:
            output += line
            if line.startswith(prefix):
                return output
        raise RuntimeError("the engine has exited")

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self.child.pid}/status").read_text()
        return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024


def spread(seconds: list[float]) -> str:
    return f"median {1e3 * statistics.median(seconds):.2f} ms, worst {1e3 * max(seconds):.2f} ms"


def start_up(binary: str) -> float:
    began = time.perf_counter()
    with Process(binary) as engine:
        engine.ask("isready", "readyok")
        return time.perf_counter() - began


def stop_delay(engine: Process) -> float:
    engine.ask("newgame\ngo infinite\nisready", "readyok")
    time.sleep(random.uniform(0.01, 0.1))
    began = time.perf_counter()
    engine.ask("stop", "bestmove")
    return time.perf_counter() - began


def speed(engine: Process, limit: str, milliseconds: int) -> str:
    engine.ask(f"newgame\ngo {limit}\nisready", "readyok")
    time.sleep(milliseconds / 1000)
    rates = re.findall(r"nps (\d+)", engine.ask("stop", "bestmove"))
    return f"{int(rates[-1]) / 1e6:.1f} million nodes a second"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="a release build of plyline")
    parser.add_argument("--repeats", type=int, default=20)
    parser.add_argument("--movetime", type=int, default=2000, metavar="MS")
    arguments = parser.parse_args()
    repeats, movetime = range(arguments.repeats), arguments.movetime

    print("start-up to readyok:", spread([start_up(arguments.binary) for _ in repeats]))
    for game in GAMES:
        with Process(arguments.binary) as engine:
            options = f"setoption name Hash value {HASH_MB}\nsetoption name Book value false"
            engine.ask(f"{options}\nnewgame {game}\nisready", "readyok")
            print(game)
            print("  stop to bestmove:", spread([stop_delay(engine) for _ in repeats]))
            # A depth limit alone is the bare alpha-beta search, without solver or traps.
            print("  plain search:", speed(engine, "depth 200", movetime))
            print("  full strength:", speed(engine, f"movetime {2 * movetime}", movetime))
            engine.ask(f"solve movetime {movetime}", "solution")
            print(f"  peak memory with Hash {HASH_MB}: {engine.peak_megabytes():.1f} MB")


if __name__ == "__main__":
    main()
