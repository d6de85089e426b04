"""Games, boards and move lists as values. The rules and the grammar are the engine's."""

from __future__ import annotations

import contextlib
import functools
import json
import re
import string
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal, NamedTuple

from plyline.client.errors import EngineError, InputError

Cell = tuple[int, int]
Move = str | int

EMPTY = "."
NOTATIONS = ("zero", "one", "letter")


@dataclass(frozen=True, repr=False)
class Game:
    """A game at one size, as the engine describes it. `str(game)` is its name in full.

    `name` is the word that `newgame` takes, and `connect` the length of a winning line, or 0.
    The other fields are those of `query description`.
    """

    name: str
    full_name: str
    title: str
    columns: int
    rows: int
    connect: int
    sides: tuple[str, str]
    piece: str
    entry: Literal["column", "step", "name"]
    mirror: bool
    repeats: bool
    counted: bool
    score: Literal["share", "lead"]
    progress: str
    files: Literal["books", "tables"] | None
    advice: str | None = field(compare=False)
    description: str = field(compare=False)
    """The engine's own JSON, from which `from_description` makes this again."""

    @classmethod
    def from_description(cls, text: str) -> Game:
        told = json.loads(text)
        told |= {"name": told["kind"], "full_name": told["name"], "connect": told["line"]}
        told |= {"sides": tuple(told["sides"]), "description": text}
        return cls(**{x.name: told[x.name] for x in fields(cls)})

    @staticmethod
    @functools.lru_cache(maxsize=64)
    def parse(text: str) -> Game:
        """The game that `newgame` starts for `text`. The first call for each asks an engine."""
        from plyline.client import view

        try:
            with contextlib.closing(view.start_judge(text)) as judge:
                return view.describe(judge).game
        except EngineError as error:
            raise InputError(error.text) from None

    def __str__(self) -> str:
        return self.full_name

    def __repr__(self) -> str:
        return f"Game.parse({self.full_name!r})"


class Effect(NamedTuple):
    """What a move does: a piece goes from `origin` to `to`, and others leave or are shifted."""

    origin: Cell | None
    to: Cell | None
    removes: tuple[Cell, ...]
    shifts: tuple[tuple[Cell, Cell], ...]

    @classmethod
    def of(cls, move: Mapping[str, Any]) -> Effect:
        """Reads one of the moves of `query view`."""
        origin, to = (move[end] and parse_cell(move[end]) for end in ("from", "to"))
        shifts = tuple((parse_cell(old), parse_cell(new)) for old, new in move["shifts"])
        return cls(origin, to, tuple(map(parse_cell, move["removes"])), shifts)


class Actions(NamedTuple):
    """The shape of an array with an entry for each move, and each move's index once it is flat."""

    shape: tuple[int, ...]
    indices: Mapping[str, int]


@dataclass(frozen=True)
class Board:
    """`rows[row][column]` is a side's letter or `.`, with row 0 on top. `side` is to move."""

    rows: tuple[str, ...]
    side: str
    game: Game | None = field(default=None, compare=False, repr=False)
    notation: str = field(default="zero", compare=False, repr=False)

    @classmethod
    def parse(cls, text: str, game: Game | None = None, notation: str = "zero") -> Board:
        """Reads `BOARD SIDE`, such as `HHH/3/CCC H`. The rest only serves its drawings."""
        if not (found := re.fullmatch(r"([A-Z\d./]+)\s+([A-Z])", text.strip().upper())):
            raise InputError(f"{text!r} is not a board and a side, such as 'HHH/3/CCC H'")
        squares = re.sub(r"\d{1,2}", lambda run: EMPTY * int(run[0]), found[1])
        return cls(tuple(squares.split("/")), found[2], game, notation)

    def draw(self) -> str:
        """Plain text with the coordinates and the side to move, which the engine can read back."""
        from plyline.client.drawing import board_text

        return board_text(self)

    def _repr_html_(self) -> str:
        from plyline.client.drawing import board_html

        return board_html(self)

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


@functools.lru_cache(maxsize=64)
def move_names(game: Game, notation: str) -> Sequence[str]:
    """Every move that can occur, in one order for all notations. The first call asks an engine."""
    from plyline.client import view

    with contextlib.closing(view.start_judge(game)) as judge:
        judge.set_option("Notation", notation)
        indices = view.describe(judge).actions.indices
    return sorted(indices, key=indices.__getitem__)


def respell(moves: Iterable[str], game: Game, old: str, new: str) -> tuple[str, ...]:
    """Moves in another notation. Letters are understood in all of them."""
    if game.entry != "column":
        return tuple(moves)
    names = column_names(game, new)
    spelling = dict(zip(column_names(game, "letter"), names, strict=True))
    spelling |= zip(column_names(game, old), names, strict=True)
    moves = tuple(moves)
    if not all(move in spelling for move in moves):  # A variant has more moves than columns.
        spelling |= zip(move_names(game, old), move_names(game, new), strict=True)
    try:
        return tuple(spelling[move] for move in moves)
    except KeyError as error:
        known = column_names(game, old)
        raise InputError(f"{error} is not a column: they are {known[0]} to {known[-1]}") from None


def parse_cell(text: str) -> Cell:
    row, column = text.split(",")
    return int(row), int(column)
