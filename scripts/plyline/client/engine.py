"""The engine for callers that block."""

from __future__ import annotations

from collections.abc import Mapping

from plyline.client.analysis import Analysis
from plyline.client.async_engine import AsyncEngine
from plyline.client.connection import Connection, OptionValue
from plyline.client.given import Position
from plyline.client.positions import Move
from plyline.client.process import block
from plyline.client.queueing import blocking
from plyline.client.values import Limit


class Engine(Connection):
    """`AsyncEngine` with calls that block. Threads take turns, and Ctrl-C may end any call."""

    _is_async = False

    def __enter__(self) -> Engine:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        block(self._close())

    def analyse(
        self,
        limit: Limit | None = None,
        *,
        position: Position | None = None,
        side: Move | None = None,
        ponder: bool = False,
    ) -> Analysis:
        """Starts a search and returns its stream. With no limit it runs until it is stopped."""
        search = self._analyse(limit, position=position, side=side, ponder=ponder)
        return Analysis(search._dialogue, search._request, self._turns)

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
