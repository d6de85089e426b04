"""Players as they are named on the command line, and how each kind is started."""

from __future__ import annotations

import functools
import os
import re
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from plyline.arguments import DEFAULT_GAME
from plyline.client.binary import engine_path
from plyline.client.errors import EngineError, EngineFailure, EngineNotFound, InputError
from plyline.client.launch import split_command
from plyline.client.positions import Game
from plyline.client.values import Limit
from plyline.client.view import start_judge
from plyline.jobs.kit import Kit
from plyline.players import codingame_seat, confinement, files, java
from plyline.players.engine_seat import EngineSeat
from plyline.players.kaggle_seat import ACT_MS, KaggleSeat
from plyline.players.pons_seat import PonsSeat
from plyline.players.python_seat import PythonSeat, host_command
from plyline.players.seat import Forfeit, Seat, Terms

PACKAGED = "plyline"
"""The command that stands for the engine of this package."""
USUAL_LIMIT = Limit(movetime=100)
_OPTION = re.compile(r"([A-Za-z][\w ]*)=(.*)", re.S)
_FILE_KINDS = {"py": "py:FILE:FUNCTION", "kaggle": "kaggle:FILE", "java": "java:FOLDER"}
# Any other kind gets whatever options it is given. An engine says for itself which it takes.
_OPTIONS_TAKEN = {"pons": (), "codingame": (), "kaggle": ("Seed", "Overage")}
_ASSIGNMENT_OPTIONS = ("Seed", "Lookahead", "Tiebreak")
_SEATS: dict[str, Callable[[Terms], Seat]] = {
    "py": PythonSeat,
    "kaggle": KaggleSeat,
    "codingame": codingame_seat.CodinGameSeat,
    "pons": PonsSeat,
    "uci": functools.partial(EngineSeat, protocol="uci"),
}
_TRIES_TO_LOAD = 2


@dataclass(frozen=True)
class Submission:
    """An entrant of `--players`, and the `fault` if it holds no player.

    It runs in `folder` of a copy of `place`, and is confined unless `megabytes` is None.
    """

    place: Path
    folder: str
    megabytes: int | None
    fault: str | None = None


@dataclass(frozen=True)
class Player:
    """`words` are a command, or the file and function of the `kind` that precedes them."""

    name: str
    kind: str
    words: tuple[str, ...]
    options: tuple[tuple[str, str], ...] = ()
    submission: Submission | None = None

    @classmethod
    def parse(cls, name: str) -> Player:
        try:
            return cls._parse(name)
        except ValueError as error:
            raise InputError(f"player {name!r}: {error}") from None

    @classmethod
    def _parse(cls, name: str) -> Player:
        words = split_command(name)
        options: list[tuple[str, str]] = []
        while len(words) > 1 and (option := _OPTION.fullmatch(words[-1])):
            options.insert(0, (option[1], option[2]))
            words.pop()
        kind, colon, first = "".join(words[:1]).partition(":")
        if colon and kind in (*_FILE_KINDS, *_SEATS):
            words[:1] = filter(None, [first])
        else:
            kind = "ugi"
        if not words:
            raise InputError("a player needs a command, such as `plyline`, or a file")
        whole = " ".join(words)  # A path with blanks needs no quotes of its own.
        path = whole.rpartition(":")[0] if kind == "py" else whole
        if " " in path and os.path.exists(path):
            words = [whole]
        lacks_function = kind == "py" and ":" not in os.path.splitdrive(words[0])[1]
        if kind in _FILE_KINDS and (len(words) > 1 or lacks_function):
            raise InputError(f"write {_FILE_KINDS[kind]}, then Name=value options")
        if kind == "py":
            words = words[0].rsplit(":", 1)
        if kind in ("ugi", "uci") and words[0] == PACKAGED and len(words) > 1:
            raise InputError("options are written Name=value")
        is_assignment = kind == "py" and words[-1] == "Player"
        taken = _ASSIGNMENT_OPTIONS if is_assignment else _OPTIONS_TAKEN.get(kind)
        for given, _ in options:
            if taken is not None and given.capitalize() not in taken:
                others = f"only {', '.join(taken)}" if taken else "no Name=value options"
                raise InputError(f"{given} can't be passed on to it; it takes {others}")
            if kind == "py" and given.lower() == "notation":
                raise InputError("Python players count columns from 0, so drop Notation")
        if kind == "kaggle" and words[0].endswith((".gz", ".zip", ".ipynb")):
            raise InputError("name the agent's Python file, such as the main.py in an archive")
        return cls(name, kind, tuple(words), tuple(options))

    @property
    def is_from_contest(self) -> bool:
        return self.kind in ("kaggle", "codingame")

    @property
    def usual_limit(self) -> Limit:
        """For a move, where the user has given none."""
        return Limit(movetime=ACT_MS) if self.kind == "kaggle" else USUAL_LIMIT

    def option(self, name: str) -> str | None:
        return {key.lower(): value for key, value in self.options}.get(name.lower())

    def sit_down(self, kit: Kit, seat: int, game: Game, seed: int | None, timeout: float) -> Seat:
        """Its process, ready for a new game whose random choices follow from `seed`.

        A mistake in how it was named is an `InputError`, but a submission's is a `Forfeit`.
        """
        start = self._load_submission if self.submission else self._start_named
        kept = functools.partial(kit.engine, (seat, self, game), lambda: start(kit, game, timeout))
        if (running := kept()).lasts_one_game and running.is_used:
            running.close()
            running = kept()
        running.new_game(seed)
        return running

    def fingerprints(self) -> files.Fingerprints:
        """Of a submission's files; else of those that it names, and the modules they import."""
        if self.submission:
            own, home = files.own_files(self.submission.place), self.submission.place
            home = home if home.is_dir() else home.parent
            return files.fingerprints({path.relative_to(home).as_posix(): path for path in own})
        named: dict[str, Path] = {}
        if self.kind not in _FILE_KINDS and self.words:
            program = self._command()[0]
            named[self.words[0]] = Path(shutil.which(program) or program)
        arguments = self.words[:1] if self.kind in _FILE_KINDS else self.words[1:]
        for word in (*arguments, *(value for _, value in self.options)):
            if self.kind == "java" and word == self.words[0]:
                paths = [x for x in files.own_files(Path(word)) if x.suffix in (".java", ".jar")]
            else:
                paths = [x for x in files.with_imports(Path(word)) if x.suffix != ".log"]
            named |= {path.as_posix(): path for path in paths}
        return files.fingerprints(named)

    def _start_named(self, kit: Kit, game: Game, timeout: float) -> Seat:
        try:
            return self._start(kit, game, timeout)
        except (EngineNotFound, EngineError, InputError) as error:
            raise InputError(f"player {self.name!r}: {error}") from None
        except EngineFailure as failure:
            forfeit = Forfeit.of(failure)
            if self.kind == "ugi" and "> ugi" in forfeit.last_lines[-2:]:
                forfeit.detail += " (if it speaks only UCI, write uci: before its command)"
            raise forfeit from None

    def _load_submission(self, kit: Kit, game: Game, timeout: float) -> Seat:
        """One that keeps failing isn't started again for each of its hundreds of games."""
        assert self.submission
        if self.submission.fault:
            raise Forfeit("load", self.submission.fault)
        failures: list[tuple[str, tuple[str, ...]]] = kit.notes.setdefault(("failures", self), [])
        if len(failures) < _TRIES_TO_LOAD:
            try:
                seat = self._start(kit, game, timeout)
            except (EngineNotFound, EngineError, InputError) as error:
                if isinstance(error, EngineNotFound) and self.kind in _FILE_KINDS:
                    raise  # Python or Java won't start, which is no student's fault.
                failures.append((str(error), ()))
            except EngineFailure as failure:
                forfeit = Forfeit.of(failure)
                is_exit = forfeit.detail.startswith("exited") and forfeit.last_lines
                last_words = forfeit.last_lines[-1].removeprefix("! ") if is_exit else None
                failures.append((last_words or forfeit.detail, forfeit.last_lines))
            else:
                failures.clear()
                return seat
        raise Forfeit("load", *failures[-1])

    def _start(self, kit: Kit, game: Game, timeout: float) -> Seat:
        judge = functools.partial(kit.engine, ("judge of", self.kind), lambda: start_judge(game))
        terms = Terms(game, *self._launch(kit, game), dict(self.options), timeout, judge)
        return _SEATS.get(self.kind, EngineSeat)(terms)

    def _launch(self, kit: Kit, game: Game) -> tuple[list[str], str | None]:
        """The command that starts it, and the folder to run that in."""
        entry, classes = self.submission, None
        is_confined = entry is not None and entry.megabytes is not None
        if self.kind == "java":
            command, classes = self._compiled(kit, is_confined)
        elif self.kind in _FILE_KINDS:
            command = host_command(game, self.words[0], "".join(self.words[1:]), is_confined)
        elif is_confined and self.words[0] == PACKAGED:
            raise InputError("a submission can't use plyline's own engine")
        else:
            command = self._command()
        if entry is None:
            return command, None
        if entry.megabytes is not None:
            where = (entry.place, entry.folder, entry.megabytes)
            return confinement.confine(command, *where, reads=classes), None
        if ("copy", entry) not in kit.notes:
            kit.notes["copy", entry] = files.copy_into(entry.place, kit.new_folder())
        folder = os.path.join(kit.notes["copy", entry], entry.folder)
        if os.path.dirname(command[0]):  # Windows would look for it in our own folder.
            command[0] = os.path.join(folder, command[0])
        return command, folder

    def _compiled(self, kit: Kit, is_confined: bool) -> tuple[list[str], Path]:
        """The command of a Java player, and its classes. A worker compiles them once."""
        place = Path(self.words[0])
        if entry := self.submission:
            place = entry.place / entry.folder / place if entry.place.is_dir() else entry.place
            if not place.resolve().is_relative_to(entry.place.resolve()):
                raise InputError(f"{self.words[0]} lies outside the submission")
        if ("java", place) not in kit.notes:
            build = kit.new_folder()
            kit.notes["java", place] = java.compile_player(place, build, is_confined), build
        command, build = kit.notes["java", place]
        return list(command), build / "classes"

    def _command(self) -> list[str]:
        program, *arguments = self.words
        if program == PACKAGED:
            program = str(engine_path())
            if os.path.dirname(program):
                program = os.path.abspath(program)
        return [program, *arguments]


def usual_game(players: Sequence[Player]) -> str:
    """What they play if no game is named."""
    is_codingame = any(x.kind == "codingame" and not x.submission for x in players)
    return codingame_seat.GAME if is_codingame else DEFAULT_GAME


def contest_terms(players: Sequence[Player], has_limit: bool, has_openings: bool) -> dict[str, str]:
    """What a contest's bots get in place of the usual, where the user hasn't chosen."""
    terms = {}
    if not has_limit and any(x.kind == "kaggle" for x in players):
        terms["limit"] = str(Limit(movetime=ACT_MS))
    if not has_openings and any(x.is_from_contest for x in players):
        terms["openings"] = "none"
    return terms


def distinct_names(names: Sequence[str]) -> list[str]:
    """Tells players of one name apart by their places."""
    return [f"{x} ({place})" if names.count(x) > 1 else x for place, x in enumerate(names, 1)]
