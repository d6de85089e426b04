"""Calls a ConnectX agent as Kaggle does, without needing `kaggle_environments`."""

import os
from collections.abc import Callable
from types import ModuleType
from typing import Any

from plyline.client.errors import InputError
from plyline.client.positions import EMPTY, Game
from plyline.client.turn import Turn

# ConnectX's own settings.
_ACT_SECONDS = 2
_FIXED_CONFIGURATION = {"episodeSteps": 1000, "runTimeout": 1200, "agentTimeout": 60}


class _Struct(dict[str, Any]):
    """Agents read `observation.board` and `observation["board"]` alike."""

    def __init__(self, **entries: Any) -> None:
        super().__init__(entries)
        self.__dict__ = self


def adapt(module: ModuleType, game: Game) -> Callable[[Turn], Any]:
    """The agent is the last callable that the file names, whatever its name."""
    if game.name != "connect4":
        raise InputError("a Kaggle agent plays Connect Four only")
    file = module.__file__ or ""
    named = [x for name, x in vars(module).items() if callable(x) and not name.startswith("__")]
    if not named:
        name = os.path.basename(file)
        raise InputError(f"{name} has no function agent(observation, configuration)")
    agent = named[-1]
    wanted = getattr(getattr(agent, "__code__", None), "co_argcount", 2)
    return lambda turn: agent(*(_observation(turn), _configuration(turn, file))[:wanted])


def _observation(turn: Turn) -> _Struct:
    marks = (EMPTY, *turn.game.sides)
    board = [marks.index(cell) for cell in "".join(turn.board.rows)]
    return _Struct(
        board=board,
        mark=marks.index(turn.board.side),
        step=len(board) - board.count(0),
        remainingOverageTime=0,  # A late move forfeits here, so the agent has none to spend.
    )


def _configuration(turn: Turn, file: str) -> _Struct:
    game, limit = turn.game, turn.limit
    clock = limit.p1time if turn.board.side == game.sides[0] else limit.p2time
    seconds: float = _ACT_SECONDS
    if limit.movetime is not None:
        seconds = limit.movetime / 1000
    elif clock is not None:
        own_moves_left = ("".join(turn.board.rows).count(EMPTY) + 1) // 2
        seconds = clock / (own_moves_left + 1) / 1000
    return _Struct(
        columns=game.columns,
        rows=game.rows,
        inarow=game.connect,
        actTimeout=seconds,
        timeout=seconds,
        __raw_path__=file,
        **_FIXED_CONFIGURATION,
    )
