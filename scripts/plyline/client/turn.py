"""What a Python player is given, and how it tries moves without knowing the rules."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from plyline.client.errors import InputError
from plyline.client.positions import Board, Cell, Game, Move, Setup
from plyline.client.values import Limit, Result, View

# A player that tries no move starts sooner without the modules that run an engine.
if TYPE_CHECKING:
    from plyline.client.given import Position


@dataclass(frozen=True)
class Turn:
    """What a Python player is given when it is to move.

    `moves` were played from the board `start`, or from the start position if that is None.
    `options` are the player's `Name=value` words. `result` is None while the game goes on.
    """

    game: Game
    board: Board
    legal_moves: tuple[str, ...]
    moves: tuple[str, ...]
    start: str | None
    limit: Limit
    options: Mapping[str, str]
    result: Result | None = None

    @classmethod
    def at(cls, position: Position = (), game: str | Game = "connect4") -> Turn:
        """The turn at what `Engine.set_position` takes, for trying a player out."""
        from plyline.client.view import describe, look, read_position, start_judge

        with contextlib.closing(start_judge(game)) as judge:
            board, moves = read_position(judge, position)
            start = look(judge, Setup(board)).board
            is_usual = start == look(judge, Setup()).board
            view = look(judge, Setup(None if is_usual else start, moves))
            return turn_of(describe(judge).game, view, Limit(), {})

    @property
    def winner(self) -> str | None:
        """The letter of the side that has won, if one has."""
        if self.result is None or self.result == "draw":
            return None
        return self.game.sides[self.result == "p2win"]

    def play(self, move: Move | tuple[Cell, Cell]) -> Turn:
        """The turn after `move`. This one stays as it is, so there is nothing to take back."""
        if (view := self._next.get(spell_move(move))) is None:
            legal = " ".join(self.legal_moves) or "none, as the game is over"
            raise InputError(f"{move!r} can't be played at {self.board}; legal moves: {legal}")
        return turn_of(self.game, view, self.limit, self.options)

    @functools.cached_property
    def _next(self) -> dict[str, View]:
        from plyline.client.foresight import children

        view = View(Setup(self.start, tuple(self.moves)), "", tuple(self.legal_moves))
        views = children(self.game, view) if view.legal else []
        return {after.setup.moves[-1]: after for after in views}


def turn_of(game: Game, view: View, limit: Limit, options: Mapping[str, str]) -> Turn:
    squares, _, side = view.board.partition(" ")
    board = Board(tuple(map(_row, squares.split("/"))), side, game)
    start, moves = view.setup
    return Turn(game, board, view.legal, moves, start, limit, options, view.result)


def spell_move(move: object) -> str:
    """A move as players give it: a string, a column, or two squares."""
    match move:
        case str():
            return move
        case ((from_row, from_column), (to_row, to_column)):
            return f"{from_row},{from_column}-{to_row},{to_column}"
    return str(move)


@functools.lru_cache(maxsize=1 << 14)
def _row(text: str) -> str:
    """A search meets the same few rows again and again."""
    return Board.parse(f"{text} X").rows[0]
