"""The engine for callers that block."""

from __future__ import annotations

import copy
import os
from collections.abc import Mapping
from typing import Any

from plyline.client.analysis import Analysis
from plyline.client.async_engine import AsyncEngine
from plyline.client.connection import OptionValue
from plyline.client.given import Position
from plyline.client.launch import Command, Protocol
from plyline.client.positions import Actions, Game, Move, Setup
from plyline.client.process import block
from plyline.client.queueing import blocking
from plyline.client.values import Limit


class Engine:
    """`AsyncEngine` with calls that block. Threads take turns, and Ctrl-C may end any call."""

    def __init__(
        self,
        game: str | Game | None = None,
        *,
        command: Command | None = None,
        options: Mapping[str, OptionValue] | None = None,
        timeout: float | None = 30,
        cwd: str | os.PathLike[str] | None = None,
        protocol: Protocol = "ugi",
    ) -> None:
        self._core = core = AsyncEngine(
            game, command=command, options=options, timeout=timeout, cwd=cwd, protocol=protocol
        )
        core._is_async = False
        self._start()
        self.name, self.author, self.options = core.name, core.author, core.options

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_core": copy.copy(self._core)}

    def __enter__(self) -> Engine:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        block(self._core.close())

    @property
    def pid(self) -> int:
        return self._start().pid

    @property
    def is_alive(self) -> bool:
        return self._core.is_alive

    @property
    def game(self) -> Game:
        return self._core.game

    @property
    def moves(self) -> tuple[str, ...]:
        return self._core.moves

    @property
    def setup(self) -> Setup:
        return self._core.setup

    def actions(self) -> Actions:
        return self._core.actions()

    def has_option(self, name: str) -> bool:
        return self._core.has_option(name)

    def last_lines(self) -> tuple[str, ...]:
        return self._core.last_lines()

    def analyse(
        self,
        limit: Limit | None = None,
        *,
        position: Position | None = None,
        side: Move | None = None,
        ponder: bool = False,
    ) -> Analysis:
        """Starts a search and returns its stream. With no limit it runs until it is stopped."""
        return Analysis(self._analyse(limit, position=position, side=side, ponder=ponder))

    _start = blocking(AsyncEngine.start)
    _analyse = blocking(AsyncEngine.analyse)
    command = blocking(AsyncEngine.command)
    pipeline = blocking(AsyncEngine.pipeline)
    set_option = blocking(AsyncEngine.set_option)
    new_game = blocking(AsyncEngine.new_game)
    set_position = blocking(AsyncEngine.set_position)
    move = blocking(AsyncEngine.move)
    undo = blocking(AsyncEngine.undo)
    play = blocking(AsyncEngine.play)
    best_move = blocking(AsyncEngine.best_move)
    solve = blocking(AsyncEngine.solve)
    solve_many = blocking(AsyncEngine.solve_many)
    scores = blocking(AsyncEngine.scores)
    perft = blocking(AsyncEngine.perft)
    evaluate = blocking(AsyncEngine.evaluate)
    legal_moves = blocking(AsyncEngine.legal_moves)
    effects = blocking(AsyncEngine.effects)
    board = blocking(AsyncEngine.board)
    p1_to_move = blocking(AsyncEngine.p1_to_move)
    is_over = blocking(AsyncEngine.is_over)
    result = blocking(AsyncEngine.result)
    reason = blocking(AsyncEngine.reason)
    winning_line = blocking(AsyncEngine.winning_line)
    removed = blocking(AsyncEngine.removed)


def adapter_options(options: Mapping[str, OptionValue] | None) -> dict[str, OptionValue]:
    """Without those that a framework settles: it names the game, and counts columns from 0."""
    given = (options or {}).items()
    return {name: x for name, x in given if name.strip().lower() not in ("game", "notation")}
