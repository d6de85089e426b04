"""Workers on this machine: this very process, or several others."""

from __future__ import annotations

import contextlib
import os
import signal
import threading
from collections.abc import Callable, Hashable
from concurrent import futures
from typing import TYPE_CHECKING, Any

from plyline.client.errors import PlylineError
from plyline.client.system import take_children_along
from plyline.jobs.kit import Kit, Ticket, interrupt, perform, release

if TYPE_CHECKING:
    from multiprocessing.connection import _ConnectionBase

Worker = tuple[Hashable, int]
"""A process, and a place in it that does one task at a time."""
Work = Callable[[Kit, Any], Any]


class Crew:
    """Where the tasks of a run are done. This one does each at once, in this process."""

    losses: tuple[type[BaseException], ...] = ()
    """What a future raises if its worker has gone."""
    has_queues = False
    """Whether a worker can be given its next task while it does one."""

    def __init__(self, run: str) -> None:
        self._run = run

    def workers(self) -> list[Worker]:
        return [(0, 0)]

    def submit(self, host: Hashable, ticket: Ticket, work: Work, task: Any) -> futures.Future[Any]:
        future: futures.Future[Any] = futures.Future()
        try:
            future.set_result(perform(ticket, work, task))
        except PlylineError as error:
            future.set_exception(error)
        return future

    def stop(self, host: Hashable, ticket: Ticket) -> None:
        """Never waits for the worker."""

    def close(self) -> None:
        release(self._run)


class ProcessCrew(Crew):
    """Each worker starts with its first task, and leaves when this closes or dies."""

    losses = (futures.BrokenExecutor,)
    has_queues = True

    def __init__(self, run: str, count: int) -> None:
        super().__init__(run)
        self._workers: list[Worker] = [(number, 0) for number in range(count)]
        self._hosts: dict[Hashable, _Host] = {}

    def workers(self) -> list[Worker]:
        return self._workers

    def submit(self, host: Hashable, ticket: Ticket, work: Work, task: Any) -> futures.Future[Any]:
        if host not in self._hosts:
            self._hosts[host] = _Host(self._run)
        try:
            return self._hosts[host].pool.submit(perform, ticket, work, task)
        except futures.BrokenExecutor:
            self._hosts.pop(host).close()
            return self.submit(host, ticket, work, task)

    def stop(self, host: Hashable, ticket: Ticket) -> None:
        self._hosts[host].lifeline.send(ticket)

    def close(self) -> None:
        for host in self._hosts.values():  # So that they leave side by side.
            host.lifeline.close()
        while self._hosts:
            self._hosts.popitem()[1].close()


class _Host:
    """A pool gives a task to any of its processes, so each process has a pool of its own."""

    def __init__(self, run: str) -> None:
        import multiprocessing

        context = multiprocessing.get_context("spawn")
        self._their_end, self.lifeline = context.Pipe(duplex=False)
        self.pool = futures.ProcessPoolExecutor(1, context, _serve, (run, self._their_end))

    def close(self) -> None:
        self.lifeline.close()
        self.pool.shutdown()
        self._their_end.close()


def _serve(run: str, lifeline: _ConnectionBase[Any, Any]) -> None:
    """Makes a worker heed each stop, and leave as soon as its parent lets go or dies."""

    def watch() -> None:
        try:
            with contextlib.suppress(EOFError, OSError):
                while True:
                    interrupt(lifeline.recv())
            release(run)
        finally:
            os._exit(0)

    take_children_along()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
