"""Runs a Python player, in the player's own process, and answers `PythonSeat` for it.

A class starts this dozens of times, so it imports little: `os.path` serves in place of `pathlib`.
"""

import contextlib
import functools
import importlib
import json
import os
import random
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import ModuleType
from typing import Any, NoReturn

from plyline.client.errors import InputError
from plyline.client.positions import Game, Setup, column_names
from plyline.client.turn import Turn, spell_move, turn_of
from plyline.client.values import Limit, View
from plyline.players import kaggle_agent


def main(engine: str, description: str, file: str, function: str) -> None:
    # The protocol moves to private descriptors, so the function's prints can't disturb it.
    commands = os.fdopen(os.dup(0), encoding="utf-8")
    replies = os.fdopen(os.dup(1), "w", encoding="utf-8", errors="replace", buffering=1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    sys.excepthook = _print_own_traceback
    sys.argv = [file]
    os.environ["PLYLINE_ENGINE"] = engine
    game = Game.from_description(description)
    try:
        module = _load(file)
        move = _function(module, function) if function else kaggle_agent.adapt(module, game)
    except InputError as error:
        replies.write(f"info string error file: {error}\nugiok\n")
        return

    for line in commands:
        match line.strip().partition(" "):
            case "ugi", _, _:
                replies.write("ugiok\n")
            case "go", _, request:
                turn, _ = _read(request, game)
                replies.write(f"bestmove {'_'.join(spell_move(move(turn)).split())}\n")
            case "scores", _, request:
                replies.write(_scores(module, *_read(request, game)))
            case _:
                break


def _read(request: str, game: Game) -> tuple[Turn, int]:
    """The turn, and the plies if scores are asked for."""
    board, terms, options, is_new_game, start, moves, legal = json.loads(request)
    if is_new_game:
        random.seed(options.get("Seed"))
        if numpy := sys.modules.get("numpy"):
            numpy.random.seed(random.Random(options.get("Seed")).getrandbits(32))
    limit = _limit(terms)
    view = View(Setup(start, tuple(moves.split())), board, tuple(legal.split()))
    return turn_of(game, view, limit, options), limit.depth or 0


@functools.lru_cache(maxsize=1)
def _limit(terms: str | int) -> Limit:
    return Limit(depth=terms) if isinstance(terms, int) else Limit.parse(terms.split())


def _scores(module: ModuleType, turn: Turn, plies: int) -> str:
    """Asks `scores(turn, plies)`, which may list the scores or map moves to them."""
    if not callable(function := getattr(module, "scores", None)):
        return _refusal("it has no function scores(turn, plies)")
    given = function(turn, plies)
    moves = column_names(turn.game, "zero") if turn.game.entry == "column" else turn.legal_moves
    if isinstance(given, Mapping):
        # In a mapping, a full column may as well be left out.
        full = {move: -1 for move in moves if move not in turn.legal_moves}
        scores = full | {spell_move(move): score for move, score in given.items()}
    elif isinstance(given, Iterable) and len(listed := list(given)) == len(moves):
        scores = dict(zip(moves, listed, strict=True))
    else:
        return _refusal(f"scores gave {given!r:.60}, not a list of {len(moves)} numbers or a dict")
    try:
        if all(score == int(score) for score in scores.values()):
            return f"scores {json.dumps({move: int(x) for move, x in scores.items()})}\n"
    except (TypeError, ValueError, OverflowError):
        pass
    return _refusal(f"scores gave {given!r:.80}, which are not all whole numbers")


def _refusal(cause: str) -> str:
    return f"info string error syntax: {' '.join(cause.split())}\nscores\n"


def _load(file: str) -> ModuleType:
    if not os.path.isfile(file):
        raise InputError(f"there is no file {file}")
    folder, name = os.path.split(path := os.path.realpath(file))
    if any(x.removesuffix(".py") in sys.stdlib_module_names for x in os.listdir(folder)):
        importlib.import_module("plyline.client.foresight")  # Before a `queue.py` hides Python's.
    sys.path.insert(0, folder)
    stem = os.path.splitext(name)[0]
    module_name = "plyline_player" if stem in sys.modules else stem
    loader = _FreshLoader(module_name, path)
    module = sys.modules[module_name] = ModuleType(module_name)
    module.__file__, module.__spec__ = path, ModuleSpec(module_name, loader, origin=path)
    loader.exec_module(module)
    # Kaggle's agents import it during their first move, when it would be too late to seed it.
    if re.search(rb"(?:import|from)\s+numpy\b", loader.get_data(path)):
        with contextlib.suppress(ImportError):
            importlib.import_module("numpy")
    return module


class _FreshLoader(SourceFileLoader):
    """Ignores `__pycache__`, which misses an edit that keeps a file's size and second."""

    def path_stats(self, path: str) -> NoReturn:
        raise OSError


def _function(module: ModuleType, name: str) -> Callable[[Turn], Any]:
    function: Callable[[Turn], Any] | None = getattr(module, name, None)
    if not callable(function):
        raise InputError(f"{os.path.basename(module.__file__ or '')} has no function {name}")
    return function


def _print_own_traceback(kind: type[BaseException], error: BaseException, _: object) -> None:
    """Only a few lines are kept, so they go to the player's own code and not to ours."""
    import traceback

    report = traceback.TracebackException.from_exception(error)
    ours = ("<", os.path.dirname(os.path.dirname(__file__)) + os.sep)
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(ours)]
    sys.stderr.write("".join(report.format()))
