"""All that the rules say about a position, fetched in one round trip."""

from collections.abc import Sequence
from typing import NamedTuple

from plyline.client.engine import Engine, pipeline
from plyline.client.errors import EngineError
from plyline.client.positions import Game, Setup
from plyline.client.values import Result

_QUERIES = ("query fen", "query moves")


class View(NamedTuple):
    """`board` is `BOARD SIDE`. The game is over, and has a `result`, if no move is `legal`."""

    setup: Setup
    board: str
    legal: tuple[str, ...]
    result: Result | None = None


def start_judge(game: str | Game) -> Engine:
    """An engine that is only asked about the rules, and so needs no memory to speak of."""
    return Engine(game, options={"Hash": 1})


def look(judge: Engine, setup: Setup) -> View:
    """Leaves `judge` at no known position, as does `look_ahead`."""
    return _views(judge, [setup.command(), *_QUERIES], [setup])[0]


def look_ahead(judge: Engine, setup: Setup, moves: Sequence[str]) -> list[View]:
    """The position after each of `moves`."""
    commands = [setup.command()]
    for move in moves:
        commands += (f"move {move}", *_QUERIES, "undo")
    return _views(judge, commands[:-1], [setup.after(move) for move in moves]) if moves else []


def _views(judge: Engine, commands: list[str], setups: list[Setup]) -> list[View]:
    lines = pipeline(judge, commands, "response", len(_QUERIES) * len(setups))
    answers = [line.removeprefix("response ") for line in lines if line.startswith("response ")]
    if len(answers) < len(lines):
        for line in lines:
            if line.startswith("info string error "):
                code, _, text = line.removeprefix("info string error ").partition(": ")
                raise EngineError(code, text)
    views = []
    for setup, board, legal in zip(setups, answers[::2], answers[1::2], strict=True):
        if legal == "none":
            judge.set_position(setup)
            views.append(View(setup, board, (), judge.result()))
        else:
            views.append(View(setup, board, tuple(legal.split())))
    return views
