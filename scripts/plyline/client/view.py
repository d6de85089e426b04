"""Fetches the `View` of a position from an engine that serves as the judge."""

import itertools
from collections.abc import Sequence
from typing import cast

from plyline.client.engine import Engine, query_all
from plyline.client.positions import Game, Setup
from plyline.client.values import Result, View

_QUERIES = ("query fen", "query moves")
_LAST_QUERIES = ("query result", "query reason")


def start_judge(game: str | Game) -> Engine:
    """An engine that is only asked about the rules, and so needs no memory to speak of."""
    return Engine(game, options={"Hash": 1})


def look(judge: Engine, setup: Setup) -> View:
    """Leaves `judge` at `setup` without its knowing: set a position before any other call."""
    return _look(judge, setup, setup.command())


def look_on(judge: Engine, view: View, move: str) -> View:
    """The position after a legal move, where `view` is the last that `judge` was asked for."""
    return _look(judge, view.setup.after(move), f"move {move}")


def look_ahead(judge: Engine, parents: Sequence[View]) -> list[list[View]]:
    """For each of `parents`, the position after each of its legal moves. See `look`."""
    commands, setups = [], []
    for parent in parents:
        commands.append(parent.setup.command())
        for move in parent.legal:
            commands += (f"move {move}", *_QUERIES, "undo")
            setups.append(parent.setup.after(move))
    views = iter(_views(judge, commands, setups))
    return [list(itertools.islice(views, len(parent.legal))) for parent in parents]


def _look(judge: Engine, setup: Setup, command: str) -> View:
    board, legal = query_all(judge, (command, *_QUERIES), len(_QUERIES))
    if legal != "none":
        return View(setup, board, tuple(legal.split()))
    result, reason = query_all(judge, _LAST_QUERIES, len(_LAST_QUERIES))
    return View(setup, board, (), cast(Result, result), reason)


def _views(judge: Engine, commands: list[str], setups: list[Setup]) -> list[View]:
    answers = query_all(judge, commands, len(_QUERIES) * len(setups))
    found = list(zip(setups, answers[::2], answers[1::2], strict=True))
    ended = [setup for setup, _, legal in found if legal == "none"]
    commands = [line for setup in ended for line in (setup.command(), *_LAST_QUERIES)]
    endings = iter(query_all(judge, commands, len(_LAST_QUERIES) * len(ended)))
    return [
        View(setup, board, (), cast(Result, next(endings)), next(endings))
        if legal == "none"
        else View(setup, board, tuple(legal.split()))
        for setup, board, legal in found
    ]
