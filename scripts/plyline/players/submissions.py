"""Finds the players in a folder of submissions."""

import dataclasses
import re
from collections.abc import Sequence
from pathlib import Path

from plyline.client.errors import InputError
from plyline.players.files import is_clutter, own_files
from plyline.players.player import Player, Submission
from plyline.terminal import note

_COMMAND_FILE = "command.txt"
_MOVE = re.compile(rb"^(?:\xef\xbb\xbf)?def\s+move\s*\(", re.M)
_TAKES_MOVE = re.compile(rb"^(?:from\s.*\bmove\b|move\s*=)", re.M)
_AGENT = re.compile(rb"^(?:\xef\xbb\xbf)?def\s+\w+\s*\(\s*obs\w*\s*[:,)]", re.M)
_MOST_SOURCE_BYTES = 1 << 24


def gather(named: Sequence[str] | None, folder: Path | None) -> list[Player]:
    """The players of `--player` in the order given, then those of `--players` by name."""
    players = [Player.parse(name) for name in named or ()]
    if folder is None:
        return players
    if not folder.is_dir():
        raise InputError(f"--players: {folder} is not a folder")
    entries = [entry for entry in sorted(folder.iterdir()) if not is_clutter(entry)]
    places = [x for x in entries if x.is_dir() or x.suffix.lower() in (".py", ".java")]
    if others := [entry.name for entry in entries if entry not in places]:
        note(f"Not entered, being neither folders nor .py or .java files: {', '.join(others)}")
    if not places:
        raise InputError(f"--players: {folder} holds no submissions")

    taken = {player.name for player in players}
    folders = {place.name for place in places if place.is_dir()}
    for place in places:
        name = place.name if place.is_dir() or place.stem in folders else place.stem
        name = place.as_posix() if name in taken else name
        taken.add(name)
        players.append(_enter(name, place))
    return players


def _enter(name: str, place: Path) -> Player:
    try:
        player, folder = _recognise(place)
    except (InputError, OSError) as error:
        return Player(name, "none", (), (), Submission(str(place), str(place.parent), str(error)))
    return dataclasses.replace(player, name=name, submission=Submission(str(place), str(folder)))


def _recognise(place: Path) -> tuple[Player, Path]:
    """The player, and the folder that it runs in. It may lie some folders down."""
    files = own_files(place)
    if file := next((x for x in files if x.name.lower() == _COMMAND_FILE), None):
        return Player.parse(_command(file)), file.parent
    scripts = [file for file in files if file.suffix.lower() == ".py"]
    usual = (x for x in scripts if x.name.lower() == "player.py" and _holds(x, _TAKES_MOVE))
    if file := next(usual, None) or _choose(scripts, "player.py", _MOVE):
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
    held = ", ".join(file.name for file in files[:8]) or "nothing"
    raise InputError(f"no move(turn), Java source, Kaggle agent or {_COMMAND_FILE} in: {held}")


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
        raise InputError(f"each of {names} could be the player: name one {usual_name}")
    return next(iter(usual + marked), None)


def _holds(file: Path, sign: re.Pattern[bytes]) -> bool:
    with file.open("rb") as source:
        return sign.search(source.read(_MOST_SOURCE_BYTES)) is not None
