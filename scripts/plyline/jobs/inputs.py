"""Files of positions for the commands, by way of the engine's reader."""

import argparse
import contextlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, fields
from pathlib import Path

from plyline.client.engine import Engine
from plyline.client.errors import InputError
from plyline.client.given import setup_of
from plyline.client.positions import Game, Setup, respell
from plyline.client.reader import Reading, read_file
from plyline.client.view import boards_along, look
from plyline.jobs.kit import Kit

Entry = tuple[int, str, str, str | None, str | None]
"""A line's number, its position as given and as the solver takes it, any error, and its board."""

_GAMES = ("match", "replay")
_PUNCTUATION = re.compile(r"""[\s,;"']+""")


@dataclass(frozen=True)
class Spelling:
    """What the user has said about a file, as the flags of `plyline read` would."""

    notation: str | None = None
    format: str | None = None
    column: str | None = None
    order: str | None = None
    turn: str | None = None

    @classmethod
    def of(cls, options: argparse.Namespace) -> "Spelling":
        return cls(**{field.name: getattr(options, field.name) for field in fields(cls)})

    def arguments(self, game: Game | None) -> list[str]:
        flags = asdict(self) | {"game": game}
        return [f"--{name}={value}" for name, value in flags.items() if value is not None]

    def from_zero(self, reading: Reading, game: Game) -> Setup:
        board, moves = setup_of(reading)
        return Setup(board, respell(moves, game, self.notation or "zero", "zero"))


def read_positions(
    path: Path, game: Game, spelling: Spelling, *, boards: bool = False
) -> Iterator[Entry]:
    """Each position or bad line, and all of a game's. The moves are in the spelling's notation."""
    with contextlib.closing(Kit()) as kit:
        for reading in read_file(path, spelling.arguments(game) + ["--boards"] * boards):
            line, given = reading["line"], reading["position"]
            if "error" in reading:
                yield line, given, "", reading["error"], None
            elif reading["format"] in _GAMES:
                moves = range(len((whole := setup_of(reading)).moves) + 1)
                texts = [str(whole._replace(moves=whole.moves[:ply])) for ply in moves]
                pictures: Sequence[str | None] = [None] * len(texts)
                if boards:
                    pictures = boards_along(kit.judge(game), spelling.from_zero(reading, game))
                yield from ((line, x, x, None, y) for x, y in zip(texts, pictures, strict=True))
            elif reading["start"] == "startpos":
                yield line, given, reading["moves"] or "startpos", None, reading.get("board")
            else:
                yield line, given, str(setup_of(reading)), None, reading.get("board")


def read_unfinished(path: Path, judge: Engine, spelling: Spelling) -> list[tuple[int, Setup]]:
    """The file's positions, each after the number of its line. A bad line ends the reading."""
    positions = []
    for reading in read_file(path, spelling.arguments(judge.game)):
        if "error" in reading:
            raise refusal(path, reading)
        if not look(judge, setup := spelling.from_zero(reading, judge.game)).legal:
            raise refusal(path, reading | {"error": "the game is already over"})
        positions.append((reading["line"], setup))
    if not positions:
        raise InputError(f"{path} holds no positions")
    return positions


def refusal(path: Path, reading: Reading) -> InputError:
    return InputError(f"{path}, line {reading['line']}: {reading['error']}")


def is_same_text(stored: str, given: str) -> bool:
    """A `label` file may have kept the quotes and the empty cells around a position."""
    return (
        stored == given
        or _PUNCTUATION.sub(" ", stored).split() == _PUNCTUATION.sub(" ", given).split()
    )
