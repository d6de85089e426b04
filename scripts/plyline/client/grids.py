"""Boards as programs hold them: nested lists, NumPy arrays and PettingZoo's observations.

Each becomes a picture first, such as `..../.XO.`, and then gets its side to move.
"""

import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from plyline.client.errors import InputError

_EMPTY = "."


class GridReader:
    """Reads the boards of one game. `sides` are the first and the second player's letters."""

    def __init__(self, rows: int, columns: int, sides: tuple[str, str], drops: bool) -> None:
        self._rows, self._columns, self._sides, self._drops = rows, columns, sides, drops
        self.shapes = ((rows, columns), (rows, columns, 2))
        first, second = sides
        self._swap = str.maketrans(first + second, second + first)
        self._letters: dict[Any, str] = dict.fromkeys((0, "0", None, "", " ", _EMPTY), _EMPTY)
        for number, letter in ((1, first), (2, second), (-1, second)):
            self._letters |= dict.fromkeys((number, str(number), letter, letter.lower()), letter)

    def is_flat_board(self, items: Sequence[Any]) -> bool:
        """Whether these are all the cells in one list. Three columns can't hold as many moves."""
        is_whole = self._drops and self._columns > 3 and len(items) == self._rows * self._columns
        return is_whole and all(cell in (0, 1, 2, -1) for cell in items)

    def in_rows(self, cells: Sequence[Any]) -> list[Sequence[Any]]:
        return [cells[at : at + self._columns] for at in range(0, len(cells), self._columns)]

    def read(self, grid: Any, side: Any) -> str:
        """`BOARD SIDE` for one board."""
        if isinstance(grid, Mapping):
            grid = self._unwrap(grid)
        try:
            rows = [list(plain(row)) for row in plain(grid)]
            if rows and rows[0] and isinstance(plain(rows[0][0]), list | tuple):
                return self._relative(self._picture_of_planes(rows), side)
            picture = "/".join(["".join([self._letters[cell] for cell in row]) for row in rows])
        except KeyError as error:
            first, second = self._sides
            known = f"0, 1, 2, -1, '.', {first} or {second}"
            raise InputError(f"a cell is {known}, not {error}") from None
        except TypeError:
            raise self._wrong_shape() from None
        if any(-1 in row for row in rows) and any(2 in row for row in rows):
            raise InputError("a board has cells of 0, 1 and 2, or of 0, 1 and -1, but not both")
        return self._absolute(picture, side)

    def read_array(self, boards: Any, sides: Sequence[Any]) -> list[str] | None:
        """As `read` for each of many NumPy boards. None if they need a closer look."""
        numpy = sys.modules.get("numpy")  # If the caller has arrays, it has imported NumPy.
        size = (self._rows, self._columns)
        if numpy is None or not isinstance(next(iter(boards)), numpy.ndarray):
            return None
        try:
            array = numpy.asarray(boards)
        except ValueError:
            return None
        if array.dtype.kind not in "biuf":
            return None
        if has_planes := array.shape[1:] == (*size, 2):
            mover, other = array[..., 0], array[..., 1]
            if not ((array == 0) | (array == 1)).all() or (mover * other).any():
                return None
            array = mover + 2 * other
        elif array.shape[1:] != size and not (array.ndim == 2 and self.is_flat_board(array[0])):
            return None
        first, second = array == 1, array == (-1 if array.min() < 0 else 2)
        if not (first | second | (array == 0)).all():
            return None

        letters = numpy.frombuffer((_EMPTY + "".join(self._sides)).encode(), numpy.uint8)
        text = numpy.full((len(array), self._rows, self._columns + 1), ord("/"), numpy.uint8)
        cells = first.view(numpy.uint8) + 2 * second.view(numpy.uint8)
        text[:, :, :-1] = letters.take(cells).reshape(-1, *size)
        text[:, -1, -1] = ord("\n")
        pictures = text.tobytes().decode().splitlines()
        try:
            return list(map(self._relative if has_planes else self._absolute, pictures, sides))
        except InputError:
            return None

    def _unwrap(self, observation: Mapping[str, Any]) -> Any:
        if "observation" not in observation:
            raise InputError("a dictionary must be PettingZoo's, with an 'observation'")
        planes = plain(observation["observation"])
        has_room = not all(map(any, planes[0]))
        if has_room and not any(observation.get("action_mask", [1])):  # The waiting player's.
            return [[cell[::-1] for cell in row] for row in planes]
        return planes

    def _picture_of_planes(self, rows: list[list[Any]]) -> str:
        if any(len(cell) != 2 for row in rows for cell in row):
            raise self._wrong_shape()
        letters = {(0, 0): _EMPTY, (1, 0): self._sides[0], (0, 1): self._sides[1]}
        try:
            return "/".join("".join(letters[tuple(plain(cell))] for cell in row) for row in rows)
        except KeyError as error:
            raise InputError(f"a cell's planes hold at most one 1, not {error}") from None

    def _absolute(self, picture: str, side: Any) -> str:
        first, second = self._sides
        if side is None and self._drops:
            return f"{picture} {second if picture.count(first) > picture.count(second) else first}"
        return f"{picture} {self._side(side)}"

    def _relative(self, picture: str, side: Any) -> str:
        """For a picture in which the first player's letter stands for whoever is to move."""
        first, second = self._sides
        if side is None and self._drops:
            lead = picture.count(first) - picture.count(second)
            if lead > 0:
                raise InputError(
                    "plane 0 is for the side to move, but has more discs than plane 1: "
                    "swap the planes, or give `side`"
                )
            side = second if lead else first
        letter = self._side(side)
        return f"{picture if letter == first else picture.translate(self._swap)} {letter}"

    def _side(self, side: Any) -> str:
        if (letter := self._letters.get(side, _EMPTY)) == _EMPTY:
            first, second = self._sides
            raise InputError(f"give the side to move as 1, 2, {first} or {second}, not {side}")
        return letter

    def _wrong_shape(self) -> InputError:
        size = f"{self._rows}, {self._columns}"
        return InputError(f"a board has the shape ({size}), or ({size}, 2) as planes")


def plain(value: Any) -> Any:
    """An array or a tensor as lists and numbers. Anything else stays as it is."""
    return value.tolist() if hasattr(value, "tolist") else value


def is_row(item: object) -> bool:
    """Whether the first item of a list makes it a grid, and not moves."""
    if isinstance(item, str):
        return len(item) > 1 and not item.strip(".XOHC ")
    return isinstance(plain(item), Iterable)
