"""Players as they are named on the command line, and how each kind is started."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from plyline.client.binary import engine_path
from plyline.client.errors import EngineError, EngineFailure, EngineNotFound, InputError
from plyline.client.launch import split_command
from plyline.client.positions import Game
from plyline.jobs.kit import Kit
from plyline.players import files, java
from plyline.players.engine_seat import EngineSeat
from plyline.players.pons_seat import PonsSeat
from plyline.players.python_seat import PythonSeat
from plyline.players.seat import Forfeit, Seat

PACKAGED = "plyline"
"""The command that stands for the engine of this package."""
_OPTION = re.compile(r"([A-Za-z][\w ]*)=(.*)", re.S)
_FILE_KINDS = {"py": "py:FILE:FUNCTION", "kaggle": "kaggle:FILE", "java": "java:FOLDER"}
_COMMAND_KINDS = ("uci", "pons")
_TRIES_TO_LOAD = 2


@dataclass(frozen=True)
class Submission:
    """Where an entrant of `--players` lies and runs, and the `fault` if it holds no player."""

    place: str
    folder: str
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
        if colon and kind in (*_FILE_KINDS, *_COMMAND_KINDS):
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
        if kind == "pons" and options:
            raise InputError("a solver in Pons's format takes no Name=value options")
        if kind in ("py", "kaggle") and any(option.lower() == "notation" for option, _ in options):
            raise InputError("Python players count columns from 0, so drop Notation")
        if kind == "kaggle" and words[0].endswith((".gz", ".zip", ".ipynb")):
            raise InputError("name the agent's Python file, such as the main.py in an archive")
        return cls(name, kind, tuple(words), tuple(options))

    def option(self, name: str) -> str | None:
        return {key.lower(): value for key, value in self.options}.get(name.lower())

    def sit_down(self, kit: Kit, seat: int, game: Game, seed: int | None, timeout: float) -> Seat:
        """Its process, ready for a new game whose random choices follow from `seed`.

        A mistake in how it was named is an `InputError`, but a submission's is a `Forfeit`.
        """
        start = self._load_submission if self.submission else self._start_named
        running = kit.engine((seat, self, game), lambda: start(kit, game, timeout))
        running.new_game(seed)
        return running

    def fingerprints(self) -> files.Fingerprints:
        """Of a submission's files; else of those that it names, and the modules they import."""
        if self.submission and os.path.isdir(place := Path(self.submission.place)):
            own = files.own_files(place)
            return files.fingerprints({path.relative_to(place).as_posix(): path for path in own})
        named: dict[str, Path] = {}
        if self.kind not in _FILE_KINDS and self.words:
            program = self._command()[0]
            named[self.words[0]] = Path(shutil.which(program) or program)
        home = Path(self._folder or "")
        arguments = self.words[:1] if self.kind in _FILE_KINDS else self.words[1:]
        for word in (*arguments, *(value for _, value in self.options)):
            if self.kind == "java" and word == self.words[0]:
                paths = [x for x in files.own_files(home / word) if x.suffix in (".java", ".jar")]
            else:
                paths = [x for x in files.with_imports(home / word) if x.suffix != ".log"]
            named |= {path.as_posix().removeprefix(f"{home.as_posix()}/"): path for path in paths}
        return files.fingerprints(named)

    @property
    def _folder(self) -> str | None:
        return self.submission.folder if self.submission else None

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
                failures.append((failure.text, failure.last_lines))
            else:
                failures.clear()
                return seat
        raise Forfeit("load", *failures[-1])

    def _start(self, kit: Kit, game: Game, timeout: float) -> Seat:
        options, folder = dict(self.options), self._folder
        match self.kind:
            case "py":
                return PythonSeat(game, self.words[0], self.words[1], options, timeout, folder)
            case "kaggle":
                return PythonSeat(game, self.words[0], None, options, timeout, folder)
            case "java":
                command = java.command(kit, Path(folder or "", self.words[0]))
                return EngineSeat(game, command, options, timeout, folder)
            case "pons":
                return PonsSeat(game, self._command(), folder)
            case "uci":
                return EngineSeat(game, self._command(), options, timeout, folder, "uci")
        return EngineSeat(game, self._command(), options, timeout, folder)

    def _command(self) -> list[str]:
        program, *arguments = self.words
        if program == PACKAGED:
            program = str(engine_path())
            if os.path.dirname(program):
                program = os.path.abspath(program)
        elif os.path.dirname(program) and self._folder:
            program = os.path.abspath(os.path.join(self._folder, program))
        return [program, *arguments]


def distinct_names(names: Sequence[str]) -> list[str]:
    """Tells players of one name apart by their places."""
    return [f"{x} ({place})" if names.count(x) > 1 else x for place, x in enumerate(names, 1)]
