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

from plyline.client.positions import Game, Setup, column_names
from plyline.client.turn import Turn, spell_move, turn_of
from plyline.client.values import Limit, View
from plyline.players.kaggle_agent import Agent
from plyline.players.unfit import Unfit


def main(engine: str, description: str, file: str, function: str) -> None:
    # The protocol moves to private descriptors, so the function's prints can't disturb it.
    commands = os.fdopen(os.dup(0), encoding="utf-8")
    replies = os.fdopen(os.dup(1), "w", encoding="utf-8", errors="replace", buffering=1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    sys.excepthook = _print_own_traceback
    sys.argv = [file]
    if engine:
        os.environ["PLYLINE_ENGINE"] = engine
    elif function:
        from plyline.players.lent_rules import borrow_rules

        borrow_rules(commands, replies)

    game = Game.from_description(description)
    try:
        move, scores = _load(file, function)
        replies.write("answer null\n")
        while (request := commands.readline().partition(" "))[0] in ("go", "scores"):
            turn, plies = _read(request[2], game)
            answer = spell_move(move(turn)) if request[0] == "go" else _scores(scores, turn, plies)
            replies.write(f"answer {json.dumps(answer)}\n")
    except Unfit as fault:
        replies.write(f"refusal {json.dumps(str(fault))}\n")
        commands.readline()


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


def _scores(function: Callable[[Turn, int], Any] | None, turn: Turn, plies: int) -> dict[str, int]:
    """The function may list the scores, or map moves to them."""
    if not callable(function):
        raise Unfit("it has no function scores(turn, plies)")
    given = function(turn, plies)
    columns = column_names(turn.game, "zero") if turn.game.entry == "column" else ()
    moves = [*columns, *(move for move in turn.legal_moves if move not in columns)]
    if isinstance(given, Mapping):
        # In a mapping, a full column may as well be left out.
        full = {move: -1 for move in moves if move not in turn.legal_moves}
        scores = full | {spell_move(move): score for move, score in given.items()}
    elif isinstance(given, Iterable) and len(listed := list(given)) == len(moves):
        scores = dict(zip(moves, listed, strict=True))
    else:
        raise Unfit(f"its scores were {given!r:.60}, not a list of {len(moves)} numbers")
    with contextlib.suppress(TypeError, ValueError, OverflowError):
        if all(score == int(score) for score in scores.values()):
            return {move: int(score) for move, score in scores.items()}
    raise Unfit(f"its scores were {given!r:.80}, which are not all whole numbers")


def _load(file: str, function: str) -> tuple[Callable[[Turn], Any], Any]:
    """What gives its move, and what gives its scores if anything does."""
    if not os.path.isfile(file):
        raise Unfit(f"there is no file {file}")
    # Kaggle's agents import it during their first move, when it would be too late to seed it.
    with contextlib.suppress(ImportError), open(file, "rb") as source:
        if re.search(rb"(?:import|from)\s+numpy\b", source.read()):
            importlib.import_module("numpy")
    if not function:
        return Agent(file).move, None
    if function == "Player":
        from plyline.players.assignment import Classes, QuietLoader

        QuietLoader.serve(os.path.dirname(os.path.realpath(file)))
        classes = Classes(_import(file, QuietLoader))
        return classes.move, classes.scores
    module = _import(file, _FreshLoader)
    if not callable(getattr(module, function, None)):
        raise Unfit(f"{os.path.basename(file)} has no function {function}")
    return getattr(module, function), getattr(module, "scores", None)


def _import(file: str, loader_class: type[SourceFileLoader]) -> ModuleType:
    folder, name = os.path.split(path := os.path.realpath(file))
    if any(x.removesuffix(".py") in sys.stdlib_module_names for x in os.listdir(folder)):
        importlib.import_module("plyline.client.foresight")  # Before a `queue.py` hides Python's.
    sys.path.insert(0, folder)
    stem = os.path.splitext(name)[0]
    module_name = "plyline_player" if stem in sys.modules else stem
    loader = loader_class(module_name, path)
    module = sys.modules[module_name] = ModuleType(module_name)
    module.__file__, module.__spec__ = path, ModuleSpec(module_name, loader, origin=path)
    loader.exec_module(module)
    return module


class _FreshLoader(SourceFileLoader):
    """Ignores `__pycache__`, which misses an edit that keeps a file's size and second."""

    def path_stats(self, path: str) -> NoReturn:
        raise OSError


def _print_own_traceback(kind: type[BaseException], error: BaseException, _: object) -> None:
    """Only a few lines are kept, so they go to the player's own code and not to ours."""
    import traceback

    report = traceback.TracebackException.from_exception(error)
    ours = ("<", os.path.dirname(os.path.dirname(__file__)) + os.sep)
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(ours)]
    sys.stderr.write("".join(report.format()))
