"""Positions as programs give them. Lists and grids are spelled here, and text by the engine."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from plyline.client.dialogue import accepted, responses
from plyline.client.errors import EngineError, InputError
from plyline.client.grids import GridReader, is_row, plain
from plyline.client.positions import Actions, Board, Game, Move, Setup

Position = str | Board | Setup | Iterable[Move] | Iterable[Iterable[Any]] | Mapping[str, Any]
Spelled = Setup | list[str]
"""A position that may yet be illegal, or the commands that ask the engine's reader for it."""

DESCRIBE = ("query description", "query actions")
# A line may have 1 MiB, and JSON takes up to 12 bytes for a character.
_PART = 1 << 16


class Given:
    """For an engine other than plyline, which has no reader to ask and names no game."""

    def spell(self, position: Position, side: Move | None = None) -> Spelled:
        if isinstance(position, str):
            return self._text(position, plain(side)) if position.strip() else Setup()
        if isinstance(position, Setup):
            return position
        if isinstance(position, Board):
            return Setup(str(position))
        if isinstance(position, Mapping):
            return self._grid(position, side)
        if not isinstance(items := plain(position), Iterable):
            raise InputError(f"{position!r} is not a position: give moves in a list, or as text")
        return self._items(list(items), side)

    def play(self, setup: Setup, moves: Sequence[Any]) -> Spelled:
        """`setup` and then `moves`. A string may hold several, and a number is always one."""
        if "#" in (text := " ".join(map(str, moves))):
            raise InputError(f"{text[:60]!r} is not a list of moves")
        return setup.after(*text.split())

    def _text(self, text: str, side: Move | None) -> Spelled:
        words = [x for x in text.split() if x.lower() not in ("position", "fen", "startpos")]
        if "/" not in text:
            return self.play(Setup(), [word for word in words if word.lower() != "moves"])
        board, _, moves = " ".join(words).partition(" moves")
        return self.play(Setup(board), [moves])

    def _items(self, items: list[Any], side: Move | None) -> Spelled:
        return self._grid(items, side) if items and is_row(items[0]) else self.play(Setup(), items)

    def _grid(self, grid: Any, side: Move | None) -> Setup:
        raise InputError("the engine doesn't say which game it plays, so give the board as text")


class GivenToPlyline(Given):
    """Made from the answers to `DESCRIBE`."""

    def __init__(self, lines: list[str]) -> None:
        description, actions = responses(lines)
        self.game = game = Game.from_description(description)
        told = json.loads(actions)
        self.actions = Actions(tuple(told["shape"]), told["moves"])
        self.grids = GridReader(game.rows, game.columns, game.sides, drops=game.counted)
        self._cells = game.rows * game.columns
        self._names: dict[Any, str] = {name: name for name in told["moves"]}
        self._names |= {int(name): name for name in told["moves"] if name.isdigit()}
        self._packs = game.entry == "column" and all(len(name) == 1 for name in told["moves"])

    def is_plain(self, text: str) -> bool:
        """Whether it is one word, moves by name, or a board and a side, with no score after it."""
        if text.isalnum():
            return len(text) < self._cells  # As many digits as there are cells might be a board.
        words = text.split(" ")
        if len(words) == 2 and words[1] in self.game.sides:
            return words[0].replace("/", "").replace(".", "").isalnum()
        return self.named(words) is not None

    def named(self, items: Sequence[Any]) -> tuple[str, ...] | None:
        """The moves, if each item is a move's name or number, and they can't be a board's cells."""
        if len(items) >= self._cells or (items and type(items[0]) is bool):
            return None
        try:
            return tuple(map(self._names.__getitem__, items))
        except (KeyError, TypeError):
            return None

    def play(self, setup: Setup, moves: Sequence[Any]) -> Spelled:
        if (named := self.named(moves)) is not None:
            return setup.after(*named)
        for move in moves:
            if not isinstance(move, str) and str(move) not in self._names:
                what = "column" if self.game.entry == "column" else "move"
                raise EngineError("range", f"there is no {what} {move} on {self.game}")
        whole: Any = super().play(setup, moves)
        return _reading(whole.command(), "format protocol")

    def _text(self, text: str, side: Move | None) -> Spelled:
        if side is None:
            moves = self.named(text if self._packs and " " not in text else text.split(" "))
            return Setup(None, moves) if moves else _reading(text, "format auto")
        if not str(side).lstrip("-").isalnum():
            raise InputError(f"give the side to move as 1, 2 or its letter, not {side!r}")
        return _reading(text, f"side {side}")

    def _items(self, items: list[Any], side: Move | None) -> Spelled:
        is_board = self.grids.is_flat_board(items)
        return super()._items(self.grids.in_rows(items) if is_board else items, side)

    def _grid(self, grid: Any, side: Move | None) -> Setup:
        return Setup(self.grids.read(grid, plain(side)))


def setup_of(record: Mapping[str, Any]) -> Setup:
    """The position in one of the reader's records."""
    start = record["start"]
    return Setup(None if start == "startpos" else start, tuple(record["moves"].split()))


def setup_read(lines: list[str]) -> Setup:
    """The position in the reader's answer."""
    return setup_of(json.loads(accepted(lines)[-2].removeprefix("record ")))


def _reading(text: str, terms: str) -> list[str]:
    commands = []
    while len(text) > _PART:
        commands.append(f"read part {json.dumps(text[:_PART])}")
        text = text[_PART:]
    return [*commands, f"read one {terms} text {json.dumps(text)}"]
