"""Boards, moves and labels as NumPy arrays."""

import functools
import json
from array import array
from collections.abc import Iterable, Mapping
from typing import Any, BinaryIO

from plyline.client.engine import Engine
from plyline.client.errors import InputError
from plyline.client.positions import EMPTY, Board, Game
from plyline.client.values import shared_verdict

try:
    import numpy as np
except ImportError:
    raise InputError("arrays need NumPy: pip install 'plyline[numpy]'") from None

FORMAT = "plyline-arrays"
_VERSION = 1
_ILLEGAL = -2
_NO_DISTANCE = -1
_VALUES = {"win": 1, "draw": 0, "loss": -1}


class Encoder:
    """Cells and sides are 1 for the first player and 2 for the second."""

    def __init__(self, game: Game, notation: str = "zero") -> None:
        self._game = game
        self._numbers = bytes.maketrans((EMPTY + "".join(game.sides)).encode(), bytes([0, 1, 2]))
        with Engine(game, options={"Hash": 1, "Notation": notation}) as judge:
            self.move_shape, indices = judge.actions()
        self.move_count = int(np.prod(self.move_shape))
        self.place = indices.__getitem__
        """Where a move stands in a flattened array of `move_shape`."""

    def pack(self, board: Board) -> bytes:
        return ("".join(board.rows) + board.side).encode().translate(self._numbers)

    def unpack(self, packed: bytes | bytearray) -> tuple[Any, Any]:
        """The boards and the sides to move, from many results of `pack`."""
        size = (self._game.rows, self._game.columns)
        table = np.frombuffer(packed, np.int8).reshape(-1, size[0] * size[1] + 1)
        return table[:, :-1].reshape(-1, *size).copy(), table[:, -1].copy()


def save_labels(
    file: BinaryIO, records: Iterable[Mapping[str, Any]], settings: Mapping[str, Any]
) -> int:
    """Writes the records of `label` that are wholly proved, and returns how many those are."""
    encoder = Encoder(Game.parse(settings["game"]), settings.get("notation", "zero"))
    boards, lines, pairs = bytearray(), array("q"), array("h")
    # Each row holds a value and a distance for the position, and then for every move.
    blank = array("h", (_ILLEGAL, _NO_DISTANCE) * (1 + encoder.move_count))
    for record in records:
        verdicts = [record.get("verdict", "unknown"), *record.get("moves", {}).values()]
        if "unknown" in verdicts:
            continue
        row = blank[:]
        places = (0, *(2 + 2 * encoder.place(move) for move in record["moves"]))
        for place, verdict in zip(places, verdicts, strict=True):
            row[place], row[place + 1] = _value_and_distance(verdict)
        pairs += row
        boards += encoder.pack(Board.parse(record["board"]))
        lines.append(record["line"])

    table = np.array(pairs, np.int16).reshape(len(lines), 1 + encoder.move_count, 2)
    by_move = table[:, 1:].reshape(len(lines), *encoder.move_shape, 2)
    cells, side = encoder.unpack(boards)
    np.savez_compressed(
        file,
        boards=cells,
        side=side,
        values=table[:, 0, 0].astype(np.int8),
        plies=table[:, 0, 1],
        move_values=by_move[..., 0].astype(np.int8),
        move_plies=by_move[..., 1],
        legal=by_move[..., 0] != _ILLEGAL,
        line=np.array(lines, np.int64),
        format=FORMAT,
        version=np.int64(_VERSION),
        settings=json.dumps(settings),
    )
    return len(lines)


@functools.cache
def _value_and_distance(text: str) -> tuple[int, int]:
    verdict = shared_verdict(text)
    return _VALUES[verdict.outcome], _NO_DISTANCE if verdict.plies is None else verdict.plies
