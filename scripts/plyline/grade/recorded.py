"""Reads recorded games: a `match` file, or one list of moves a line."""

import json
from collections.abc import Iterator
from pathlib import Path

from plyline.client.engine import Engine
from plyline.client.errors import EngineError, InputError
from plyline.client.positions import Setup
from plyline.grade.questions import RecordedGame
from plyline.jobs.inputs import load_positions, read_lines
from plyline.jobs.journal import Record, check_format
from plyline.match.forfeits import forfeits_of
from plyline.terminal import note


def match_file_game(path: Path) -> str | None:
    """The game that a `match` file holds, or None if it is a file of another kind."""
    if not path.is_file():
        raise InputError(f"{path} is not a file")
    _, first = next(read_lines(path, comments=False), (0, ""))
    if not first.startswith("{"):
        return None
    for _, record in _records(path):
        return str(record.get("game"))
    raise InputError(f"{path} holds no whole game")


def read_games(path: Path, judge: Engine, notation: str | None) -> Iterator[RecordedGame]:
    """Each game, checked by `judge`."""
    if match_file_game(path) is None:
        first, second = judge.game.sides
        for number, setup in load_positions(path, judge, notation):
            yield RecordedGame(f"line {number}", (first, second), setup)
        return
    for number, record in _records(path):
        try:
            if record["game"] != str(judge.game):
                raise InputError(f"its game is {record['game']}, not {judge.game}")
            judge.set_position(" ".join([record["start"], *record["moves"]]))
            board = None if record["start"] == "startpos" else record["start"]
            names = [str(record["p1"]), str(record["p2"])]
            if names[0] == names[1]:
                names = [f"{names[0]} ({seat + 1})" for seat in record["seats"]]
            setup, skipped = Setup(board, judge.moves), max(int(record["opening_plies"]), 0)
            source = f"game {record['number']}"
            game = RecordedGame(source, (names[0], names[1]), setup, skipped, forfeits_of(record))
        except (InputError, EngineError) as error:
            raise InputError(f"{path}, line {number}: {error}") from None
        except (LookupError, TypeError, ValueError):
            raise InputError(f"{path}, line {number}: the game's record is damaged") from None
        yield game


def _records(path: Path) -> Iterator[tuple[int, Record]]:
    broken = None
    for number, text in read_lines(path, comments=False):
        if broken:
            raise InputError(f"{path}, line {broken} is not JSON")
        try:
            record = json.loads(text)
        except (ValueError, RecursionError):
            broken = number
        else:
            yield number, check_format(record, "match", f"{path}, line {number}")
    if broken:
        note(f"{path}, line {broken} is cut short, and is left out")
