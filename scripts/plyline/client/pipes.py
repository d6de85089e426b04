"""A child's three pipes, in a way that works on every system.

Windows can't wait on a pipe with a deadline, and a thread that relays the output would double the
cost of a quick call. So the caller blocks in a plain read, and we keep a writing end of the same
pipe: a NUL byte sent down it wakes the caller when its time is up or the child has gone.
"""

import contextlib
import math
import os
import subprocess
import threading
import time
from collections.abc import Callable, Sequence
from io import FileIO
from queue import Empty, SimpleQueue
from typing import cast

from plyline.client.system import FOR_FAMILY, Family

_WAKE = b"\0"
_CHUNK = 1 << 16
# Every system's pipe takes this much without blocking, if it is empty.
_SURE_ROOM = 2048
# Windows hears Ctrl-C only between reads.
_TICK_SECONDS = 0.5
_PATIENCE_SECONDS = 5


class Pipes:
    """`on_stderr` is called on another thread, until it returns False."""

    def __init__(
        self, command: Sequence[str], cwd: str | None, on_stderr: Callable[[bytes], bool]
    ) -> None:
        self._output, self._output_waker = _pipe()
        self._errors, self._errors_waker = _pipe()
        self._ends = [self._output, self._output_waker, self._errors, self._errors_waker]
        try:
            self.child = subprocess.Popen(
                command,
                cwd=cwd,
                stdin=subprocess.PIPE,
                stdout=self._output_waker,
                stderr=self._errors_waker,
                bufsize=0,
                **FOR_FAMILY,
            )
        except BaseException:
            self._close_ends()
            raise
        self._family = Family(self.child.pid)
        self._input = cast(FileIO, self.child.stdin)
        self._ends.append(self._input)

        self._is_closed = False
        self._is_troubled = False
        self._wake_at: float | None = None
        self._next_look = math.inf
        self._stuck_at = math.inf
        self._nudges: SimpleQueue[None] = SimpleQueue()
        self._errors_seen = threading.Event()
        self._backlog: SimpleQueue[bytes | None] = SimpleQueue()
        self._queued = self._written = 0
        self._waiter = _start(self._await_exit)
        _start(self._keep_time)
        _start(lambda: self._drain_errors(on_stderr))

    def write(self, data: bytes, is_drained: bool) -> None:
        """Doesn't block. `is_drained` says that the child should have read all earlier input."""
        if is_drained and len(data) <= _SURE_ROOM and self._queued == self._written:
            self._stuck_at = time.monotonic() + _PATIENCE_SECONDS
            self._write(data)
            self._stuck_at = math.inf
            return
        self._queued += 1
        self._backlog.put(data)
        if self._queued == 1:
            _start(self._write_backlog)

    def read(self, deadline: float) -> bytes:
        """Some output. None may have come by the deadline, the child's exit, or a short while."""
        self._wake_at = deadline
        if deadline < self._next_look or self._is_troubled:
            self._nudges.put(None)
        try:
            return (self._output.read(_CHUNK) or b"").replace(_WAKE, b"")
        except (OSError, ValueError):  # Another thread has closed it.
            return b""
        finally:
            self._wake_at = None

    def catch_up_on_stderr(self) -> None:
        """Returns once `on_stderr` has had all that the child has written."""
        self._errors_seen.clear()
        with contextlib.suppress(OSError, ValueError):
            self._errors_waker.write(_WAKE)
            self._errors_seen.wait(_PATIENCE_SECONDS)

    def await_exit(self, seconds: float) -> None:
        if threading.current_thread() is not self._waiter:  # Any thread may collect garbage.
            self._waiter.join(seconds)

    def close(self) -> None:
        """Kills the child and all that it started."""
        self._family.kill()
        self.child.kill()
        self.await_exit(_PATIENCE_SECONDS)
        self._is_closed = True
        self._nudges.put(None)
        self._backlog.put(None)
        for end in (self._input, self._errors_waker, self._output):
            end.close()

    def disown(self) -> None:
        """In a fork, which has none of the threads: leaves the child to the parent."""
        self._family.disown()
        self._close_ends()
        self.child.returncode = 0  # Or Python warns that it is still running.

    def _close_ends(self) -> None:
        for end in self._ends:
            end.close()

    def _write(self, data: bytes) -> None:
        try:
            while data := data[self._input.write(data) :]:
                pass
        except (OSError, ValueError):
            pass  # A read reports the child's death, with its last words.

    def _write_backlog(self) -> None:
        while data := self._backlog.get():
            self._write(data)
            self._written += 1

    def _await_exit(self) -> None:
        self.child.wait()
        self._report_trouble()

    def _report_trouble(self) -> None:
        self._is_troubled = True
        self._nudges.put(None)

    def _drain_errors(self, on_stderr: Callable[[bytes], bool]) -> None:
        with self._errors:
            while (data := self._errors.read(_CHUNK)) and on_stderr(data.replace(_WAKE, b"")):
                if _WAKE in data:
                    self._errors_seen.set()
        self._errors_seen.set()
        self._report_trouble()

    def _keep_time(self) -> None:
        with self._output_waker, contextlib.suppress(OSError):
            while not self._is_closed:
                self._next_look = math.inf  # A read that starts now must nudge.
                now = time.monotonic()
                self._next_look = min(self._wake_at or math.inf, now + _TICK_SECONDS)
                with contextlib.suppress(Empty):
                    self._nudges.get(timeout=max(self._next_look - now, 0.002))
                if self._wake_at is not None:
                    self._output_waker.write(_WAKE)
                if time.monotonic() > self._stuck_at:  # It answers without reading.
                    self.child.kill()


def _pipe() -> tuple[FileIO, FileIO]:
    reading, writing = os.pipe()
    return FileIO(reading, "r"), FileIO(writing, "w")


def _start(work: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=work, name="plyline", daemon=True)
    thread.start()
    return thread
