"""A typed client for the plyline engine, and for any other engine that speaks UGI.

>>> from plyline import Engine, Limit
>>> with Engine("connect4 7x6") as engine:
...     engine.set_position([0, 1, 0, 1, 0, 1])
...     print(engine.play(Limit(depth=4)).move, engine.solve().verdict)
0 win 1
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from plyline.client.analysis import Analysis, AsyncAnalysis
    from plyline.client.async_engine import AsyncEngine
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
    from plyline.training.policy import grade_policy

__all__ = [
    "Analysis",
    "AsyncAnalysis",
    "AsyncEngine",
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

# Every Python player imports this package, and should wait only for what it uses.
_CHEAPEST_FIRST = (
    *(f"client.{name}" for name in ("errors", "positions", "values", "turn", "binary", "engine")),
    "client.analysis",
    "training.policy",
)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module in _CHEAPEST_FIRST if name in __all__ else ():
            if found := getattr(importlib.import_module(f"{__name__}.{module}"), name, None):
                globals()[name] = found
                return found
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
