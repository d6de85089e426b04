"""Players as they are named on the command line, and what happens when one misbehaves."""

from __future__ import annotations

import re
import shlex
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from plyline.client.binary import engine_path
from plyline.client.engine import Engine, play_from
from plyline.client.errors import (
    EngineDied,
    EngineError,
    EngineFailure,
    EngineNotFound,
    EngineTimeout,
    InputError,
)
from plyline.client.positions import Game, Setup
from plyline.client.values import Limit
from plyline.jobs.executor import Kit

_OPTION = re.compile(r"([A-Za-z][\w ]*)=(.*)", re.S)

# The package may be running from a checkout, where a new interpreter wouldn't find it.
_HOST = (
    "import sys; sys.path = [p for p in sys.path if p] + [sys.argv.pop(1)]; "
    "from plyline.jobs.function_host import main; main(*sys.argv[1:])"
)


class Forfeit(Exception):
    """A player failed to move. `reason` is `timeout`, `crash`, `flood` or `illegal`."""

    def __init__(self, reason: str, detail: str, last_lines: tuple[str, ...]) -> None:
        super().__init__(detail)
        self.reason = reason
        self.detail = detail
        self.last_lines = last_lines

    @classmethod
    def of(cls, failure: EngineFailure) -> Forfeit:
        reasons = {EngineTimeout: "timeout", EngineDied: "crash"}
        return cls(reasons.get(type(failure), "flood"), failure.text, failure.last_lines)


@dataclass(frozen=True)
class Player:
    """A command, `plyline` or `py:FILE:FUNCTION`, followed by `Name=value` options."""

    name: str
    words: tuple[str, ...]
    options: tuple[tuple[str, str], ...]

    @classmethod
    def parse(cls, name: str) -> Player:
        try:
            words = shlex.split(name)
        except ValueError as error:
            raise InputError(f"player {name!r}: {error}") from None
        options: list[tuple[str, str]] = []
        while len(words) > 1 and (option := _OPTION.fullmatch(words[-1])):
            options.insert(0, (option[1], option[2]))
            words.pop()
        if not words:
            raise InputError("a player needs a command, such as `plyline`")
        if words[0] == "plyline" and len(words) > 1:
            raise InputError(f"player {name!r}: options are written Name=value")
        if words[0].startswith("py:") and (len(words) > 1 or words[0].count(":") < 2):
            raise InputError(f"player {name!r}: write py:FILE:FUNCTION, then Name=value options")
        if any(option.lower() == "notation" for option, _ in options):
            raise InputError(f"player {name!r}: players count columns from 0, so drop Notation")
        return cls(name, tuple(words), tuple(options))

    def start(self, game: Game, timeout: float) -> Engine:
        """Starts its process. A mistake in how it was named is an `InputError`."""
        try:
            options = dict(self.options)
            return Engine(game, command=self._command(), options=options, timeout=timeout)
        except (EngineNotFound, EngineError) as error:
            raise InputError(f"player {self.name!r}: {error}") from None

    def sit_down(self, kit: Kit, seat: int, game: Game, seed: int, timeout: float) -> Engine:
        """Its engine, ready for a new game whose random choices follow from `seed`."""
        try:
            engine = kit.engine((seat, self, game), lambda: self.start(game, timeout))
            is_ours = engine.name.startswith("plyline") and engine.has_option("Seed")
            if is_ours and not any(name.lower() == "seed" for name, _ in self.options):
                engine.set_option("Seed", seed)
            engine.new_game()
        except EngineFailure as failure:
            raise Forfeit.of(failure) from None
        except EngineError as error:
            raise Forfeit("illegal", f"refused a new game: {error}", engine.last_lines()) from None
        return engine

    def _command(self) -> list[str]:
        if self.words == ("plyline",):
            return [str(engine_path())]
        if self.words[0].startswith("py:"):
            file, _, function = self.words[0].removeprefix("py:").rpartition(":")
            return [sys.executable, "-c", _HOST, str(Path(__file__).parents[2]), file, function]
        return list(self.words)


def ask_move(engine: Engine, setup: Setup, legal: list[str], limit: Limit, seconds: float) -> str:
    """The player's move if it is legal and comes within `seconds`; else raises `Forfeit`."""
    try:
        move = play_from(engine, setup, limit, seconds).move
    except EngineFailure as failure:
        raise Forfeit.of(failure) from None
    except EngineError as error:
        detail = f"refused to move: {str(error)[:200]}"
    else:
        if move in legal:
            return move
        detail = f"played {move[:40]!r}, which is not legal" if move else "gave no move"
    forfeit = Forfeit("illegal", detail, engine.last_lines())
    engine.close()  # Its next game shouldn't suffer from whatever confused it.
    raise forfeit


def start_judge(game: str | Game) -> Engine:
    """An engine that is only asked about the rules, and so needs no memory to speak of."""
    return Engine(game, options={"Hash": 1})


def kept_judge(kit: Kit, game: Game) -> Engine:
    return kit.engine(("judge", game), lambda: start_judge(game))


def distinct_names(names: Sequence[str]) -> list[str]:
    """Tells players of one name apart by their places."""
    return [f"{x} ({place})" if names.count(x) > 1 else x for place, x in enumerate(names, 1)]
