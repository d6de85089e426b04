"""Finds the players that a command names, and the player in each submission."""

import argparse
import contextlib
import dataclasses
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from plyline.client.errors import InputError
from plyline.players import confinement
from plyline.players.files import is_clutter, own_files
from plyline.players.handed_in import by_student
from plyline.players.player import Player, Submission

_COMMAND_FILE = "command.txt"
_MOVE = re.compile(rb"^(?:\xef\xbb\xbf)?def\s+move\s*\(", re.M)
_TAKES_MOVE = re.compile(rb"^(?:from\s.*\bmove\b|move\s*=)", re.M)
_AGENT = re.compile(rb"^(?:\xef\xbb\xbf)?def\s+\w+\s*\(\s*obs\w*\s*[:,)]", re.M)
_SCORES_FOR = re.compile(rb"^[ \t]+def\s+scores_?for\s*\(", re.M | re.I)
_CLASS = re.compile(rb"^(?:\xef\xbb\xbf)?class\s+(?:Player|Board)\b", re.M)
_MOST_SOURCE_BYTES = 1 << 24


@contextlib.contextmanager
def gather(options: argparse.Namespace) -> Iterator[list[Player]]:
    """The players of `--player` in the order given, then those of `--players` by name."""
    players = [Player.parse(name) for name in options.player or ()]
    if (source := options.players) is None:
        yield players
        return
    if not options.unconfined:
        confinement.check(source)
    megabytes = None if options.unconfined else options.memory
    # A cluster's workers must find what is unpacked, as they find the submissions.
    beside = source.parent if options.scheduler else None
    with tempfile.TemporaryDirectory(prefix="plyline-", dir=beside) as scratch:
        taken = {player.name for player in players}
        for number, work in enumerate(by_student(source, Path(scratch, "class"))):
            name = f"{source.as_posix()}/{work.name}" if work.name in taken else work.name
            taken.add(name)
            place = work.parts[0].path
            try:
                player, folder = _recognise(place := work.assemble(Path(scratch, str(number))))
                inside = folder.relative_to(place if place.is_dir() else place.parent)
                entry = Submission(place.absolute(), str(inside), megabytes)
            except (InputError, OSError) as error:
                player = Player("", "none", ())
                entry = Submission(place, ".", megabytes, fault=str(error))
            players.append(dataclasses.replace(player, name=name, submission=entry))
        if len(players) == len(options.player or ()):
            raise InputError(f"--players: {source} holds no submissions")
        yield players


def _recognise(place: Path) -> tuple[Player, Path]:
    """The player, and the folder that it runs in. It may lie some folders down."""
    files = own_files(place)
    if file := next((x for x in files if x.name.lower() == _COMMAND_FILE), None):
        return Player.parse(_command(file)), file.parent
    scripts = [file for file in files if file.suffix.lower() == ".py"]
    if file := _choose([x for x in scripts if _holds(x, _SCORES_FOR)], "player.py", _SCORES_FOR):
        return Player("", "py", (file.name, "Player")), file.parent
    usual = (x for x in scripts if x.name.lower() == "player.py" and _holds(x, _TAKES_MOVE))
    others = [x for x in scripts if _holds(x, _MOVE) or not _holds(x, _CLASS)]
    if file := next(usual, None) or _choose(others, "player.py", _MOVE):
        return Player("", "py", (file.name, "move")), file.parent
    if any(file.suffix == ".java" for file in files):
        home = place if place.is_dir() else place.parent
        while len(inside := [x for x in home.iterdir() if not is_clutter(x)]) == 1:
            if not inside[0].is_dir():
                break
            home = inside[0]
        return Player("", "java", ("." if place.is_dir() else place.name,)), home
    if file := _choose([x for x in scripts if _holds(x, _AGENT)], "main.py", _AGENT):
        return Player("", "kaggle", (file.name,)), file.parent
    if any(_holds(x, _CLASS) for x in scripts):
        raise InputError("no file has a class Player with the method scoresFor(self, b)")
    held = ", ".join(file.name for file in files[:8]) or "nothing"
    raise InputError(
        f"no .py or .java file holds a player, and there is no {_COMMAND_FILE}: {held}"
    )


def _command(file: Path) -> str:
    lines = map(str.strip, file.read_text(encoding="utf-8-sig", errors="replace").splitlines())
    commands = [line for line in lines if line and not line.startswith("#")]
    if len(commands) != 1 or "\0" in commands[0]:
        raise InputError(f"{file.name} must hold one line of UTF-8 text, apart from # comments")
    return commands[0]


def _choose(scripts: list[Path], usual_name: str, sign: re.Pattern[bytes]) -> Path | None:
    """The script that shows the sign, or the one of the usual name."""
    marked = [file for file in scripts if _holds(file, sign)]
    usual = [file for file in marked or scripts if file.name.lower() == usual_name]
    if len(marked) > 1 and not usual:
        names = ", ".join(file.name for file in marked)
        raise InputError(
            f"each of {names} could be the player: hand in one, or name it {usual_name}"
        )
    return next(iter(usual + marked), None)


def _holds(file: Path, sign: re.Pattern[bytes]) -> bool:
    with file.open("rb") as source:
        return sign.search(source.read(_MOST_SOURCE_BYTES)) is not None
