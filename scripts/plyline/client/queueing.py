"""Lets the callers of one engine take turns, whether they are tasks or threads."""

from __future__ import annotations

import functools
import os
import threading
import warnings
from collections.abc import Callable, Coroutine
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

from plyline.client.errors import EngineError

if TYPE_CHECKING:
    import asyncio

P = ParamSpec("P")
S = TypeVar("S")
T = TypeVar("T")

# Ctrl-C may strike between the call of one of our coroutines and its start, which is no mistake.
warnings.filterwarnings("ignore", "coroutine .* never awaited", RuntimeWarning, r"plyline\.")


class Turns:
    """`patience` is how long a thread waits for one call ahead of it. A task can be cancelled."""

    def __init__(self, patience: float | None) -> None:
        self.patience = patience
        self.taken = 0
        # One for each process, since a fork may inherit a lock that nobody will release.
        self.of_threads: dict[int, threading.RLock] = {}

    @functools.cached_property
    def of_tasks(self) -> asyncio.Lock:
        import asyncio  # Slow to import, and blocking callers never need it.

        return asyncio.Lock()


def in_turn(
    method: Callable[Concatenate[S, P], Coroutine[Any, Any, T]],
) -> Callable[Concatenate[S, P], Coroutine[Any, Any, T]]:
    """Marks a whole call of an object that has `_turns`."""

    @functools.wraps(method)
    async def call(self: Any, /, *arguments: P.args, **keywords: P.kwargs) -> T:
        async with self._turns.of_tasks:
            return await method(self, *arguments, **keywords)

    return call


def blocking(
    method: Callable[Concatenate[Any, P], Coroutine[Any, Any, T]],
) -> Callable[Concatenate[Any, P], T]:
    """A method that is `in_turn`, as a blocking one for a class of the same base."""
    work = vars(method)["__wrapped__"]

    @functools.wraps(work)
    def call(self: Any, /, *arguments: P.args, **keywords: P.kwargs) -> T:
        turns, pid = self._turns, os.getpid()
        lock = turns.of_threads.get(pid) or turns.of_threads.setdefault(pid, threading.RLock())
        try:
            if not lock.acquire(False):
                _wait(turns, lock, keywords.get("timeout"))
            turns.taken += 1
            # Not by `block`, whose frame would keep the coroutine if Ctrl-C came as it began.
            work(self, *arguments, **keywords).send(None)
            raise RuntimeError("a blocking call waited for an event loop")
        except StopIteration as end:
            result: T = end.value
            return result
        finally:
            try:  # noqa: SIM105 (Ctrl-C could strike in a context manager, ahead of the release.)
                lock.release()
            except RuntimeError:  # The turn never came.
                pass

    return call


def _wait(turns: Turns, lock: threading.RLock, timeout: Any) -> None:
    seconds, taken = turns.patience if timeout is None else timeout, turns.taken
    while not lock.acquire(timeout=-1 if seconds is None else max(seconds, 0)):
        if timeout is not None or taken == turns.taken:
            raise EngineError("state", "the engine is busy with another thread's call")
        taken = turns.taken
