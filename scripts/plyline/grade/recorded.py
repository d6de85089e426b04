"""Reads recorded games: a `match` file, a Kaggle replay, or any file of move lists."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from plyline.client.engine import Engine
from plyline.client.errors import InputError
from plyline.client.positions import Game
from plyline.client.reader import Reading, read_file
from plyline.grade.questions import RecordedGame
from plyline.jobs.inputs import Spelling, refusal
from plyline.match.forfeits import forfeits_of
from plyline.terminal import note

_NAME_THEIR_GAME = ("match", "replay", "label")


def game_of(path: Path, spelling: Spelling) -> str | None:
    """The game that the file says it holds, if it says."""
    if not path.is_file():
        raise InputError(f"{path} is not a file")
    # A fault is told when the file is read in earnest, with the right game.
    with contextlib.suppress(InputError):
        for first in read_file(path, spelling.arguments(None)):
            return first["game"] if first.get("format") in _NAME_THEIR_GAME else None
    return None


def read_games(path: Path, judge: Engine, spelling: Spelling) -> Iterator[RecordedGame]:
    bad, is_match_file = None, False
    for reading in read_file(path, spelling.arguments(judge.game)):
        if bad:
            raise refusal(path, bad)
        if "error" in reading:
            bad = reading
        else:
            is_match_file = reading["format"] == "match"
            yield _recorded(path, reading, judge.game, spelling)
    # A match that is running, or was killed, may have left its last line unfinished.
    if bad and is_match_file and bad["code"] == "syntax" and "version" not in bad["error"]:
        note(f"{path}, line {bad['line']} is cut short, and is left out")
    elif bad:
        raise refusal(path, bad)


def _recorded(path: Path, reading: Reading, game: Game, spelling: Spelling) -> RecordedGame:
    source, setup = f"line {reading['line']}", spelling.from_zero(reading, game)
    if not (record := reading.get("details")):
        return RecordedGame(source, game.sides, setup)
    if reading["format"] == "replay":
        record = {"number": reading["line"], "seats": (0, 1), "opening_plies": 0} | record
    try:
        names = [str(record["p1"]), str(record["p2"])]
        if names[0] == names[1]:
            names = [f"{names[0]} ({seat + 1})" for seat in record["seats"]]
        source, skipped = f"game {record['number']}", max(int(record["opening_plies"]), 0)
        return RecordedGame(source, (names[0], names[1]), setup, skipped, forfeits_of(record))
    except (LookupError, TypeError, ValueError):
        raise InputError(f"{path}, line {reading['line']}: the game's record is damaged") from None
