"""A typed client for the plyline engine, and for any other engine that speaks UGI.

>>> with Engine("connect4 7x6") as engine:
...     engine.set_position([0, 1, 0, 1, 0, 1])
...     print(engine.play(Limit(depth=4)).move, engine.solve().verdict)
0 win 1
"""

from typing import TYPE_CHECKING

from plyline.client.analysis import Analysis
from plyline.client.binary import engine_path
from plyline.client.engine import Engine
from plyline.client.errors import (
    EngineDied,
    EngineError,
    EngineNotFound,
    EngineTimeout,
    InputError,
    PlylineError,
    ProtocolError,
)
from plyline.client.positions import Board, Game
from plyline.client.turn import Turn
from plyline.client.values import Info, Limit, PlayResult, Score, Solution, Verdict

if TYPE_CHECKING:
    from plyline.training.policy import grade_policy

__all__ = [
    "Analysis",
    "Board",
    "Engine",
    "EngineDied",
    "EngineError",
    "EngineNotFound",
    "EngineTimeout",
    "Game",
    "Info",
    "InputError",
    "Limit",
    "PlayResult",
    "PlylineError",
    "ProtocolError",
    "Score",
    "Solution",
    "Turn",
    "Verdict",
    "engine_path",
    "grade_policy",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Every Python player imports this package, and shouldn't wait for the grader."""
        if name != "grade_policy":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from plyline.training.policy import grade_policy

        return grade_policy
