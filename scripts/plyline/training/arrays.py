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
_VERSION = 2
ILLEGAL = -2
_NO_DISTANCE = -1
VALUES = {"win": 1, "draw": 0, "loss": -1}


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
    """Writes the records of `label` but for bad lines, and returns how many hold an estimate."""
    encoder = Encoder(Game.parse(settings["game"]), settings.get("notation", "zero"))
    boards, lines, pairs = bytearray(), array("q"), array("h")
    guesses: list[tuple[int, int, float]] = []
    # Each row holds a value and a distance for the position, and then for every move.
    blank = array("h", (ILLEGAL, _NO_DISTANCE) * (1 + encoder.move_count))
    for record in records:
        if "error" in record:
            continue
        row = blank[:]
        places = (0, *(1 + encoder.place(move) for move in record["moves"]))
        verdicts = (record["verdict"], *record["moves"].values())
        for place, verdict in zip(places, verdicts, strict=True):
            row[2 * place], row[2 * place + 1] = _value_and_distance(verdict)
        if "unknown" in verdicts:
            found = zip(places, verdicts, _estimates(record), strict=True)
            guesses += ((len(lines), place, x) for place, said, x in found if said == "unknown")
        pairs += row
        boards += encoder.pack(Board.parse(record["board"]))
        lines.append(record["line"])

    table = np.array(pairs, np.int16).reshape(len(lines), 1 + encoder.move_count, 2)
    estimates, proved = table[..., 0].astype(np.float32), np.ones(table.shape[:2], bool)
    for number, place, estimate in guesses:
        estimates[number, place], proved[number, place] = estimate, False
    values = np.rint(estimates).astype(np.int8)
    arrays: dict[str, Any] = {"values": values, "plies": table[..., 1]}
    arrays |= {"proved": proved, "estimates": estimates}
    by_move = {
        f"move_{name}": x[:, 1:].reshape(len(lines), *encoder.move_shape)
        for name, x in arrays.items()
    }
    cells, side = encoder.unpack(boards)
    whole = {name: x[:, 0] for name, x in arrays.items()} | by_move
    np.savez_compressed(
        file,
        boards=cells,
        side=side,
        **whole,
        legal=by_move["move_values"] != ILLEGAL,
        line=np.array(lines, np.int64),
        format=FORMAT,
        version=np.int64(_VERSION),
        settings=json.dumps(settings),
    )
    return int((~proved.all(axis=1)).sum())


def _estimates(record: Mapping[str, Any]) -> list[float]:
    """For the position and then each move, in keeping with whatever is proved."""
    ceiling = VALUES.get(shared_verdict(record["verdict"]).outcome, 1)
    moves = [
        VALUES.get(shared_verdict(verdict).outcome, min(record["estimates"].get(move, 0), ceiling))
        for move, verdict in record["moves"].items()
    ]
    return [max(moves, default=0), *moves]


@functools.cache
def _value_and_distance(text: str) -> tuple[int, int]:
    verdict = shared_verdict(text)
    return VALUES.get(verdict.outcome, 0), _NO_DISTANCE if verdict.plies is None else verdict.plies
