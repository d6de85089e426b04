"""Runs tasks here, in local processes or on a Dask cluster, behind one interface.

A task is a picklable value, and a function of a `Kit` and that value does the work. A task may
be run twice if its worker dies, so the function must have no effect but its result.

`map` is for tasks that are known beforehand. `start` gives one task to one worker, for callers
that choose each task by the answers so far and by what that worker's engines have seen.
"""

from __future__ import annotations

import contextlib
import itertools
import os
import signal
import tempfile
import threading
import time
import uuid
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from concurrent import futures
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, cast

from plyline.client.errors import PlylineError
from plyline.client.system import MOST_WORKERS, allow_open_files, take_children_along

if TYPE_CHECKING:
    from multiprocessing.connection import _ConnectionBase

Task = TypeVar("Task")
Answer = TypeVar("Answer")
Kept = TypeVar("Kept", bound="Keepable")

MOST_PLAYERS_KEPT = 32
_MOST_ENGINES_A_KIT = MOST_PLAYERS_KEPT + 3
_MOST_KITS_A_THREAD = 3
_MOST_RESTARTS_IN_A_ROW = 3
_SECONDS_OF_WAITING = 1.0
_SECONDS_UNTIL_FORSAKEN = 10.0


class WorkerLost(PlylineError):
    """The worker died, or left, before it had answered."""


class Keepable(Protocol):
    @property
    def is_alive(self) -> bool: ...

    def close(self) -> None: ...


class Kit:
    """What one worker keeps between tasks: engines, temporary files and any `notes`."""

    def __init__(self) -> None:
        self.notes: dict[Hashable, Any] = {}
        self._engines: dict[Hashable, Keepable] = {}
        self._folders: list[tempfile.TemporaryDirectory[str]] = []
        self._lock = threading.Lock()
        self._ticket: int | None = None
        self._stopped_ticket = 0
        self._on_stop: Callable[[], None] | None = None
        self._idle_since = time.monotonic()

    @property
    def is_stopped(self) -> bool:
        """Whether `Executor.stop` has been called for the task in hand."""
        return self._ticket == self._stopped_ticket

    @contextlib.contextmanager
    def stoppable(self, on_stop: Callable[[], None]) -> Iterator[None]:
        """Has `on_stop` called, on any thread, if the task is stopped before the block ends."""
        with self._lock:
            self._on_stop = on_stop
            if self.is_stopped:
                on_stop()
        try:
            yield
        finally:
            with self._lock:
                self._on_stop = None

    def new_folder(self) -> Path:
        """An empty folder that lasts until `close`."""
        folder = tempfile.TemporaryDirectory(prefix="plyline-", ignore_cleanup_errors=True)
        self._folders.append(folder)
        return Path(folder.name)

    def engine(self, key: Hashable, start: Callable[[], Kept]) -> Kept:
        """The engine kept under `key`, or a new one if there is none or it has died."""
        engine = self._engines.pop(key, None)
        if engine is None or not engine.is_alive:
            allow_open_files()
            engine = start()
        self._engines[key] = engine
        if len(self._engines) > _MOST_ENGINES_A_KIT:
            self._engines.pop(next(iter(self._engines))).close()
        return cast(Kept, engine)

    def close(self) -> None:
        """Each engine may take a moment to leave, so all are asked at once."""
        engines, self._engines = self._engines, {}
        side_by_side(engine.close for engine in engines.values())
        while self._folders:
            self._folders.pop().cleanup()


def side_by_side(jobs: Iterable[Callable[[], None]]) -> None:
    """Runs each on a thread of its own. Unlike a pool's, they don't hold up Ctrl-C."""
    threads = [threading.Thread(target=job, daemon=True) for job in jobs]
    for thread in threads:
        thread.start()
    for thread in threads:
        while thread.is_alive():
            thread.join(0.5)  # Windows hears Ctrl-C only between waits.


class Executor:
    """Works in this process. The subclasses spread the same work over others."""

    def __init__(self) -> None:
        self._run = uuid.uuid4().hex
        self._tickets = itertools.count(1)

    def map(
        self, work: Callable[[Kit, Task], Answer], tasks: Iterable[Task], *, ordered: bool = True
    ) -> Iterator[Answer]:
        """The answers, in the tasks' order or as they come. Tasks are drawn only as needed."""
        return (_perform(self._run, work, task) for task in tasks)

    def workers(self) -> list[Hashable]:
        """Those that `start` can use now."""
        return [0]

    def start(
        self, worker: Hashable, work: Callable[[Kit, Task], Answer], task: Task
    ) -> futures.Future[Answer]:
        """Gives a task to a free worker. If that dies, the future raises `WorkerLost`."""
        future: futures.Future[Answer] = futures.Future()
        try:
            future.set_result(perform_at(self._run, 0, next(self._tickets), work, task))
        except PlylineError as error:
            future.set_exception(error)
        return future

    def stop(self, worker: Hashable) -> None:
        """Asks the worker's task to answer soon; see `Kit.stoppable`."""

    def wait(self, started: list[futures.Future[Answer]]) -> list[futures.Future[Answer]]:
        """Those that are done, as soon as there is one, or none after about a second."""
        if not started:
            time.sleep(_SECONDS_OF_WAITING)
        futures.wait(started, _SECONDS_OF_WAITING, futures.FIRST_COMPLETED)
        return [future for future in started if future.done()]

    def close(self) -> None:
        release(self._run)


class Pool(Executor):
    """Keeps a bounded number of tasks in flight on a `concurrent.futures` executor."""

    _pool: futures.Executor

    def _workers(self) -> int:
        raise NotImplementedError

    def _restart(self) -> None:
        raise PlylineError("the workers were lost")

    def map(
        self, work: Callable[[Kit, Task], Answer], tasks: Iterable[Task], *, ordered: bool = True
    ) -> Iterator[Answer]:
        waiting = iter(tasks)
        flying: deque[tuple[Task, futures.Future[Answer]]] = deque()
        restarts = 0
        try:
            while True:
                # In order, a slow task holds back those behind it, so more must be under way.
                room = self._workers() * (8 if ordered else 2) - len(flying)
                for task in itertools.islice(waiting, max(room, 0)):
                    flying.append((task, self._submit(work, task)))
                if not flying:
                    return
                self._wait([flying[0][1]] if ordered else [future for _, future in flying])
                entry = next(entry for entry in flying if ordered or entry[1].done())
                try:
                    answer = entry[1].result()
                except futures.BrokenExecutor:
                    if (restarts := restarts + 1) > _MOST_RESTARTS_IN_A_ROW:
                        raise PlylineError("the worker processes keep dying") from None
                    self._restart()
                    flying = deque((task, self._submit(work, task)) for task, _ in flying)
                    continue
                restarts = 0
                flying.remove(entry)
                yield answer
        finally:
            self._abandon([future for _, future in flying])

    def _wait(self, awaited: list[futures.Future[Any]]) -> None:
        """Returns once one of them is done."""
        # Windows hears Ctrl-C only between waits.
        while not futures.wait(awaited, 0.5, futures.FIRST_COMPLETED).done:
            pass

    def _abandon(self, unwanted: list[futures.Future[Any]]) -> None:
        """The caller has stopped reading, so these tasks' answers will go unused."""

    def _submit(self, work: Callable[[Kit, Task], Answer], task: Task) -> futures.Future[Answer]:
        try:
            return self._pool.submit(_perform, self._run, work, task)
        except futures.BrokenExecutor as error:
            failed: futures.Future[Answer] = futures.Future()
            failed.set_exception(error)
            return failed


class _Processes:
    """Local workers, which start with their first task, and leave when this closes or dies."""

    def __init__(self, count: int) -> None:
        import multiprocessing

        context = multiprocessing.get_context("spawn")
        self._their_end, self.lifeline = context.Pipe(duplex=False)
        self.pool = futures.ProcessPoolExecutor(
            count, context, _serve_until_closed, (self._their_end,)
        )

    def close(self) -> None:
        self.lifeline.close()
        self.pool.shutdown()
        self._their_end.close()


class _LocalPool(Pool):
    def __init__(self, jobs: int) -> None:
        super().__init__()
        self._jobs = min(jobs, MOST_WORKERS)
        self._shared = _Processes(self._jobs)
        self._pool = self._shared.pool
        # A pool gives a task to any of its processes, so `start` has a pool for each.
        self._single: dict[Hashable, tuple[_Processes, int]] = {}

    def workers(self) -> list[Hashable]:
        return list(range(self._jobs))

    def start(
        self, worker: Hashable, work: Callable[[Kit, Task], Answer], task: Task
    ) -> futures.Future[Answer]:
        ticket = next(self._tickets)
        process = self._single[worker][0] if worker in self._single else _Processes(1)
        self._single[worker] = process, ticket
        try:
            future = process.pool.submit(perform_at, self._run, 0, ticket, work, task)
        except futures.BrokenExecutor:
            self._single.pop(worker)[0].close()
            return self.start(worker, work, task)
        return telling_loss(future, futures.BrokenExecutor)

    def stop(self, worker: Hashable) -> None:
        process, ticket = self._single[worker]
        process.lifeline.send((self._run, 0, ticket))

    def _workers(self) -> int:
        return self._jobs

    def _restart(self) -> None:
        self._shared.close()
        self._shared = _Processes(self._jobs)
        self._pool = self._shared.pool

    def close(self) -> None:
        while self._single:
            self._single.popitem()[1][0].close()
        self._shared.close()


def telling_loss(
    future: futures.Future[Answer], *losses: type[BaseException]
) -> futures.Future[Answer]:
    """The same future, but with `WorkerLost` in place of these errors or a cancellation."""
    told: futures.Future[Answer] = futures.Future()

    def pass_on(_: object) -> None:
        error = None if future.cancelled() else future.exception()
        if future.cancelled() or isinstance(error, losses):
            told.set_exception(WorkerLost("its process has ended"))
        elif error:
            told.set_exception(error)
        else:
            told.set_result(future.result())

    future.add_done_callback(pass_on)
    return told


def open_executor(jobs: int, scheduler: str | None) -> contextlib.closing[Executor]:
    if scheduler:
        from plyline.jobs.cluster import DaskPool

        return contextlib.closing(DaskPool(scheduler))
    return contextlib.closing(_LocalPool(jobs) if jobs > 1 else Executor())


# The rest runs in the workers. A cluster outlives a run, so kits are kept by run, and by thread
# or, below 0, by place.
_kits: dict[tuple[str, int], Kit] = {}
_released: deque[str] = deque(maxlen=100)


def _perform(run: str, work: Callable[[Kit, Task], Answer], task: Task) -> Answer:
    thread = threading.get_ident()
    kit = _kits[run, thread] = _kits.pop((run, thread), Kit())
    # A client that was killed never releases its kit.
    for stale in [key for key in list(_kits) if key[1] == thread][:-_MOST_KITS_A_THREAD]:
        _kits.pop(stale, Kit()).close()
    try:
        return work(kit, task)
    finally:
        if run in _released:
            _kits.pop((run, thread), kit).close()


def perform_at(
    run: str, place: int, ticket: int, work: Callable[[Kit, Task], Answer], task: Task
) -> Answer:
    """With the kit of one of the worker's places, whichever thread runs it."""
    # Such kits can hold most of a machine's memory, and a live client leaves none idle for long.
    for key, other in list(_kits.items()):
        is_idle = time.monotonic() - other._idle_since > _SECONDS_UNTIL_FORSAKEN
        if key[0] != run and key[1] < 0 and other._ticket is None and is_idle:
            _kits.pop(key, Kit()).close()
    kit = _kits.setdefault((run, ~place), Kit())
    kit._ticket = ticket
    try:
        return work(kit, task)
    finally:
        kit._ticket, kit._idle_since = None, time.monotonic()
        if run in _released:
            _kits.pop((run, ~place), kit).close()


def stop_at(run: str, place: int, ticket: int) -> None:
    kit = _kits.setdefault((run, ~place), Kit())
    with kit._lock:
        kit._stopped_ticket = ticket
        if kit.is_stopped and kit._on_stop:
            kit._on_stop()


def release(run: str) -> None:
    _released.append(run)
    for key in [key for key in list(_kits) if key[0] == run]:
        _kits.pop(key, Kit()).close()


def _serve_until_closed(lifeline: _ConnectionBase[Any, Any]) -> None:
    """Makes a local worker leave as soon as its parent closes the pool, or dies."""

    def watch() -> None:
        try:
            # Only a pool of one is ever sent anything, so no two workers race for a message.
            with contextlib.suppress(EOFError, OSError):
                while True:
                    stop_at(*lifeline.recv())
            for run, _ in list(_kits):
                release(run)
        finally:
            os._exit(0)

    take_children_along()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
