"""Runs a Python player, in the player's own process, and answers `PythonSeat` for it."""

import importlib.util
import json
import os
import random
import sys
import traceback
from collections.abc import Callable, Iterable, Mapping
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

from plyline.client.errors import InputError
from plyline.client.positions import Game, Setup, column_names
from plyline.client.turn import Turn, spell_move, turn_of
from plyline.client.values import Limit
from plyline.client.view import View
from plyline.players import kaggle_agent


def main(engine: str, game_name: str, file: str, function: str) -> None:
    # The protocol moves to private descriptors, so the function's prints can't disturb it.
    commands = os.fdopen(os.dup(0), encoding="utf-8")
    replies = os.fdopen(os.dup(1), "w", encoding="utf-8", errors="replace", buffering=1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    sys.excepthook = _print_own_traceback
    sys.argv = [file]
    os.environ["PLYLINE_ENGINE"] = engine
    try:
        module = _load(Path(file))
        move = _function(module, function) if function else kaggle_agent.adapt(module)
    except InputError as error:
        replies.write(f"info string error file: {error}\nugiok\n")
        return

    game = Game.parse(game_name)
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
        if "numpy.random" in sys.modules:
            sys.modules["numpy.random"].seed(random.Random(options.get("Seed")).getrandbits(32))
    limit = Limit(depth=terms) if isinstance(terms, int) else Limit.parse(terms.split())
    view = View(Setup(start, tuple(moves.split())), board, tuple(legal.split()))
    return turn_of(game, view, limit, options), limit.depth or 0


def _scores(module: ModuleType, turn: Turn, plies: int) -> str:
    """Asks `scores(turn, plies)`, which may list the scores or map moves to them."""
    if not callable(function := getattr(module, "scores", None)):
        return _refusal("it has no function scores(turn, plies)")
    given = function(turn, plies)
    moves = turn.legal_moves if turn.game.is_checkers else column_names(turn.game, "zero")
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


def _load(file: Path) -> ModuleType:
    if not file.is_file():
        raise InputError(f"there is no file {file}")
    sys.path.insert(0, str(file.resolve().parent))
    module_name = "plyline_player" if file.stem in sys.modules else file.stem
    loader = _FreshLoader(module_name, str(file.resolve()))
    spec = importlib.util.spec_from_file_location(module_name, loader.path, loader=loader)
    assert spec
    module = sys.modules[module_name] = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    return module


class _FreshLoader(SourceFileLoader):
    """Ignores `__pycache__`, which misses an edit that keeps a file's size and second."""

    def path_stats(self, path: str) -> NoReturn:
        raise OSError


def _function(module: ModuleType, name: str) -> Callable[[Turn], Any]:
    function: Callable[[Turn], Any] | None = getattr(module, name, None)
    if not callable(function):
        raise InputError(f"{Path(module.__file__ or '').name} has no function {name}")
    return function


def _print_own_traceback(kind: type[BaseException], error: BaseException, _: object) -> None:
    """Only a few lines are kept, so they go to the player's own code and not to ours."""
    report = traceback.TracebackException.from_exception(error)
    ours = ("<", str(Path(__file__).parents[1]) + os.sep)
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(ours)]
    sys.stderr.write("".join(report.format()))
