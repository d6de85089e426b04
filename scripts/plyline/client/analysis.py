"""A running search, read as a stream."""

from __future__ import annotations

from collections import deque
from collections.abc import AsyncIterator, Iterator

from plyline.client.dialogue import Dialogue, Request, accepted
from plyline.client.errors import PlylineError
from plyline.client.queueing import Turns, blocking, in_turn
from plyline.client.values import MOST_LINES_A_DEPTH, Info, PlayResult


class _Search:
    """Iterate over it for each `Info`. Leaving its `with` block stops the search.

    So does any other call to the engine.
    """

    def __init__(self, dialogue: Dialogue, request: Request, turns: Turns) -> None:
        self._dialogue, self._request, self._turns = dialogue, request, turns
        self._unread: deque[str] = deque()
        self._last: deque[str] = deque(maxlen=MOST_LINES_A_DEPTH)

    def stop(self) -> None:
        """Ends the search. Its last lines still arrive."""
        self._dialogue.stop(self._request)

    def ponderhit(self) -> None:
        """The move pondered on was played: the search goes on under its limits."""
        if self._dialogue.interject(self._request, "ponderhit"):
            self._request.endless = False

    async def _read(self) -> bool:
        """Takes some more lines, unless the search has ended."""
        request = self._request
        if not request.owed or request is not self._dialogue.latest:
            return False
        await self._dialogue.advance(request)
        lines, request.lines = request.lines, []
        self._unread += (line for line in accepted(lines) if line.startswith("info "))
        self._last += (line for line in lines if " score " in line)
        self._last += lines[-1:] if not request.owed else ()
        return True

    def _stop_to_wait(self, failure: object) -> bool:
        self.stop()
        return not failure and self._request.owed > 0 and self._dialogue.process.is_open


class AsyncAnalysis(_Search):
    async def __aenter__(self) -> AsyncAnalysis:
        return self

    async def __aexit__(self, kind: object, *_: object) -> None:
        if self._stop_to_wait(kind):
            await self.wait()

    async def __aiter__(self) -> AsyncIterator[Info]:
        while info := await self._next():
            yield info

    @in_turn
    async def wait(self) -> PlayResult:
        """The move, once the search has ended. One that has no limit is stopped first."""
        if self._request.endless:
            self.stop()
        while await self._read():
            self._unread.clear()
        if not (self._last and self._last[-1].startswith("bestmove")):
            raise PlylineError("the search was abandoned before it gave a move")
        return PlayResult.parse(self._last, proves_draws=self._dialogue.is_plyline)

    @in_turn
    async def _next(self) -> Info | None:
        while self._unread or await self._read():
            self._dialogue.process.mark_answered()
            if self._unread:
                return Info.parse(self._unread.popleft(), proves_draws=self._dialogue.is_plyline)
        return None


class Analysis(_Search):
    """`AsyncAnalysis` with calls that block. Another thread may call `stop`."""

    def __enter__(self) -> Analysis:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        if self._stop_to_wait(kind):
            self.wait()

    def __iter__(self) -> Iterator[Info]:
        return iter(self._next, None)

    wait = blocking(AsyncAnalysis.wait)
    _next = blocking(AsyncAnalysis._next)
