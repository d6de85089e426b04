"""A child process that is spoken to in lines, with deadlines and in bounded memory."""

import contextlib
import os
import selectors
import signal
import subprocess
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

if os.name != "posix":
    raise ImportError("the Python package plyline needs Linux or macOS; on Windows, use WSL")

MAX_LINE = 1 << 20
MAX_UNANSWERED_OUTPUT = 8 << 20
_KEPT_LINES = 12
_KEPT_WIDTH = 300
_EXIT_CHECK_SECONDS = 0.5

# Waits for its stdin to close, which happens however we die, then kills the child's group.
_GUARD = 'read _; kill -s KILL -- "-$0"'


class Process:
    """Reads and writes never block past their deadline, whatever the child does."""

    def __init__(self, command: Sequence[str]) -> None:
        pipe, null = subprocess.PIPE, subprocess.DEVNULL
        try:
            # A session of its own keeps Ctrl-C from it, and lets us kill all that it starts.
            child = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=pipe, bufsize=0, start_new_session=True
            )
        except OSError as error:
            raise EngineNotFound(f"can't start {command[0]}: {error.strerror}") from None
        family = [child]
        self._end = weakref.finalize(self, _end_family, family, os.getpid())
        guard = ["/bin/sh", "-c", _GUARD, str(child.pid)]
        family.append(
            subprocess.Popen(guard, stdin=pipe, stdout=null, stderr=null, start_new_session=True)
        )

        assert child.stdin and child.stdout and child.stderr
        self._child = child
        self._stdin = child.stdin.fileno()
        self._stdout = child.stdout.fileno()
        self._stderr = child.stderr.fileno()
        os.set_blocking(self._stdin, False)
        self._selector = selectors.PollSelector()
        self._selector.register(self._stdout, selectors.EVENT_READ)
        self._selector.register(self._stderr, selectors.EVENT_READ)
        self._write_lock = threading.Lock()
        self._unsent = bytearray()
        self._awaiting_room = False
        self._partial = {self._stdout: b"", self._stderr: b""}
        self._dialogue: deque[tuple[str, str]] = deque(maxlen=_KEPT_LINES)
        self._unanswered = 0
        self._lines: deque[str] = deque()

    @property
    def pid(self) -> int:
        return self._child.pid

    @property
    def is_open(self) -> bool:
        return self._end.alive

    def send(self, lines: Sequence[str]) -> None:
        """Queues lines. What the pipe won't take now goes out during later reads."""
        with self._write_lock:
            self._check_open()
            self._dialogue.extend((">", line) for line in lines[-_KEPT_LINES:])
            self._unsent += ("\n".join(lines) + "\n").encode(errors="replace")
            self._flush()

    def read_line(self, deadline: float | None) -> str:
        """The next line of stdout. `deadline` is on the clock of `time.monotonic`."""
        while not self._lines:
            self._pump(deadline)
        return self._lines.popleft()

    def read_lines(self, deadline: float | None) -> list[str]:
        """All the lines of stdout that have arrived, and at least one."""
        lines = [self.read_line(deadline), *self._lines]
        self._lines.clear()
        return lines

    def mark_answered(self) -> None:
        """Renews the allowance of output, since what came so far led to an answer."""
        self._unanswered = 0

    def last_lines(self) -> tuple[str, ...]:
        unfinished = [
            ("<" if stream == self._stdout else "!", rest[:_KEPT_WIDTH].decode(errors="replace"))
            for stream, rest in self._partial.items()
            if rest
        ]
        lines = [*self._dialogue, *unfinished]
        return tuple(f"{mark} {line[:_KEPT_WIDTH].rstrip()}" for mark, line in lines)

    def fail(self, kind: type[EngineFailure], text: str) -> NoReturn:
        self.close()
        raise kind(text, self.last_lines())

    def close(self, grace: float = 0) -> None:
        """Kills the child and all that it started, after `grace` seconds to leave by itself."""
        try:
            if grace and self.is_open:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    self._child.wait(grace)
        finally:
            with self._write_lock:
                self._end()

    def _check_open(self) -> None:
        if not self.is_open:
            raise EngineDied("the engine is closed", self.last_lines())

    def _flush(self) -> None:
        try:
            del self._unsent[: os.write(self._stdin, self._unsent)]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            self._unsent.clear()  # The next read reports the death, with the last words.

    def _pump(self, deadline: float | None) -> None:
        self._check_open()
        if bool(self._unsent) != self._awaiting_room:
            self._awaiting_room = not self._awaiting_room
            if self._awaiting_room:
                self._selector.register(self._stdin, selectors.EVENT_WRITE)
            else:
                self._selector.unregister(self._stdin)

        left = _EXIT_CHECK_SECONDS if deadline is None else deadline - time.monotonic()
        events = self._selector.select(min(max(left, 0), _EXIT_CHECK_SECONDS))
        for key, _ in events:
            if key.fd == self._stdin:
                with self._write_lock:
                    self._flush()
            elif not self._receive(key.fd) and key.fd == self._stdout and not self._lines:
                self._report_death()
        # A child's own children can hold its pipes open after it has gone.
        if not events and self._child.poll() is not None and not self._selector.select(0):
            self._report_death()
        if left <= 0 and not self._lines:
            self.fail(EngineTimeout, "no answer in time")

    def _receive(self, stream: int) -> bool:
        """Takes in what `stream` holds. False at its end."""
        data = os.read(stream, 1 << 16)
        is_stdout = stream == self._stdout
        if not data and not is_stdout:
            self._selector.unregister(stream)
        self._unanswered += len(data)
        whole, newline, rest = (self._partial[stream] + data).rpartition(b"\n")
        if not data and rest:
            whole, newline, rest = rest, b"\n", b""
        self._partial[stream] = rest if is_stdout else rest[:_KEPT_WIDTH]
        if newline:
            lines = whole.decode(errors="replace").split("\n")
            self._dialogue.extend(("<" if is_stdout else "!", x) for x in lines[-_KEPT_LINES:])
            if is_stdout:
                self._lines.extend(map(str.strip, lines))
        if len(rest) > MAX_LINE:
            self.fail(ProtocolError, f"printed a line of over {MAX_LINE >> 20} MiB")
        if self._unanswered > MAX_UNANSWERED_OUTPUT:
            self.fail(ProtocolError, f"printed {MAX_UNANSWERED_OUTPUT >> 20} MiB and no answer")
        return bool(data)

    def _report_death(self) -> NoReturn:
        try:
            status = self._child.wait(1)
            text = f"exited with status {status}" if status >= 0 else f"killed by signal {-status}"
        except subprocess.TimeoutExpired:
            text = "closed its output"
        if any(key.fd == self._stderr for key, _ in self._selector.select(0)):
            self._receive(self._stderr)
        self.fail(EngineDied, text)


def _end_family(family: list["subprocess.Popen[bytes]"], owner: int) -> None:
    if os.getpid() != owner:
        return  # A fork inherits the object, but the processes remain its parent's.
    for member in family:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(member.pid, signal.SIGKILL)
    for member in family:
        member.wait()
        for stream in (member.stdin, member.stdout, member.stderr):
            if stream:
                stream.close()
