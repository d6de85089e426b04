"""Games, boards and move lists as values. The rules and the grammar are the engine's."""

from __future__ import annotations

import functools
import re
import string
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from plyline.client.errors import InputError
from plyline.client.grids import GridReader

Cell = tuple[int, int]
Move = str | int

EMPTY = "."
NOTATIONS = ("zero", "one", "letter")


@dataclass(frozen=True)
class Game:
    """A game and its size. `connect` is the winning run, and 0 in checkers."""

    name: str
    columns: int
    rows: int
    connect: int = 0

    @classmethod
    def parse(cls, text: str) -> Game:
        """Reads the full name that `query game` gives."""
        if found := re.fullmatch(r"connect4 (\d+)x(\d+) connect (\d+)", text):
            return cls("connect4", int(found[1]), int(found[2]), int(found[3]))
        if found := re.fullmatch(r"checkers (\d+)", text):
            return cls("checkers", int(found[1]), int(found[1]))
        raise InputError(f"{text!r} is not the full name of a game")

    @property
    def is_checkers(self) -> bool:
        return self.name == "checkers"

    @property
    def sides(self) -> tuple[str, str]:
        """The letters of the first and the second player."""
        return ("H", "C") if self.is_checkers else ("X", "O")

    def __str__(self) -> str:
        if self.is_checkers:
            return f"checkers {self.rows}"
        return f"connect4 {self.columns}x{self.rows} connect {self.connect}"


@dataclass(frozen=True)
class Board:
    """`rows[row][column]` is a side's letter or `.`, with row 0 on top. `side` is to move."""

    rows: tuple[str, ...]
    side: str

    @classmethod
    def parse(cls, text: str) -> Board:
        """Reads `BOARD SIDE`, such as `HHH/3/CCC H`."""
        if not (found := re.fullmatch(r"([A-Z\d./]+)\s+([A-Z])", text.strip().upper())):
            raise InputError(f"{text!r} is not a board and a side, such as 'HHH/3/CCC H'")
        squares = re.sub(r"\d{1,2}", lambda run: EMPTY * int(run[0]), found[1])
        return cls(tuple(squares.split("/")), found[2])

    @classmethod
    def from_grid(cls, grid: Iterable[Iterable[Any]], game: Game, side: Move | None) -> Board:
        """Reads rows from the top, whose cells are 0, 1 and 2, or `.` and the sides' letters.

        In Connect Four, a `side` of None goes to whoever has fewer discs, else to X.
        """
        return cls.parse(grid_reader(game).read(grid, side))

    def __str__(self) -> str:
        squares = re.sub(r"\.+", lambda run: str(len(run[0])), "/".join(self.rows))
        return f"{squares} {self.side}"


class Setup(NamedTuple):
    """A position with its history: moves played from a board, or from the start if it is None."""

    board: str | None = None
    moves: tuple[str, ...] = ()

    def after(self, *moves: str) -> Setup:
        return Setup(self.board, self.moves + moves)

    def command(self) -> str:
        start = f"position fen {self.board}" if self.board else "position startpos"
        return f"{start} moves {' '.join(self.moves)}" if self.moves else start

    def __str__(self) -> str:
        if self.board:
            return self.command().removeprefix("position fen ")
        return " ".join(self.moves) or "startpos"


@functools.lru_cache(maxsize=64)
def column_names(game: Game, notation: str) -> Sequence[str]:
    if notation == "letter":
        return string.ascii_lowercase[: game.columns]
    return tuple(str(column + (notation == "one")) for column in range(game.columns))


def respell(moves: Iterable[str], game: Game, old: str, new: str) -> tuple[str, ...]:
    """Moves in another notation. Letters are understood in all of them."""
    if game.is_checkers:
        return tuple(moves)
    names = column_names(game, new)
    spelling = dict(zip(column_names(game, "letter"), names, strict=True))
    spelling |= zip(column_names(game, old), names, strict=True)
    try:
        return tuple(spelling[move] for move in moves)
    except KeyError as error:
        known = column_names(game, old)
        raise InputError(f"{error} is not a column: they are {known[0]} to {known[-1]}") from None


@functools.lru_cache(maxsize=64)
def grid_reader(game: Game) -> GridReader:
    return GridReader(game.rows, game.columns, game.sides, drops=not game.is_checkers)


def parse_cell(text: str) -> Cell:
    row, column = text.split(",")
    return int(row), int(column)
