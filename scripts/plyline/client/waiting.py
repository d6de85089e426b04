"""Waiting on pipes, by blocking or in an event loop.

Windows can wait only on sockets. So there a thread for each pipe relays it to one.
"""

from __future__ import annotations

import contextlib
import functools
import os
import select
import sys
import threading
import time
from collections.abc import Awaitable, Callable, Collection
from io import RawIOBase
from typing import IO, TYPE_CHECKING, Any, cast

if TYPE_CHECKING:
    from concurrent.futures import Executor

Ends = Collection[int]
Wake = Callable[[], None]


def relayed(pipe: IO[bytes]) -> RawIOBase:
    import socket

    def relay(source: IO[bytes], sink: IO[bytes]) -> None:
        with contextlib.suppress(OSError), source, sink:
            while data := source.read(1 << 16):
                while data := data[sink.write(data) :]:
                    pass

    ours, theirs = socket.socketpair()
    with ours, theirs:  # Each stays open for as long as its file does.
        ours.setblocking(False)
        for end in (ours, theirs) if ours.family != getattr(socket, "AF_UNIX", None) else ():
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        far = theirs.makefile("rwb", 0)
        route = (pipe, far) if pipe.readable() else (far, pipe)
        threading.Thread(target=relay, args=route, name="plyline", daemon=True).start()
        return ours.makefile("rwb", 0)


if sys.platform == "win32":
    RELAY_SECONDS = 0.05
    pollable = relayed

    def is_unread(pipe: RawIOBase) -> bool:
        return False

    def wait_for(reading: Ends, writing: Ends, seconds: float) -> list[int]:
        if not reading and not writing:
            time.sleep(seconds)
            return []
        with contextlib.suppress(OSError, ValueError):  # Another thread has closed them.
            readable, writable, _ = select.select(list(reading), list(writing), [], seconds)
            return readable + writable
        return []

else:
    import fcntl
    import termios

    RELAY_SECONDS = 0.0

    def is_unread(pipe: RawIOBase) -> bool:
        """Whether some of what we wrote is still in it. Only Linux tells."""
        return any(fcntl.ioctl(pipe, termios.FIONREAD, bytes(4)))

    def pollable(pipe: IO[bytes]) -> RawIOBase:
        os.set_blocking(pipe.fileno(), False)
        return cast(RawIOBase, pipe)

    def wait_for(reading: Ends, writing: Ends, seconds: float) -> list[int]:
        """The ends that are ready, as soon as there is one."""
        poll = select.poll()
        for end in reading:
            poll.register(end, select.POLLIN)
        for end in writing:
            poll.register(end, select.POLLOUT)
        return list(dict(poll.poll(1000 * seconds)))


def watch(reading: Ends, writing: Ends, seconds: float) -> tuple[Awaitable[Any], Wake]:
    """What to await for as long as `wait_for` would block, and a function that ends that wait."""
    import asyncio

    loop, ends = asyncio.get_running_loop(), (list(reading), list(writing))
    stirring: asyncio.Future[None] = loop.create_future()
    undoing: list[Callable[[], object]] = []

    def wake(*_: object) -> None:
        while undoing:
            undoing.pop()()
        if not stirring.done():
            stirring.set_result(None)

    undoing.append(loop.call_later(seconds, wake).cancel)
    try:
        for end in ends[0]:
            loop.add_reader(end, wake)
            undoing.append(functools.partial(loop.remove_reader, end))
        for end in ends[1]:
            loop.add_writer(end, wake)
            undoing.append(functools.partial(loop.remove_writer, end))
    except NotImplementedError:  # The usual loop of Windows.
        loop.run_in_executor(_waiters(), wait_for, *ends, seconds).add_done_callback(wake)
    return stirring, wake


@functools.cache
def _waiters() -> Executor:
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(1024, "plyline")
