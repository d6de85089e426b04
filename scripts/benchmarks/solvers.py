"""Runs plyline and its peers in turn on files of Connect Four positions, and compares them.

A file has `MOVES` or `MOVES SCORE` on each line, with packed columns. They count from 1, unless
the file has a column 0; letters count from `a`, and `startpos` is the empty board. Every answer
is checked against the file's score, or else against plyline's, and a wrong one sets the exit
status. Each solver is one process for each file, so it keeps its table from line to line.

Times are wall-clock medians, less the time that the solver takes on empty input. The ratio is a
solver's time over that of the first row.
"""

import argparse
import os
import re
import shlex
import signal
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from plyline import Engine, engine_path
from plyline.jobs.sampling import Walk, seeded, take_walks

COLUMNS = "123456789jklmnopqrst"
ROW = "{:<28}{:<20}{:>9}{:>14}{:>7}{:>8}{:>7}"


@dataclass(frozen=True)
class Run:
    scores: list[str]
    seconds: float
    nodes: int | None
    megabytes: float
    stopped: bool


def read_set(path: Path, first: int | None) -> tuple[list[str], list[str]]:
    """Each position's moves from 1, and its score or nothing."""
    lines = (line.partition("#")[0].split() for line in path.read_text("utf-8-sig").splitlines())
    rows = [(words[0].replace("startpos", ""), "".join(words[1:2])) for words in lines if words]
    if any("0" in moves for moves, _ in rows):
        from_zero = str.maketrans("0123456789", COLUMNS[:10])
        rows = [(moves.translate(from_zero), score) for moves, score in rows]
    return [moves for moves, _ in rows[:first]], [score for _, score in rows[:first]]


def run(command: list[str], positions: list[str], most_seconds: float | None = None) -> Run:
    with (
        tempfile.TemporaryFile("w+") as source,
        tempfile.TemporaryFile("w+") as answers,
        tempfile.TemporaryFile("w+") as log,
    ):
        source.writelines(moves + "\n" for moves in positions)
        source.seek(0)
        environment = {**os.environ, "RUST_LOG": "info"}
        began = time.perf_counter()
        process = subprocess.Popen(
            command, stdin=source, stdout=answers, stderr=log, env=environment
        )
        stopper = threading.Timer(
            most_seconds or threading.TIMEOUT_MAX, lambda: os.kill(process.pid, signal.SIGKILL)
        )
        stopper.daemon = True
        stopper.start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        stopped = most_seconds is not None and seconds >= most_seconds
        stopper.cancel()
        process.returncode = os.waitstatus_to_exitcode(status)
        answers.seek(0)
        log.seek(0)
        if process.returncode and not stopped:
            sys.exit(f"{shlex.join(command)} failed: {log.read(1000)}")
        scores = ["".join(line.split()[-1:]) for line in answers if line.endswith("\n")]
        nodes = re.findall(r"nodes (\d+)", log.read())
    megabytes = usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)
    return Run(scores, seconds, int(nodes[-1]) if nodes else None, megabytes, stopped)


def take_turns(
    solvers: dict[str, list[str]], positions: list[str], patience: float | None
) -> dict[str, Run]:
    """One run of each solver, so that a slow spell of the machine hits them alike."""
    runs: dict[str, Run] = {}
    most_seconds = None
    for name, command in solvers.items():
        runs[name] = run(command, positions, most_seconds)
        if patience and most_seconds is None:
            most_seconds = patience * runs[name].seconds
    return runs


def compare(path: Path, solvers: dict[str, list[str]], options: argparse.Namespace) -> bool:
    """Prints a row for each solver, and returns whether all were right."""
    positions, given = read_set(path, options.first)
    start_up = {name: min(run(solvers[name], []).seconds for _ in range(3)) for name in solvers}
    rounds = [take_turns(solvers, positions, options.patience) for _ in range(options.runs)]
    ours = next(iter(rounds[0].values()))
    expected = [score or own for score, own in zip(given, ours.scores, strict=True)]
    baseline, all_right = 0.0, True
    for name in solvers:
        runs = [each[name] for each in rounds]
        seconds = max(statistics.median(each.seconds for each in runs) - start_up[name], 1e-3)
        baseline = baseline or seconds
        wrong = max(wrong_answers(each, expected) for each in runs)
        all_right &= wrong == 0
        nodes = "" if runs[0].nodes is None else f"{runs[0].nodes:,}"
        figures = (f"{seconds:.3f}", nodes, f"{runs[0].megabytes:.0f}", f"{seconds / baseline:.2f}")
        label = f"{path.stem} ({len(positions)})"
        note = next((f"  stopped after {len(each.scores)}" for each in runs if each.stopped), "")
        print(ROW.format(label, name, *figures, wrong) + note, flush=True)
    return all_right


def wrong_answers(done: Run, expected: list[str]) -> int:
    owed = len(done.scores) if done.stopped else len(expected)
    return owed - sum(map(str.__eq__, done.scores, expected))


def generate(game: str, plies: range, count: int, seed: int) -> Iterator[str]:
    """Random games in which no move wins, or allows a win at once."""
    chances = (seeded(seed, number) for number in range(count))
    walks = [Walk(chance, chance.choice(plies)) for chance in chances]
    with Engine(game) as engine:
        for setup in take_walks(engine, walks):
            yield "".join(COLUMNS[int(move)] for move in setup.moves) or "startpos"


def peer(text: str) -> tuple[str, list[str]]:
    if text == "bitbully":
        return text, [sys.executable, str(Path(__file__).with_name("bitbully_peer.py"))]
    name, _, command = text.partition("=")
    if not command:
        raise ValueError(text)
    return name, shlex.split(command)


def plies_range(text: str) -> range:
    least, _, most = text.partition("-")
    if not (plies := range(int(least), int(most or least) + 1)):
        raise ValueError(text)
    return plies


def main() -> None:
    parser = argparse.ArgumentParser(
        "scripts/bench", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("files", nargs="*", type=Path, metavar="FILE")
    add("--game", default="connect4", help="like 'connect4 9x5' (default: 7x6)")
    add(
        "--peer",
        action="append",
        default=[],
        type=peer,
        help="NAME=COMMAND for a solver that speaks Pons's format and may print 'nodes N' on "
        "stderr, or bitbully, which must be installed",
    )
    add("--first", type=int, metavar="N", help="only the first N positions of each file")
    add("--runs", type=int, default=1, metavar="N", help="take the median of N runs")
    add("--patience", type=float, metavar="R", help="stop a peer at R times plyline's time")
    add("--hash", default="64", metavar="MB", help="plyline's table (default: 64)")
    add("--threads", default="1", metavar="N,N", help="a row of plyline for each number")
    add("--book", action="store_true", help="let plyline use its opening book")
    add("--generate", type=int, metavar="N", help="print N seeded positions instead")
    add("--plies", type=plies_range, default="15-24", metavar="A-B", help="their length (15-24)")
    add("--seed", type=int, default=1)
    options = parser.parse_args()

    if options.generate:
        for moves in generate(options.game, options.plies, options.generate, options.seed):
            print(moves)
        return
    if not options.files or options.runs < 1:
        parser.error("give a file of positions and at least one run, or --generate")
    own = [str(engine_path()), "solve", "--pons", "--game", options.game, "--hash", options.hash]
    own += [] if options.book else ["--no-book"]
    solvers = {f"plyline x{n}": [*own, "--threads", n] for n in options.threads.split(",")}
    solvers.update(options.peer)
    print(ROW.format("set", "solver", "seconds", "nodes", "MB", "ratio", "wrong"))
    try:
        right = [compare(path, solvers, options) for path in options.files]
    except OSError as error:
        sys.exit(str(error))
    sys.exit(not all(right))


if __name__ == "__main__":
    main()
