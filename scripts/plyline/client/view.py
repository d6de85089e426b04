"""Fetches the `View` of a position from an engine that serves as the judge.

All that is asked of a judge goes through its `pipeline`, so another object can stand in for it.
"""

import itertools
from collections.abc import Sequence
from typing import cast

from plyline.client.dialogue import responses
from plyline.client.engine import Engine
from plyline.client.given import DESCRIBE, GivenToPlyline, Position, setup_read
from plyline.client.positions import Game, Setup
from plyline.client.values import Result, View

_QUERIES = ("query fen", "query moves")
_LAST_QUERIES = ("query result", "query reason")


def start_judge(game: str | Game) -> Engine:
    """An engine that is only asked about the rules, and so needs no memory to speak of."""
    return Engine(game, options={"Hash": 1})


def describe(judge: Engine) -> GivenToPlyline:
    return GivenToPlyline(judge.pipeline(DESCRIBE, "response", len(DESCRIBE)))


def read_position(judge: Engine, position: Position) -> Setup:
    """What `set_position` would set, in the judge's notation."""
    spelled = describe(judge).spell(position)
    if isinstance(spelled, Setup):
        return spelled
    return setup_read(judge.pipeline(spelled, "readok", 1))


def query_all(judge: Engine, commands: Sequence[str], count: int) -> list[str]:
    """The answers to the `count` queries among `commands`."""
    return responses(judge.pipeline(commands, "response", count)) if count else []


def look(judge: Engine, setup: Setup) -> View:
    return _views(judge, [setup.command(), *_QUERIES], [setup])[0]


def look_on(judge: Engine, view: View, move: str) -> View:
    """The position after a legal move, where `view` is the last that `judge` was asked for."""
    return _views(judge, [f"move {move}", *_QUERIES], [view.setup.after(move)])[0]


def boards_along(judge: Engine, setup: Setup) -> list[str]:
    """The board before the first of the moves, and after each."""
    steps = (Setup(setup.board).command(), *(f"move {move}" for move in setup.moves))
    return query_all(judge, [x for step in steps for x in (step, "query fen")], len(steps))


def look_ahead(judge: Engine, parents: Sequence[View]) -> list[list[View]]:
    """For each of `parents`, the position after each of its legal moves."""
    commands, setups = [], []
    for parent in parents:
        commands.append(parent.setup.command())
        for move in parent.legal:
            commands += (f"move {move}", *_QUERIES, "undo")
            setups.append(parent.setup.after(move))
    views = iter(_views(judge, commands, setups))
    return [list(itertools.islice(views, len(parent.legal))) for parent in parents]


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
