"""Runs one request to an engine at a time, and knows how to cancel it."""

import contextlib
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NoReturn

from plyline.client.errors import (
    EngineError,
    EngineFailure,
    InputError,
    PlylineError,
    ProtocolError,
)
from plyline.client.process import Process

_ERROR = re.compile(r"info string error (syntax|range|illegal|state|file|memory): (.*)")


@dataclass(slots=True)
class Request:
    """It is open while closing lines are `owed`.

    With no `deadline`, only a silence as long as the timeout ends it, and not even that if it is
    `endless`. While it `is_fenced`, what arrives belongs to an earlier request.
    """

    closing: str
    owed: int
    lines: list[str]
    deadline: float | None = None
    is_fenced: bool = False
    endless: bool = False


class Dialogue:
    """A request that was abandoned is stopped, and drained before the next one begins.

    That needs every byte to be accounted for. So if an exception such as Ctrl-C strikes anywhere
    but in a wait, the process is no longer `is_at_rest`, and its owner must start another.
    """

    def __init__(self, process: Process, timeout: float | None) -> None:
        self.process = process
        self.timeout = timeout
        self.latest = Request("", 0, [])
        self.is_plyline = False
        """Whether it is trusted to answer once, and to end its output."""

    async def request(
        self, commands: Sequence[str], closing: str, seconds: float | None, count: int = 1
    ) -> list[str]:
        """All lines up to the last of `count` closing ones. Errors are among them."""
        try:
            if self.latest.owed:
                await self.drain()
            request = self.begin(commands, closing, seconds, count)
            while request.owed:
                await self.advance(request)
            return request.lines
        except BaseException:
            with contextlib.suppress(EngineFailure):
                self.stop(self.latest)
            raise

    async def drain(self) -> None:
        """Stops an abandoned request, and drops the rest of its answer."""
        self.stop(abandoned := self.latest)
        while abandoned.owed:
            await self.advance(abandoned)
            abandoned.lines.clear()

    def begin(
        self, commands: Sequence[str], closing: str, seconds: float | None, count: int = 1
    ) -> Request:
        """No request may be open."""
        for command in commands:
            if "\n" in command or "\r" in command:
                raise InputError(f"a command must be one line, not {command!r}")
        # Another engine may have answered twice, and its `readyok` shows where that ends.
        is_fenced = not self.is_plyline and closing in ("bestmove", "scores", "response")
        request, process = Request(closing, count, [], _after(seconds), is_fenced), self.process
        if not process.is_at_rest:
            self._give_up()
        process.is_at_rest = False
        process.send([*commands[:-1], "isready", commands[-1]] if is_fenced else commands)
        # After it is sent, so that another thread's `stop` can't get ahead of it.
        self.latest = request
        process.is_at_rest = True
        return request

    async def advance(self, request: Request) -> None:
        """Waits for more of the open request's lines."""
        process, closing, lines = self.process, request.closing, request.lines
        if not process.is_at_rest:
            self._give_up()
        process.is_at_rest = False
        silence = None if request.endless else self.timeout
        arrived = await process.receive(request.deadline or _after(silence))
        while arrived and request.owed:
            line = arrived.popleft().lstrip()
            if request.is_fenced:
                request.is_fenced = line != "readyok"
                continue
            lines.append(line)
            if line.startswith(closing) and not line[len(closing) : len(closing) + 1].strip():
                request.owed -= 1
        if self.is_plyline or not request.owed:
            process.mark_answered()
        process.is_at_rest = True

    def stop(self, request: Request) -> None:
        """Asks for the closing line now, if it is still open. Any thread may call this."""
        if self.interject(request, "stop"):
            request.deadline, request.endless = _after(self.timeout), False

    def interject(self, request: Request, word: str) -> bool:
        if not self.process.is_open:
            return False
        with self.process.sending:
            if is_open := request is self.latest and request.owed > 0:
                self.process.send([word])
        return is_open

    def malformed(self, line: str) -> ProtocolError:
        self.process.close()
        return ProtocolError(f"can't understand {line[:80]!r}", self.process.last_lines())

    def _give_up(self) -> NoReturn:
        self.process.check_open()
        raise PlylineError("the engine's answer was lost to an interrupt")


def accepted(lines: list[str]) -> list[str]:
    """`lines`, unless one of them is a refusal, which is raised."""
    for line in lines:
        if line.startswith("info string error") and (found := _ERROR.match(line)):
            raise EngineError(found[1], found[2])
    return lines


def responses(lines: list[str]) -> list[str]:
    """The answers to the queries."""
    return [x[len("response") :].strip() for x in accepted(lines) if x.startswith("response")]


def _after(seconds: float | None) -> float | None:
    return None if seconds is None else time.monotonic() + seconds
