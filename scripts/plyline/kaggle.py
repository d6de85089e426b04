"""An agent for Kaggle's ConnectX. It needs nothing from `kaggle_environments` itself."""

import os
import threading
import time
from collections.abc import Mapping
from typing import Any

from plyline.client.connection import OptionValue
from plyline.client.engine import Engine, adapter_options
from plyline.client.errors import EngineDied, InputError
from plyline.client.launch import Command
from plyline.client.values import Limit

__all__ = ["Agent", "agent"]

# The rest of `actTimeout` is for a busy machine.
_SHARE_OF_TIMEOUT = 0.6


class Agent:
    """A callable agent with engine options of its own, such as `Agent({"Level": 3})`.

    `movetime`, in milliseconds, makes it answer sooner than `actTimeout` requires. The engine
    starts on the first move, and is kept for the next. `command` starts it, as for `Engine`.
    A fork or a pickled copy gets an engine of its own.
    """

    def __init__(
        self,
        options: Mapping[str, OptionValue] | None = None,
        *,
        movetime: int | None = None,
        command: Command | None = None,
    ) -> None:
        self._options = adapter_options(options)
        self._movetime = movetime
        self._command = command
        self._engine: Engine | None = None
        # One for each process, since a fork may inherit a lock that nobody will release.
        self._locks: dict[int, threading.Lock] = {}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_locks": {}}

    def __call__(self, observation: Mapping[str, Any], configuration: Mapping[str, Any]) -> int:
        deadline = time.monotonic() + _SHARE_OF_TIMEOUT * configuration.get("actTimeout", 2)
        columns, rows, run = (configuration[name] for name in ("columns", "rows", "inarow"))
        cells = list(observation["board"])
        grid = [cells[row * columns : (row + 1) * columns] for row in range(rows)]
        if run == 1:  # Kaggle allows it and the engine doesn't. Any move wins.
            return grid[0].index(0)
        game = f"connect4 {columns}x{rows} connect {run}"
        with self._locks.setdefault(os.getpid(), threading.Lock()):
            try:
                return self._choose(game, grid, observation["mark"], deadline)
            except EngineDied:
                return self._choose(game, grid, observation["mark"], deadline)

    def close(self) -> None:
        if self._engine:
            self._engine.close()

    def _choose(self, game: str, grid: list[list[int]], mark: int, deadline: float) -> int:
        if self._engine is None or not self._engine.is_alive:
            self._engine = Engine(game, command=self._command, options=self._options)
        elif str(self._engine.game) != game:
            self._engine.new_game(game)
        left = int((deadline - time.monotonic()) * 1000)
        movetime = left if self._movetime is None else min(left, self._movetime)
        move = self._engine.play(Limit(movetime=movetime), position=grid, side=mark).move
        if move is None:
            raise InputError("the game is already over")
        return int(move)


_full_strength = Agent()


def agent(observation: Mapping[str, Any], configuration: Mapping[str, Any]) -> int:
    """The column that plyline plays at full strength."""
    return _full_strength(observation, configuration)
