"""A running search, read as a stream."""

from __future__ import annotations

import functools
from collections import deque
from collections.abc import Iterator
from types import TracebackType

from plyline.client.dialogue import Dialogue
from plyline.client.errors import PlylineError
from plyline.client.values import Info, PlayResult

_MOST_LINES_A_DEPTH = 64


class Analysis:
    """Iterate over it for each `Info`. Leaving its `with` block stops the search.

    So does any other call to the engine.
    """

    def __init__(self, dialogue: Dialogue, endless: bool, is_plyline: bool) -> None:
        self._parse = functools.partial(Info.parse, proves_draws=is_plyline)
        self._dialogue = dialogue
        self._serial = dialogue.serial
        self._endless = endless
        # Kept as text, so that a caller who only wants the move pays for no parsing.
        self._scored: deque[str] = deque(maxlen=_MOST_LINES_A_DEPTH)
        self._closing: str | None = None

    def __enter__(self) -> Analysis:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, _: BaseException | None, __: TracebackType | None
    ) -> None:
        if self._is_running() and self._dialogue.process.is_open:
            self.stop()
            if kind is None:
                self.wait()

    def __iter__(self) -> Iterator[Info]:
        return (self._parse(x) for x in self._read(streaming=True) if x.startswith("info "))

    def stop(self) -> None:
        """Ends the search. Its last lines still arrive. Another thread may call this."""
        if self._is_running():
            self._dialogue.stop()

    def ponderhit(self) -> None:
        """The move pondered on was played: the search goes on under its limits."""
        if self._is_running():
            self._endless = False
            self._dialogue.process.send(["ponderhit"])

    def wait(self) -> PlayResult:
        """The move, once the search has ended. One that has no limit is stopped first."""
        if self._endless:
            self.stop()
        for _ in self._read(streaming=False):
            pass
        if self._closing is None:
            raise PlylineError("the search was abandoned before it gave a move")
        _, move, word, ponder, *_ = [*self._closing.split(), "(none)", "", ""]
        if move == "(none)":
            return PlayResult(None)
        infos = map(self._parse, reversed(self._scored))
        info = next((info for info in infos if info.pv[:1] in ((move,), ())), None)
        return PlayResult(move, ponder if word == "ponder" else None, info)

    def _is_running(self) -> bool:
        return self._serial == self._dialogue.serial and self._dialogue.is_busy

    def _read(self, streaming: bool) -> Iterator[str]:
        if not self._is_running():
            return
        for line in self._dialogue.replies(streaming=streaming):
            if not self._dialogue.is_busy:
                self._closing = line
            elif " score " in line and len(line) < 10_000 and not line.startswith("info string"):
                self._scored.append(line)
            yield line
