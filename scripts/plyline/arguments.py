"""Command-line arguments that several commands share."""

import argparse
import math
from collections.abc import Callable, Iterable
from pathlib import Path

from plyline.client.errors import InputError
from plyline.client.positions import NOTATIONS
from plyline.client.values import Limit

DEFAULT_GAME = "connect4"
_PLAYER_HELP = (
    "`plyline`, a UGI engine's command, uci:COMMAND, pons:COMMAND, py:FILE:FUNCTION, "
    "kaggle:FILE, codingame:COMMAND or java:FOLDER; then any Name=value options. "
    "Give it once for each player."
)


def whole_number(least: int, most: int = 10**15) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isascii() and text.isdigit() and least <= int(text) <= most):
            raise argparse.ArgumentTypeError(f"{text!r} is not a number from {least} to {most:,}")
        return int(text)

    return parse


def seconds(text: str) -> float:
    try:
        if 0 < float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds above 0")


def add_game(parser: argparse.ArgumentParser, default: str | None = DEFAULT_GAME) -> None:
    parser.add_argument(
        "--game",
        default=default,
        help="such as 'connect4', 'connect4 9x7 connect 5' or 'checkers 5' (default: connect4)",
    )


def add_players(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--player", action="append", help=_PLAYER_HELP)
    parser.add_argument(
        "--players",
        type=Path,
        metavar="DIR_OR_ZIP",
        help="every submission in a folder or a zip, under its name",
    )
    confinement = parser.add_mutually_exclusive_group()
    confinement.add_argument(
        "--memory",
        type=whole_number(32, 1 << 20),
        default=1024,
        metavar="MB",
        help="the cap on each submission (default: 1024)",
    )
    confinement.add_argument(
        "--unconfined", action="store_true", help="run the submissions with your own rights"
    )


def add_reports(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reports")
    group.add_argument("--json", type=Path, metavar="FILE", help="for programs")
    group.add_argument("--csv", type=Path, metavar="FILE", help="for spreadsheets")
    group.add_argument("--html", type=Path, metavar="FILE", help="as one web page")


def add_spelling(parser: argparse.ArgumentParser) -> None:
    """All but `--notation` go to the engine's reader unseen, since it knows their values."""
    group = parser.add_argument_group("how to read the input; a refusal names the choices")
    group.add_argument("--notation", choices=NOTATIONS, help="of columns (default: from zero)")
    group.add_argument("--format", help="what a line holds, such as moves or scored")
    group.add_argument("--column", metavar="NAME", help="the position's field, or its number")
    group.add_argument("--order", help="how a list of cells runs, such as rows or columns")
    group.add_argument("--turn", help="what a field of the turn means, or who began")


def add_seed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--seed", type=int, default=1, metavar="N", help="of all random choices (default: 1)"
    )


def add_move_limits(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("limits on each move")
    group.add_argument("--depth", type=whole_number(0), metavar="PLIES")
    group.add_argument("--nodes", type=whole_number(0), metavar="N")
    group.add_argument("--movetime", type=whole_number(0), metavar="MS")
    group.add_argument(
        "--timeout",
        type=seconds,
        default=30,
        metavar="SECONDS",
        help="to start up, and for a move that has no time limit (default: 30)",
    )


def move_limit(options: argparse.Namespace, default: Limit) -> Limit:
    given = Limit(depth=options.depth, nodes=options.nodes, movetime=options.movetime)
    return default if given == Limit() else given


def add_workers(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("where the work runs").add_mutually_exclusive_group()
    group.add_argument(
        "--jobs",
        type=whole_number(1, 1024),
        default=1,
        metavar="N",
        help="local workers (default: 1)",
    )
    group.add_argument("--scheduler", metavar="ADDRESS", help="a running Dask cluster")


def add_solver_options(parser: argparse.ArgumentParser, megabytes: int | None = None) -> None:
    group = parser.add_argument_group("each worker's solver")
    usual = f"(default: {megabytes or 64})"
    group.add_argument("--hash", type=whole_number(1), default=megabytes, metavar="MB", help=usual)
    group.add_argument("--tables", metavar="DIR", help="the folder of endgame tables")


def solver_options(options: argparse.Namespace) -> tuple[tuple[str, str], ...]:
    chosen = {"Hash": options.hash, "TablePath": options.tables}
    return tuple((name, str(value)) for name, value in chosen.items() if value is not None)


def check_outputs(outputs: Iterable[Path | None], spare: Iterable[Path | None]) -> None:
    """Refuses, before the work and not after it, a path that is unusable or another file's."""
    taken = [path.resolve() for path in spare if path]
    for path in filter(None, outputs):
        if path.is_dir() or not path.resolve().parent.is_dir():
            raise InputError(f"can't write {path}: it must be a file in a folder that exists")
        if path.resolve() in taken:
            raise InputError(f"{path} is named twice, and would be overwritten")
        taken.append(path.resolve())
