"""A child process that is spoken to in lines, with deadlines and in bounded memory."""

from __future__ import annotations

import math
import threading
import time
import weakref
from collections import deque
from collections.abc import Sequence
from typing import NoReturn

from plyline.client.errors import (
    EngineDied,
    EngineFailure,
    EngineNotFound,
    EngineTimeout,
    ProtocolError,
)
from plyline.client.pipes import Pipes
from plyline.client.system import after_fork

MAX_LINE = 1 << 20
MAX_UNANSWERED_OUTPUT = 8 << 20
_KEPT_LINES = 12
_KEPT_WIDTH = 300


class _Transcript:
    """The end of the dialogue. It stands apart so that no thread keeps a `Process` alive."""

    def __init__(self) -> None:
        self.blocks: deque[tuple[str, Sequence[str]]] = deque(maxlen=_KEPT_LINES)
        self.unfinished_error = b""
        self.unanswered = 0

    def add_stderr(self, data: bytes) -> bool:
        self.unanswered += len(data)
        whole, newline, rest = (self.unfinished_error + data).rpartition(b"\n")
        self.unfinished_error = rest[:_KEPT_WIDTH]
        if newline:
            self.blocks.append(("!", whole.decode(errors="replace").split("\n")[-_KEPT_LINES:]))
        return self.unanswered <= MAX_UNANSWERED_OUTPUT

    def last_lines(self, unfinished_output: bytes) -> tuple[str, ...]:
        lines = [(mark, x) for mark, block in self.blocks.copy() for x in block][-_KEPT_LINES:]
        for mark, rest in (("<", unfinished_output), ("!", self.unfinished_error)):
            if rest:
                lines.append((mark, rest[:_KEPT_WIDTH].decode(errors="replace")))
        return tuple(f"{mark} {line[:_KEPT_WIDTH].rstrip()}" for mark, line in lines)


class Process:
    """Reads and writes never block past their deadline, whatever the child does."""

    def __init__(self, command: Sequence[str], cwd: str | None = None) -> None:
        self._transcript = _Transcript()
        try:
            self._pipes = Pipes(command, cwd, self._transcript.add_stderr)
        except OSError as error:
            where = f" in {cwd}" if cwd and error.filename == cwd else ""
            raise EngineNotFound(f"can't start {command[0]}{where}: {error.strerror}") from None
        self._end = weakref.finalize(self, self._pipes.close)
        self.is_inherited = False
        """Whether this is a fork's copy of a process that was open, and is still its parent's."""
        self.is_open = True
        self._write_lock = threading.Lock()
        self._unfinished = b""
        self._lines: deque[str] = deque()
        _processes.add(self)

    @property
    def pid(self) -> int:
        return self._pipes.child.pid

    def send(self, lines: Sequence[str], *, is_drained: bool = False) -> None:
        """Queues lines. It is quicker if `is_drained`: all earlier ones have been answered."""
        with self._write_lock:
            self.check_open()
            self._transcript.blocks.append((">", lines[-_KEPT_LINES:]))
            self._pipes.write(("\n".join(lines) + "\n").encode("utf-8", "replace"), is_drained)

    def read_line(self, deadline: float | None) -> str:
        """The next line of stdout. `deadline` is on the clock of `time.monotonic`."""
        if not self._lines:
            self._lines.extend(self._receive(deadline))
        return self._lines.popleft().strip()

    def read_lines(self, deadline: float | None) -> list[str]:
        """All the lines of stdout that have arrived, and at least one. They are not stripped."""
        if not self._lines:
            return self._receive(deadline)
        lines = list(self._lines)
        self._lines.clear()
        return lines

    def mark_answered(self) -> None:
        """Renews the allowance of output, since what came so far led to an answer."""
        self._transcript.unanswered = 0

    def last_lines(self) -> tuple[str, ...]:
        if self.is_open:
            self._pipes.catch_up_on_stderr()
        return self._transcript.last_lines(self._unfinished)

    def fail(self, kind: type[EngineFailure], text: str) -> NoReturn:
        last_lines = self.last_lines()
        self.close()
        raise kind(text, last_lines)

    def close(self, grace: float = 0) -> None:
        """Kills the child and all that it started, after `grace` seconds to leave by itself."""
        try:
            if grace and self.is_open:
                self._pipes.await_exit(grace)
        finally:
            with self._write_lock:
                self.is_open = False
                self._end()

    def _disown(self) -> None:
        self._write_lock = threading.Lock()
        if self._end.detach():
            self.is_open, self.is_inherited = False, True
            self._lines.clear()
            self._pipes.disown()

    def check_open(self) -> None:
        if not self.is_open:
            state = "belongs to the parent process" if self.is_inherited else "is closed"
            raise EngineDied(f"the engine {state}", self.last_lines())

    def _receive(self, deadline: float | None) -> list[str]:
        deadline = math.inf if deadline is None else deadline
        while True:
            self.check_open()
            # Both are noted before the read, which then finds all that was printed in time.
            status, is_late = self._pipes.child.returncode, time.monotonic() >= deadline
            data = self._pipes.read(deadline)
            self._transcript.unanswered += len(data)
            whole, newline, rest = (self._unfinished + data).rpartition(b"\n")
            if status is not None and not data and rest:
                whole, newline, rest = rest, b"\n", b""
            self._unfinished = rest
            if newline:
                lines = whole.decode("utf-8", "replace").split("\n")
                self._transcript.blocks.append(("<", lines[-_KEPT_LINES:]))
            if len(rest) > MAX_LINE:
                self.fail(ProtocolError, f"printed a line of over {MAX_LINE >> 20} MiB")
            if self._transcript.unanswered > MAX_UNANSWERED_OUTPUT:
                self.fail(ProtocolError, f"printed {MAX_UNANSWERED_OUTPUT >> 20} MiB and no answer")
            if newline:
                return lines
            if status is not None and not data:
                cause = f"killed by signal {-status}" if status < 0 else None
                self.fail(EngineDied, cause or f"exited with status {status}")
            if is_late:
                self.fail(EngineTimeout, "no answer in time")


_processes: weakref.WeakSet[Process] = weakref.WeakSet()


def _disown_all() -> None:
    for process in list(_processes):
        process._disown()


after_fork(_disown_all)
