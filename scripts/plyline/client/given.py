"""Turns a position, in any of the forms that programs give, into a `Setup`."""

import contextlib
import re
import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from plyline.client.errors import EngineError, InputError
from plyline.client.grids import is_row, plain
from plyline.client.positions import Board, Game, Move, Setup, column_names, respell
from plyline.client.spelling import speller

Position = str | Board | Setup | Iterable[Move] | Iterable[Iterable[Any]] | Mapping[str, Any]
Ask = Callable[[str, Move | None, str], Setup]
"""Has the engine's reader read a text, with a side to move and in a format."""

_BOARD_AND_SIDE = re.compile(r"/\S*\s+[a-z]\b", re.I)


class Given:
    """For an engine other than plyline, which has no reader to ask and names no game."""

    def read(self, position: Position, side: Move | None, ask: Ask) -> Setup:
        if isinstance(position, str):
            return self._text(position, side, ask)
        if isinstance(position, Setup):
            return position
        if isinstance(position, Board):
            return Setup(str(position))
        if isinstance(position, Mapping):
            return self._grid(position, side)
        if not isinstance(items := plain(position), Iterable):
            raise InputError(f"{position!r} is not a position: give moves in a list, or as text")
        return self._items(list(items), side, ask)

    def play(self, setup: Setup, moves: Iterable[Any], ask: Ask) -> Setup:
        """`setup` and then `moves`. A string may hold several, and a number is always one."""
        return setup.after(*_words(moves))

    def _text(self, text: str, side: Move | None, ask: Ask) -> Setup:
        words = [x for x in _words([text]) if x.lower() not in ("position", "fen", "startpos")]
        if "/" not in text:
            return Setup(None, tuple(word for word in words if word.lower() != "moves"))
        board, _, moves = " ".join(words).partition(" moves")
        return Setup(board, tuple(moves.split()))

    def _items(self, items: list[Any], side: Move | None, ask: Ask) -> Setup:
        if items and is_row(items[0]):
            return self._grid(items, side)
        return self.play(Setup(), items, ask)

    def _grid(self, grid: Any, side: Move | None) -> Setup:
        raise InputError("the engine doesn't say which game it plays, so give the board as text")


class GivenToPlyline(Given):
    """What is out of the ordinary goes to the engine's reader."""

    def __init__(self, game: Game, notation: str) -> None:
        self._game, self._notation = game, notation
        self.speller = speller(game, notation)

    def play(self, setup: Setup, moves: Iterable[Any], ask: Ask) -> Setup:
        game, moves = self._game, list(moves)
        for move in moves:
            is_number = game.connect and not isinstance(move, str)
            if is_number and str(move) not in column_names(game, self._notation):
                raise EngineError("range", f"there is no column {move} on {game}")
        if not (text := " ".join(_words(moves))):
            return setup
        if (usual := self.speller.text(text)) and not usual.board:
            return setup.after(*usual.moves)
        whole = ask(f"{setup.command()} moves {text}", None, "protocol")
        return setup.after(*self._as_in(text, whole.moves[len(setup.moves) :]))

    def _text(self, text: str, side: Move | None, ask: Ask) -> Setup:
        if usual := self.speller.text(text):
            return usual
        try:
            board, moves = ask(text, side, "auto")
        except EngineError as error:
            if "#" in text or ("/" in text and not _BOARD_AND_SIDE.search(text)):
                raise InputError(error.text) from None
            if not (whole := _as_one_command(text, ask)):
                raise
            board, moves = whole
        return Setup(board, self._as_in(text, moves))

    def _items(self, items: list[Any], side: Move | None, ask: Ask) -> Setup:
        if columns := self.speller.columns(items):
            return Setup(None, columns)
        if self.speller.grids.is_flat_board(items):
            items = self.speller.grids.in_rows(items)
        return super()._items(items, side, ask)

    def _grid(self, grid: Any, side: Move | None) -> Setup:
        return Setup(self.speller.grids.read(grid, plain(side)))

    def _as_in(self, text: str, moves: tuple[str, ...]) -> tuple[str, ...]:
        """Columns that `text` ends with as letters stay letters. Squares don't."""
        if not moves or self._game.entry != "column":
            return moves
        number = "[0-9]" if self.speller.packs else "[0-9]+"
        given = tuple(re.findall(f"[a-z][0-9]*|{number}", text.lower())[-len(moves) :])
        try:
            is_same = respell(given, self._game, self._notation, self._notation) == moves
        except InputError:
            return moves
        return given if is_same else moves


def _as_one_command(text: str, ask: Ask) -> Setup | None:
    """What `position` takes and a file doesn't hold: no moves, or a game over several lines."""
    if text.lower().split() == ["position", "moves"]:
        return Setup()
    if len(text.strip().splitlines()) > 1:
        with contextlib.suppress(EngineError):
            setup = ask(" ".join(text.split()), None, "protocol")
            warnings.warn("the lines were read as one game, not as one each", stacklevel=5)
            return setup
    return None


def _words(moves: Iterable[Any]) -> list[str]:
    if "#" in (text := " ".join(map(str, moves))):
        raise InputError(f"{text[:60]!r} is not a list of moves")
    return text.split()
