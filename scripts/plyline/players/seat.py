"""A running player, and what happens when one misbehaves."""

from __future__ import annotations

import abc
import re
import time
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from plyline.client.engine import Engine
from plyline.client.errors import EngineDied, EngineError, EngineFailure, EngineTimeout
from plyline.client.positions import Game
from plyline.client.process import Process
from plyline.client.values import Limit, View

T = TypeVar("T")

# What `warden` prints, and Python or Java where the system refuses them memory first.
_CAP = re.compile(r"! over the cap on (memory|processes): (.*)")
_NO_MEMORY = re.compile(r"! .*MemoryError\b.*")


class Forfeit(Exception):
    """A player failed to answer. `reason` is one of those in `FORFEIT_REASONS`."""

    def __init__(self, reason: str, detail: str, last_lines: tuple[str, ...] = ()) -> None:
        super().__init__(reason, detail, last_lines)
        self.reason = reason
        self.detail = detail
        self.last_lines = last_lines

    def __str__(self) -> str:
        return f"{self.reason}: {self.detail}"

    @classmethod
    def of(cls, failure: EngineFailure) -> Forfeit:
        for line in failure.last_lines if isinstance(failure, EngineDied) else ():
            if cap := _CAP.fullmatch(line):
                return cls(cap[1], cap[2], failure.last_lines)
            if _NO_MEMORY.fullmatch(line):
                return cls("memory", "ran out of memory", failure.last_lines)
        reasons = {EngineTimeout: "timeout", EngineDied: "crash"}
        return cls(reasons.get(type(failure), "flood"), failure.text, failure.last_lines)


class Terms(NamedTuple):
    """How a player is started. `judge` gives an engine that knows the rules, if it needs one."""

    game: Game
    command: Sequence[str]
    folder: str | None
    options: Mapping[str, str]
    timeout: float
    judge: Callable[[], Engine]


class Seat(abc.ABC):
    """A player's process. Columns count from 0 here, and every failure is a `Forfeit`."""

    lasts_one_game = False
    is_used = False
    seconds_used = 0.0
    """By its last move."""

    def __init__(self, terms: Terms) -> None:
        self._game, self._judge = terms.game, terms.judge
        self._process = Process(terms.command, terms.folder)

    @property
    def is_alive(self) -> bool:
        return self._process.is_open

    def close(self) -> None:
        self._process.close()

    def last_lines(self) -> tuple[str, ...]:
        return self._process.last_lines()

    def new_game(self, seed: int | None) -> None:
        """`seed` is for its random choices, unless the player was named with its own."""
        self._ask("a new game", self._new_game, seed)

    def move(self, view: View, limit: Limit, seconds: float) -> str:
        """A legal move, given within `seconds`, or within the time that its contest allows."""
        self.is_used, seconds = True, self._allowance(view, limit, seconds)
        began = time.perf_counter()  # `monotonic` may tick only 64 times a second on Windows.
        move = self._ask("to move", self._move, view, limit, seconds)
        self.seconds_used = used = time.perf_counter() - began
        if used > seconds:
            raise Forfeit("timeout", f"took {used:.3f} s of {seconds:.3f}", self.last_lines())
        if move and move in view.legal:
            return move
        raise self._dismiss(f"played {move[:40]!r}, which is not legal" if move else "gave no move")

    def scores(self, view: View, plies: int, seconds: float) -> dict[str, int]:
        """Its own classroom scores, right or wrong."""
        return self._ask("to give scores", self._scores, view, plies, seconds)

    def set_classroom_options(self, plies: int, tiebreak: str) -> None:
        """Makes it the N-ply player for the moves that follow."""
        self._ask("Lookahead or Tiebreak", self._set_classroom_options, plies, tiebreak)

    def _new_game(self, seed: int | None) -> None:
        return

    def _allowance(self, view: View, limit: Limit, seconds: float) -> float:
        return seconds

    @abc.abstractmethod
    def _move(self, view: View, limit: Limit, seconds: float) -> str | None: ...

    def _scores(self, view: View, plies: int, seconds: float) -> dict[str, int]:
        raise EngineError("syntax", "a player of this kind has none")

    def _set_classroom_options(self, plies: int, tiebreak: str) -> None:
        raise EngineError("syntax", "a player of this kind has no options")

    def _ask(self, request: str, work: Callable[..., T], *arguments: object) -> T:
        try:
            return work(*arguments)
        except EngineFailure as failure:
            raise Forfeit.of(failure) from None
        except EngineError as error:
            raise self._dismiss(f"refused {request}: {str(error)[:200]}") from None

    def _dismiss(self, detail: str) -> Forfeit:
        forfeit = Forfeit("illegal", detail, self.last_lines())
        self.close()  # Its next game shouldn't suffer from whatever confused it.
        return forfeit
