"""Pairs each request to an engine with the line that closes it."""

import re
import time
from collections.abc import Iterator, Sequence

from plyline.client.errors import EngineError, InputError, ProtocolError
from plyline.client.process import Process

_ERROR = re.compile(r"info string error (syntax|range|illegal|state|file|memory): (.*)")


def parse_error(line: str) -> EngineError | None:
    found = _ERROR.match(line)
    return EngineError(found[1], found[2]) if found else None


def _closes(line: str, closing: str) -> bool:
    return line.startswith(closing) and not line[len(closing) : len(closing) + 1].strip()


class Dialogue:
    """One request at a time. One that was abandoned, say by Ctrl-C, is stopped and drained."""

    def __init__(
        self, command: Sequence[str], timeout: float | None, cwd: str | None = None
    ) -> None:
        self.process = Process(command, cwd)
        self.timeout = timeout
        self.serial = 0
        self._closing = ""
        self._owed = 0
        self._deadline: float | None = None
        self._patient = False
        self._error: EngineError | None = None

    @property
    def is_busy(self) -> bool:
        return self._owed > 0

    def request(self, commands: Sequence[str], closing: str) -> list[str]:
        """Sends commands that take no thought, and returns all lines up to the closing one."""
        self.begin(commands, closing, self.timeout)
        return self.collect()

    def begin(
        self,
        commands: Sequence[str],
        closing: str,
        seconds: float | None,
        *,
        endless: bool = False,
        count: int = 1,
    ) -> None:
        """Starts a request that has `count` closing lines, and may take `seconds`.

        With no such bound, only a silence as long as the timeout ends it, and not even that if it
        is `endless`.
        """
        for command in commands:
            if "\n" in command or "\r" in command:
                raise InputError(f"a command must be one line, not {command!r}")
        if self._owed:
            self.settle()
        self.serial += 1
        self._closing, self._owed, self._error, self._patient = closing, count, None, endless
        self._deadline = None if seconds is None else time.monotonic() + seconds
        self.process.send(commands, is_drained=True)

    def collect(self, streaming: bool = False) -> list[str]:
        """The lines of the open request. An error line is raised once the request has closed.

        If it is `streaming`, any line renews the allowance of output.
        """
        lines = [self._take_line(streaming)]
        while self._owed:
            lines.append(self._take_line(streaming))
        return lines

    def replies(self, *, streaming: bool = False) -> Iterator[str]:
        """As `collect`, a line at a time, until another request begins."""
        serial = self.serial
        while self._owed and serial == self.serial:
            yield self._take_line(streaming)

    def pipeline(self, commands: Sequence[str], closing: str, count: int) -> list[str]:
        """Sends `count` requests to plyline at once, and returns their lines, errors included."""
        self.begin(commands, closing, None, count=count)
        lines: list[str] = []
        while self._owed:
            arrived = self.process.read_lines(self._next_deadline())
            for line in arrived:
                self._owed -= line.startswith(closing)
            self.process.mark_answered()
            lines += arrived
        return lines

    def stop(self) -> None:
        """Asks for the closing line now. Safe to call from another thread."""
        if self._owed:
            self._deadline = _after(self.timeout)
            self.process.send(["stop"])

    def settle(self) -> None:
        self.stop()
        while self._owed:
            self._owed -= _closes(self.process.read_line(self._deadline), self._closing)

    def malformed(self, line: str) -> ProtocolError:
        self.process.close()
        return ProtocolError(f"can't understand {line[:80]!r}", self.process.last_lines())

    def _take_line(self, streaming: bool) -> str:
        process = self.process
        line = process.read_line(self._deadline or self._next_deadline())
        if _closes(line, self._closing):
            self._owed -= 1
            process.mark_answered()
            if self._error and not self._owed:
                raise self._error
        elif line.startswith("info string error"):
            self._error = self._error or parse_error(line)
        elif streaming:
            process.mark_answered()
        return line

    def _next_deadline(self) -> float | None:
        if self._deadline is None and not self._patient:
            return _after(self.timeout)
        return self._deadline


def _after(seconds: float | None) -> float | None:
    return None if seconds is None else time.monotonic() + seconds
