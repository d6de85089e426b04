"""All that the rules say about a position, fetched together."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple, cast

from plyline.client.engine import Engine, pipeline
from plyline.client.errors import EngineError
from plyline.client.positions import Game, Setup
from plyline.client.values import Result

_QUERIES = ("query fen", "query moves")
_LAST_QUERIES = ("query result", "query reason")


class View(NamedTuple):
    """`board` is `BOARD SIDE`. With no `legal` move, the game has a `result` and a `reason`."""

    setup: Setup
    board: str
    legal: tuple[str, ...]
    result: Result | None = None
    reason: str | None = None


def start_judge(game: str | Game) -> Engine:
    """An engine that is only asked about the rules, and so needs no memory to speak of."""
    return Engine(game, options={"Hash": 1})


def look(judge: Engine, setup: Setup) -> View:
    """Leaves `judge` at no known position, as does `look_ahead`."""
    return _views(judge, [setup.command(), *_QUERIES], [setup])[0]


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
    answers = _ask(judge, commands, len(_QUERIES) * len(setups))
    found = list(zip(setups, answers[::2], answers[1::2], strict=True))
    ended = [setup for setup, _, legal in found if legal == "none"]
    commands = [line for setup in ended for line in (setup.command(), *_LAST_QUERIES)]
    endings = iter(_ask(judge, commands, len(_LAST_QUERIES) * len(ended)))
    return [
        View(setup, board, (), cast(Result, next(endings)), next(endings))
        if legal == "none"
        else View(setup, board, tuple(legal.split()))
        for setup, board, legal in found
    ]


def _ask(judge: Engine, commands: list[str], queries: int) -> list[str]:
    lines = pipeline(judge, commands, "response", queries) if queries else []
    answers = [line[len("response ") :].rstrip() for line in lines if line.startswith("response ")]
    for line in lines if len(answers) < len(lines) else ():
        if line.startswith("info string error "):
            code, _, text = line.removeprefix("info string error ").partition(": ")
            raise EngineError(code, text)
    return answers
