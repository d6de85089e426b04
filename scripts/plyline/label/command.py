"""The `label` command."""

import argparse
import contextlib
import itertools
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from plyline import arguments
from plyline.client.engine import Engine
from plyline.client.errors import InputError
from plyline.client.positions import Game
from plyline.jobs.executor import open_executor
from plyline.jobs.inputs import Entry, Spelling, count_positions, is_same_text, read_positions
from plyline.jobs.journal import Journal, Record, line_prefix
from plyline.jobs.sampling import typical_length
from plyline.label.work import MAX_ECHO, Batch, Labels, Recipe, label_batch
from plyline.terminal import note, progress

_BATCH_SECONDS = 0.25
_MOST_LINES_A_BATCH = 4096
_MOST_TEXT_A_BATCH = 1 << 20
_MESSAGES_SHOWN = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    number = arguments.whole_number
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument(
        "file", nargs="?", type=Path, metavar="FILE", help="one position a line; - for stdin"
    )
    source.add_argument("--generate", type=number(1), metavar="N", help="N random positions")
    parser.add_argument(
        "--plies",
        type=_plies,
        metavar="A-B",
        help="the length of generated positions (default: the last two thirds of a game)",
    )
    arguments.add_seed(parser)
    arguments.add_game(parser)
    arguments.add_spelling(parser)
    parser.add_argument(
        "--out", type=Path, metavar="FILE", help="resumed if it exists (default: stdout)"
    )
    parser.add_argument("--all", action="store_true", help="add each move's verdict")
    parser.add_argument("--boards", action="store_true", help="add each board, as BOARD SIDE")
    parser.add_argument("--weak", action="store_true", help="outcomes without distances")
    parser.add_argument("--nodes", type=number(1), metavar="N", help="give up after N nodes")
    parser.add_argument("--movetime", type=number(1), metavar="MS", help="give up after MS")
    arguments.add_solver_options(parser)
    arguments.add_workers(parser)


def run(options: argparse.Namespace) -> int:
    if options.plies and not options.generate:
        raise InputError("--plies goes with --generate")
    # Started as the workers' solvers will be, so that a wrong option is reported once and early.
    with Engine(options.game, options=dict(arguments.solver_options(options))) as engine:
        recipe, settings = _recipe(options, engine.game)
    source = options.file, recipe.game, Spelling.of(options)
    lines = read_positions(*source) if options.file else None

    with contextlib.ExitStack() as stack:
        journal = stack.enter_context(Journal(options.out, "label", settings))
        done, bad = _resume(journal, lines)
        pace = _Pace()
        if lines is None:
            batches = pace.generated(recipe, range(done + 1, options.generate + 1))
        else:
            batches = pace.listed(recipe, lines)
        total = options.generate or (count_positions(*source) if sys.stderr.isatty() else None)
        executor = stack.enter_context(open_executor(options.jobs, options.scheduler))
        shown: set[str] = set()
        with progress("positions", total, done) as advance:
            for labels in executor.map(label_batch, batches):
                journal.append(labels.text)
                pace.learn(labels)
                errors = (f"line {number}: {cause}" for number, cause in labels.errors)
                for message in (*sorted(labels.remarks), *errors):
                    if message not in shown and len(shown) < _MESSAGES_SHOWN:
                        shown.add(message)
                        note(message)
                done, bad = done + labels.count, bad + len(labels.errors)
                advance(labels.count, f"{bad} bad" if bad else "")
    if options.out or bad or not done:
        note(f"positions labelled: {done - bad:,}" + (f"; bad lines: {bad:,}" if bad else ""))
    return 1 if bad else 0


def _recipe(options: argparse.Namespace, game: Game) -> tuple[Recipe, Record]:
    """The work, and the settings that tell its results from another run's."""
    notation = options.notation or "zero"
    length = typical_length(game)
    plies = options.plies or (length // 3, length)
    chosen = {name: getattr(options, name) for name in ("weak", "all", "nodes", "movetime")}
    words = ["--game", str(game), "--notation", notation, "--format", "protocol"]
    for name, value in (chosen | {"hash": options.hash}).items():
        if value:
            words += [f"--{name}"] if value is True else [f"--{name}", str(value)]

    chosen |= {"boards": options.boards, "notation": notation != "zero" and notation}
    settings = {"game": str(game)} | {name: value for name, value in chosen.items() if value}
    if options.generate:
        settings |= {"seed": options.seed, "plies": plies}
    recipe = Recipe(
        game=game,
        solver_arguments=tuple(words),
        tables=options.tables,
        all_moves=options.all,
        boards=options.boards,
        notation=notation,
        seed=options.seed,
        plies=plies,
        prefix=line_prefix("label", settings),
    )
    return recipe, settings


def _plies(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"([0-9]{1,3})(?:-([0-9]{1,3}))?", text)
    if not found or int(found[1]) > int(found[2] or found[1]):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number or a range, such as 14-30")
    return int(found[1]), int(found[2] or found[1])


def _resume(journal: Journal, lines: Iterator[Entry] | None) -> tuple[int, int]:
    """Skips the lines already labelled. Returns their number, and that of the bad ones."""
    done = bad = 0
    for done, record in enumerate(journal.recover(), 1):
        stored = str(record.get("position"))
        number, text, *_ = next(lines, (None, "")) if lines else (done, stored)
        if number != record.get("line") or not is_same_text(stored, text[:MAX_ECHO]):
            raise journal.refusal(f"its record {done} is not the input's position {done}")
        bad += "error" in record
    if done:
        note(f"resuming after {done:,} positions")
    return done, bad


class _Pace:
    """Sizes batches by the time that the last took: big if easy, and small enough to share."""

    def __init__(self) -> None:
        self._size = 1

    def learn(self, labels: Labels) -> None:
        fitting = labels.count * _BATCH_SECONDS / max(labels.seconds, 1e-6)
        self._size = max(1, int(min(fitting, 4 * self._size, _MOST_LINES_A_BATCH)))

    def generated(self, recipe: Recipe, numbers: range) -> Iterator[Batch]:
        while taken := numbers[: self._size]:
            numbers = numbers[len(taken) :]
            yield Batch(recipe, taken)

    def listed(self, recipe: Recipe, lines: Iterator[Entry]) -> Iterator[Batch]:
        while True:
            taken, room = [], _MOST_TEXT_A_BATCH
            for line in itertools.islice(lines, self._size):
                taken.append(line)
                if (room := room - len(line[2])) < 0:
                    break
            if not taken:
                return
            yield Batch(recipe, taken)
