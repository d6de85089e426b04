"""A typed client for the plyline engine, and for any other engine that speaks UGI.

>>> with Engine("connect4 7x6") as engine:
...     engine.set_position([0, 1, 0, 1, 0, 1])
...     print(engine.play(Limit(depth=4)).move, engine.solve().verdict)
0 win 1
"""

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
]
