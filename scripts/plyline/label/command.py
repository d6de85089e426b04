"""The `label` command."""

import argparse
import importlib
import itertools
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from plyline import arguments
from plyline.client.bulk import solver_arguments
from plyline.client.engine import Engine
from plyline.client.errors import InputError
from plyline.client.positions import Game
from plyline.jobs.executor import Executor, open_executor
from plyline.jobs.inputs import Entry, Spelling, read_positions
from plyline.jobs.journal import Journal, Record, line_prefix
from plyline.jobs.sampling import typical_length
from plyline.label import games, resume, stream
from plyline.label.seal import Seal
from plyline.label.work import Labels, Recipe
from plyline.reports.files import replacing
from plyline.terminal import note, progress

_MESSAGES_SHOWN = 10
_TABLES = (".csv", ".tsv", ".xls", ".xlsx", ".ods", ".parquet")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    number = arguments.whole_number
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument(
        "file", nargs="?", type=Path, metavar="FILE", help="one position a line; - for stdin"
    )
    source.add_argument("--generate", type=number(1), metavar="N", help="make N positions")
    parser.add_argument(
        "--play",
        type=number(1, 10),
        metavar="LEVEL",
        help="generate distinct positions from the engine's games at this level, not at random",
    )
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
        "--out",
        type=Path,
        metavar="FILE",
        help="JSON Lines, or arrays if it ends in .npz; resumed if it exists (default: stdout)",
    )
    parser.add_argument("--distinct", action="store_true", help="never repeat a position")
    parser.add_argument("--all", action="store_true", help="add each move's verdict")
    parser.add_argument("--boards", action="store_true", help="add each board, as BOARD SIDE")
    parser.add_argument("--weak", action="store_true", help="outcomes without distances")
    parser.add_argument("--nodes", type=number(1), metavar="N", help="give up after N nodes")
    parser.add_argument("--movetime", type=number(1), metavar="MS", help="give up after MS")
    arguments.add_solver_options(parser)
    arguments.add_workers(parser)


def run(options: argparse.Namespace) -> int:
    if (options.plies or options.play) and not options.generate:
        raise InputError(f"{'--play' if options.play else '--plies'} goes with --generate")
    if options.play:
        options.distinct = options.boards = True
    records_path = options.out
    if options.out and options.out.suffix.lower() in _TABLES and not options.out.exists():
        raise InputError(
            f"`label` writes JSON Lines or arrays, so end {options.out.stem} in .jsonl or .npz. "
            "For a table of positions and verdicts, run `plyline solve FILE > OUT.tsv`."
        )
    if wants_arrays := options.out and options.out.suffix.lower() == ".npz":
        records_path = _records_beside(options.out)
        options.all = options.boards = True
    # Started as the workers' solvers will be, so that a wrong option is reported once and early.
    with Engine(options.game, options=dict(arguments.solver_options(options))) as engine:
        recipe, settings = _recipe(options, engine.game, bool(wants_arrays))
    results = [records_path, *[options.out] * bool(wants_arrays)]
    seal = Seal(options.file, results, [settings, options.generate, vars(Spelling.of(options))])
    if counts := seal.counts():
        note(f"{options.out} is finished already")
        return _sum_up(options, *counts)
    listed = _read_file(options, recipe) if options.file else None

    with (
        Journal(records_path, "label", settings, free=resume.LIMITS) as journal,
        open_executor(options.jobs, options.scheduler) as executor,
    ):
        earlier, entries = _take_up(journal, settings, listed, options.generate, executor, recipe)
        if unknowns := earlier.unknowns:
            resume.retry(journal, unknowns, stream.labelled(executor, recipe, unknowns.values()))
        total = options.generate
        if options.file and options.file.is_file() and sys.stderr.isatty() and not options.distinct:
            total = sum(1 for _ in _read_file(options, recipe))
        done, bad = _append(journal, stream.labelled(executor, recipe, entries), earlier, total)
        if wants_arrays:
            _save_arrays(options.out, journal, settings)
        seal.write(done, bad)
    return _sum_up(options, done, bad)


def _sum_up(options: argparse.Namespace, done: int, bad: int) -> int:
    if done < (options.generate or 0):
        note(f"only {done:,} different positions were found")
    if options.out or bad or not done:
        note(f"positions labelled: {done - bad:,}" + (f"; bad lines: {bad:,}" if bad else ""))
    return 1 if bad else 0


def _recipe(options: argparse.Namespace, game: Game, estimates: bool) -> tuple[Recipe, Record]:
    """The work, and the settings that tell its results from another run's."""
    notation = options.notation or "zero"
    length = typical_length(game)
    plies = options.plies or (length // 3, length)
    flags = {name: getattr(options, name) for name in ("weak", "all", *resume.LIMITS, "boards")}
    chosen = flags | {"notation": notation != "zero" and notation, "distinct": options.distinct}
    settings = {"game": str(game)} | {name: value for name, value in chosen.items() if value}
    if options.generate:
        settings |= {"seed": options.seed, "plies": plies}
    if options.play:
        settings["play"] = options.play
    engine_options = {"Notation": notation, **dict(arguments.solver_options(options))}
    recipe = Recipe(
        game=game,
        solver_arguments=solver_arguments(game, engine_options, **flags),
        notation=notation,
        seed=options.seed,
        plies=plies,
        distinct=options.distinct,
        level=options.play,
        estimates=estimates,
        prefix=line_prefix("label", settings),
    )
    return recipe, settings


def _read_file(options: argparse.Namespace, recipe: Recipe) -> Iterator[Entry]:
    spelling = Spelling.of(options)
    entries = read_positions(options.file, recipe.game, spelling, boards=recipe.distinct)
    # Read now, so that a file that is refused whole leaves no output behind.
    entries = itertools.chain(list(itertools.islice(entries, 1)), entries)
    return stream.without_repeats(entries, set(), is_endless=False) if recipe.distinct else entries


def _take_up(
    journal: Journal,
    settings: Record,
    listed: Iterator[Entry] | None,
    count: int,
    executor: Executor,
    recipe: Recipe,
) -> tuple[resume.Earlier, Iterator[Entry]]:
    """What the file holds already, and the positions still to come: `listed`, or `count` in all."""
    if listed is not None:
        earlier = resume.review(journal, listed, settings, recipe)
        return earlier, itertools.chain(earlier.held, listed)
    if not recipe.distinct:
        earlier = resume.review(journal, None, settings, recipe)
        return earlier, stream.generated(executor, recipe, range(earlier.done + 1, count + 1))
    if recipe.level:
        earlier = resume.review(journal, None, settings, recipe)
        candidates = games.played(executor, recipe, earlier.last_line)
        entries = stream.without_repeats(candidates, earlier.boards, is_endless=True)
    else:
        candidates = stream.generated(executor, recipe, range(1, stream.ENDLESS))
        entries = stream.without_repeats(candidates, set(), is_endless=True)
        earlier = resume.review(journal, entries, settings, recipe)
    return earlier, itertools.islice(entries, max(count - earlier.done, 0))


def _append(
    journal: Journal, batches: Iterable[Labels], earlier: resume.Earlier, total: int | None
) -> tuple[int, int]:
    """Returns the number of records in the file, and that of the bad ones."""
    done, bad = earlier.done, earlier.bad
    shown: set[str] = set()
    with progress("positions", total, done) as advance:
        for labels in batches:
            journal.append(labels.text)
            errors = (f"line {number}: {cause}" for number, cause in labels.errors)
            for message in (*sorted(labels.warnings), *errors):
                if message not in shown and len(shown) < _MESSAGES_SHOWN:
                    shown.add(message)
                    note(message)
            done, bad = done + labels.count, bad + len(labels.errors)
            advance(labels.count, f"{bad} bad" if bad else "")
    return done, bad


def _records_beside(arrays: Path) -> Path:
    """Arrays can't be added to, so the run itself is kept in a results file beside them."""
    importlib.import_module("plyline.training.arrays")  # Asks for NumPy before the work.
    records = Path(f"{arrays}.jsonl")
    if arrays.exists() and not records.exists():
        raise InputError(
            f"{arrays} is left as it is: {records.name}, from which a run resumes, is not beside "
            "it. Choose another --out."
        )
    return records


def _save_arrays(path: Path, journal: Journal, settings: Record) -> None:
    from plyline.training.arrays import save_labels

    with replacing(path) as draft:
        if rows := save_labels(draft, journal.recover(), settings):
            note(f"{rows:,} positions have estimates in place of proofs; see `move_proved`")


def _plies(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"([0-9]{1,3})(?:-([0-9]{1,3}))?", text)
    if not found or int(found[1]) > int(found[2] or found[1]):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number or a range, such as 14-30")
    return int(found[1]), int(found[2] or found[1])
