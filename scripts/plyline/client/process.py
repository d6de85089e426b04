"""The one way to start a program: a child that is spoken to in lines, in bounded time and memory.

All waiting is done in `receive`. A process that `is_async` leaves that to the running event loop.
Any other blocks there, so the coroutines above it never suspend, and `block` runs them as plain
calls. That costs a fraction of what a loop or a second thread would.
"""

import contextlib
import math
import subprocess
import threading
import time
import weakref
from collections import deque
from collections.abc import Callable, Coroutine, Iterator, Sequence
from io import RawIOBase
from typing import IO, Any, NoReturn, TypeVar

from plyline.client import system, waiting
from plyline.client.errors import (
    EngineDied,
    EngineFailure,
    EngineNotFound,
    EngineTimeout,
    ProtocolError,
)

T = TypeVar("T")

MAX_LINE = 1 << 20
MAX_UNANSWERED_OUTPUT = 8 << 20
_KEPT_LINES = 12
_KEPT_WIDTH = 300
_CHUNK = 1 << 16
# A child's own children can keep its pipes open after it dies. Windows hears Ctrl-C between waits.
_TICK_SECONDS = 0.25
_MOMENT_SECONDS = 0.002


def block(work: Coroutine[Any, Any, T]) -> T:
    """The result of a coroutine that waits only for processes that are not `is_async`."""
    try:
        work.send(None)
    except StopIteration as end:
        result: T = end.value
        return result
    raise RuntimeError("a blocking call waited for an event loop")


class Process:
    """The child ends, with all that it started, when this is closed or our program dies."""

    def __init__(
        self,
        command: Sequence[str],
        cwd: str | None = None,
        *,
        stdin: IO[Any] | None = None,
        is_async: bool = False,
        longest_line: int = MAX_LINE,
    ) -> None:
        pipe = subprocess.PIPE
        try:
            child = subprocess.Popen(
                command, 0, None, stdin or pipe, pipe, pipe, cwd=cwd, **system.APART
            )
        except OSError as error:
            where = f" in {cwd}" if cwd and error.filename == cwd else ""
            raise EngineNotFound(f"can't start {command[0]}{where}: {error.strerror}") from None
        self._child, self._family, self.pid = child, system.Family(child.pid), child.pid
        self._ends = [waiting.pollable(x) for x in (child.stdout, child.stderr, child.stdin) if x]
        self._finalizer = weakref.finalize(self, _end, child, self._family, self._ends)
        self._output, self._errors, self._input = self._ends[0], self._ends[1], self._ends[-1]
        self._reading = {end.fileno(): end for end in (self._output, self._errors)}
        self._writing = [] if stdin else [self._input.fileno()]
        self._is_async, self._longest_line = is_async, longest_line
        self._wake: Callable[[], None] | None = None
        self._is_input_ended = False
        self._unfinished = self._unfinished_error = b""
        self._unanswered = 0
        self._transcript: deque[tuple[str, Sequence[str]]] = deque(maxlen=_KEPT_LINES)
        self.sending = threading.RLock()
        self.unsent = bytearray()
        self.arrived: deque[str] = deque()
        self.is_open = True
        self.is_inherited = False
        """Whether this is a fork's copy of a process that was open, and is still its parent's."""
        self.is_at_rest = True
        """Set while it waits, since an exception there loses no bytes. `Dialogue` keeps it up."""
        _processes.add(self)

    @property
    def status(self) -> int | None:
        """The exit status, once a read has found the child gone."""
        return self._child.returncode

    def send(self, lines: Sequence[str]) -> None:
        """Never waits. What the pipe has no room for goes out during later reads."""
        self.check_open()
        data = ("\n".join(lines) + "\n").encode("utf-8", "replace")
        with self.sending:
            self._transcript.append((">", lines[-_KEPT_LINES:]))
            if self.unsent or (data := data[self._write(data) :]):
                self.unsent += data
                if self._wake:  # So that a read also waits for room.
                    self._wake()

    def end_input(self) -> None:
        """Closes the child's stdin, after all that was sent."""
        self._is_input_ended = True
        self._flush()

    async def receive(self, deadline: float | None, *, may_end: bool = False) -> deque[str]:
        """`arrived`, once it has a line, or the child is gone and it `may_end`.

        `deadline` is on the clock of `time.monotonic`.
        """
        while not self.arrived:
            self.check_open()
            # Both are noted before the read, which then finds all that was printed in time.
            had_exited = self._child.returncode is not None
            left = math.inf if deadline is None else deadline - time.monotonic()
            tick = _TICK_SECONDS if self._reading else _MOMENT_SECONDS
            seconds = tick if left > tick else max(left, 0)
            self.is_at_rest = True
            if self._is_async:
                seconds = await self._watch(seconds)
            ready = waiting.wait_for(self._reading, self._writing if self.unsent else (), seconds)
            self.is_at_rest = False
            for number in ready:
                self._read(number) if number in self._reading else self._flush()
            if not ready and self._child.poll() is not None and (had_exited or not self._reading):
                if not self._unfinished:
                    return self.arrived if may_end else self.fail(EngineDied, self._cause_of_end())
                self._take_output(b"\n")
            if left <= 0 and not self.arrived:
                self.fail(EngineTimeout, "no answer in time")
        return self.arrived

    def read_line(self, deadline: float | None) -> str:
        return block(self.receive(deadline)).popleft().lstrip()

    def lines(self, deadline: float | None = None) -> Iterator[str]:
        """All of stdout, until the child exits."""
        while arrived := block(self.receive(deadline, may_end=True)):
            self.mark_answered()
            while arrived:
                yield arrived.popleft()

    def discard(self) -> None:
        """Drops all of stdout that has come so far."""
        while ready := waiting.wait_for(self._reading, (), 0):
            self._read(ready[0])
        self.arrived.clear()
        self._unfinished = b""

    def send_afresh(self, lines: Sequence[str], deadline: float) -> None:
        """Sends `lines` to a child that speaks only when asked, and drops all that it said before.

        It has finished its last answer once it reads again, so one character goes ahead.
        """
        self.unsent += lines[0][:1].encode()
        self._flush()
        while waiting.is_unread(self._input) and time.monotonic() < deadline:
            self.discard()
            if self._child.poll() is not None:
                break
            time.sleep(_MOMENT_SECONDS / 10)
        self.discard()
        self.send([lines[0][1:], *lines[1:]])
        self._transcript[-1] = (">", lines[-_KEPT_LINES:])

    async def pause(self, seconds: float) -> None:
        if self._is_async:
            await waiting.watch((), (), seconds)[0]
        else:
            time.sleep(seconds)

    def mark_answered(self) -> None:
        """Renews the allowance of output, since what came so far led to an answer."""
        self._unanswered = 0

    def last_lines(self) -> tuple[str, ...]:
        """The end of the dialogue: `>` sent, `<` received, `!` stderr."""
        if self.is_open and waiting.wait_for([self._errors.fileno()], (), waiting.RELAY_SECONDS):
            with contextlib.suppress(OSError, ValueError):  # Another thread has closed it.
                self._take_errors(self._errors.read(_CHUNK) or b"")
        lines = [(mark, x) for mark, some in self._transcript.copy() for x in some][-_KEPT_LINES:]
        for mark, rest in (("<", self._unfinished), ("!", self._unfinished_error)):
            if rest:
                lines.append((mark, rest[:_KEPT_WIDTH].decode(errors="replace")))
        return tuple(f"{mark} {line[:_KEPT_WIDTH].rstrip()}" for mark, line in lines)

    def check_open(self) -> None:
        if not self.is_open:
            state = "belongs to the parent process" if self.is_inherited else "is closed"
            raise EngineDied(f"the engine {state}", self.last_lines())

    def fail(self, kind: type[EngineFailure], text: str) -> NoReturn:
        last_lines = self.last_lines()
        self.close()
        raise kind(text, last_lines)

    async def leave(self, grace: float) -> None:
        """Closes it, after `grace` seconds in which the child may exit by itself."""
        deadline = time.monotonic() + grace
        try:
            while self.is_open and self._child.poll() is None and time.monotonic() < deadline:
                await self.pause(_MOMENT_SECONDS)
        finally:
            self.close()

    def close(self) -> None:
        """Any thread may call this."""
        self.is_open = False
        if self._wake:
            self._wake()
        if self._finalizer.alive:  # Detached last, so that it finishes what Ctrl-C cuts short.
            with self.sending:
                _end(self._child, self._family, self._ends)
            self._finalizer.detach()
            _processes.discard(self)  # Now, since a Ctrl-C in the set's own callback would be lost.

    async def _watch(self, seconds: float) -> float:
        """Leaves the waiting to the event loop, and returns how much is left of it."""
        writing = self._writing if self.unsent else ()
        stirring, wake = waiting.watch(self._reading, writing, seconds)
        self._wake = wake
        try:
            await stirring
        finally:
            wake()
        return 0

    def _flush(self) -> None:
        with self.sending:
            del self.unsent[: self._write(self.unsent[:_CHUNK])]
            if self._is_input_ended and not self.unsent:
                self._input.close()

    def _write(self, data: bytes | bytearray) -> int:
        try:
            return self._input.write(data) or 0
        except (OSError, ValueError):
            return len(data)  # A read reports the child's death, with its last words.

    def _read(self, number: int) -> None:
        end = self._reading[number]
        try:
            data = end.read(_CHUNK)
        except (OSError, ValueError):  # Another thread has closed it.
            data = b""
        if data:
            self._take_output(data) if end is self._output else self._take_errors(data)
            self._unanswered += len(data)
            if self._unanswered > MAX_UNANSWERED_OUTPUT and self._unanswered > self._longest_line:
                self.fail(ProtocolError, f"printed {MAX_UNANSWERED_OUTPUT >> 20} MiB and no answer")
        elif data is not None:
            del self._reading[number]

    def _take_output(self, data: bytes) -> None:
        whole, newline, self._unfinished = (self._unfinished + data).rpartition(b"\n")
        if newline:
            lines = whole.decode("utf-8", "replace").split("\n")
            self.arrived += map(str.rstrip, lines)
            self._transcript.append(("<", lines[-_KEPT_LINES:]))
        if len(self._unfinished) > self._longest_line:
            self.fail(ProtocolError, f"printed a line of over {self._longest_line >> 20} MiB")

    def _take_errors(self, data: bytes) -> None:
        whole, newline, rest = (self._unfinished_error + data).rpartition(b"\n")
        self._unfinished_error = rest[:_KEPT_WIDTH]
        if newline:
            lines = whole.decode(errors="replace").split("\n")
            self._transcript.append(("!", lines[-_KEPT_LINES:]))

    def _cause_of_end(self) -> str:
        status = self._child.returncode
        return f"killed by signal {-status}" if status < 0 else f"exited with status {status}"

    def _disown(self) -> None:
        """In a fork: leaves the child to the parent."""
        if self._finalizer.detach():
            self.is_open, self.is_inherited, self._wake = False, True, None
            self.arrived.clear()
            for end in self._ends:
                end.close()
            self._child.returncode = 0  # Or Python warns that it is still running.


def _end(child: subprocess.Popen[bytes], family: system.Family, ends: list[RawIOBase]) -> None:
    family.kill()
    child.kill()
    for end in ends:
        end.close()
    with contextlib.suppress(subprocess.TimeoutExpired):
        child.wait(2)


def _disown_all() -> None:
    for process in list(_processes):
        process._disown()


_processes: weakref.WeakSet[Process] = weakref.WeakSet()
system.after_fork(_disown_all)
