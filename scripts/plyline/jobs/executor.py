"""The scheduler, which is the same for this process, local workers and a Dask cluster.

A task is a picklable value, and a function of a `Kit` and that value does the work. A task may
be run twice if its worker dies, so the function must have no effect but its result.

`start` gives one task to one worker, for callers that choose each task by the answers so far and
by what that worker's engines have seen. `map` builds on it, for tasks that are known beforehand.
"""

import contextlib
import itertools
import math
import time
import uuid
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from concurrent import futures
from dataclasses import dataclass
from typing import Any, TypeVar, cast

from plyline.client.errors import PlylineError
from plyline.jobs.kit import Kit, Ticket, WorkerLost
from plyline.jobs.local import Crew, ProcessCrew, Worker

Task = TypeVar("Task")
Answer = TypeVar("Answer")

_MOST_LOSSES_A_TASK = 3
# In order, a slow task holds back the answers behind it, so more must be under way.
_TASKS_AHEAD_A_WORKER = 8
_QUICK_SECONDS = 1.0
_SECONDS_OF_WAITING = 0.5


@dataclass
class _Errand:
    task: Any
    future: futures.Future[Any] | None = None
    losses: int = 0


class Executor:
    def __init__(self, run: str, crew: Crew) -> None:
        self._crew = crew
        self._run = run
        self._numbers = itertools.count(1)
        self._latest: dict[Hashable, Ticket] = {}
        self._running: dict[futures.Future[Any], Hashable] = {}
        self._last_task_seconds = math.inf

    def workers(self) -> list[Hashable]:
        """Those that `start` can use now."""
        return list(self._crew.workers())

    def start(
        self, worker: Hashable, work: Callable[[Kit, Task], Answer], task: Task
    ) -> futures.Future[Answer]:
        """Gives a task to a free worker. If that dies, the future raises `WorkerLost`."""
        host, place = cast(Worker, worker)
        ticket = self._latest[worker] = Ticket(self._run, place, next(self._numbers))
        told: futures.Future[Answer] = futures.Future()
        began = time.monotonic()

        def pass_on(future: futures.Future[Answer]) -> None:
            self._last_task_seconds = time.monotonic() - began
            self._running.pop(told)
            if future.cancelled() or isinstance(error := future.exception(), self._crew.losses):
                told.set_exception(WorkerLost("its process has ended"))
            elif error:
                told.set_exception(error)
            else:
                told.set_result(future.result())

        submitted = self._crew.submit(host, ticket, work, task)
        self._running[told] = worker
        submitted.add_done_callback(pass_on)
        return told

    def stop(self, worker: Hashable) -> None:
        """Asks the worker's task to answer soon; see `Kit.stoppable`."""
        self._crew.stop(cast(Worker, worker)[0], self._latest[worker])

    def wait(self, started: list[futures.Future[Answer]]) -> list[futures.Future[Answer]]:
        """Those that are done, as soon as there is one, or none after a moment."""
        if not started:
            time.sleep(_SECONDS_OF_WAITING)
        futures.wait(started, _SECONDS_OF_WAITING, futures.FIRST_COMPLETED)
        return [future for future in started if future.done()]

    def map(
        self, work: Callable[[Kit, Task], Answer], tasks: Iterable[Task], *, ordered: bool = True
    ) -> Iterator[Answer]:
        """The answers, in the tasks' order or as they come. Tasks are drawn only as needed."""
        coming, errands = (_Errand(task) for task in tasks), list[_Errand]()
        while self._hand_out(work, coming, errands):
            running = list(self._running)  # Noted first, so that no task ends unseen.
            due = errands[:1] if ordered else errands
            if ready := next((x for x in due if x.future and x.future.done()), None):
                if not _is_lost(ready):
                    errands[:] = (errand for errand in errands if errand is not ready)
                    yield cast(futures.Future[Answer], ready.future).result()
            elif running or not self.workers():
                self.wait(running)

    def close(self) -> None:
        self._crew.close()

    def _hand_out(
        self, work: Callable[[Kit, Any], Any], coming: Iterator[_Errand], errands: list[_Errand]
    ) -> bool:
        """Gives every free worker a task. Returns whether any task is left."""
        most = 1 + _TASKS_AHEAD_A_WORKER * max(len(self.workers()) - 1, 0)
        while (worker := self._free_worker()) is not None or not errands:
            if errand := next((x for x in errands if not x.future or _is_lost(x)), None):
                errand.future = self.start(worker, work, errand.task)
            elif len(errands) < most and (errand := next(coming, None)):
                errands.append(errand)  # Drawing it may have taken the worker, for another `map`.
            else:
                break
        return bool(errands)

    def _free_worker(self) -> Hashable | None:
        """Quick tasks queue up, so that no worker waits for us. Slow ones would wait in vain."""
        room = 2 if self._crew.has_queues and self._last_task_seconds < _QUICK_SECONDS else 1
        workers, loads = self.workers(), Counter(list(self._running.values()))
        idlest = min(workers, key=loads.__getitem__, default=None)
        return idlest if loads[idlest] < room else None


def _is_lost(errand: _Errand) -> bool:
    """Whether its worker has died, in which case it is made ready for another."""
    future = errand.future
    if not (future and future.done() and isinstance(future.exception(), WorkerLost)):
        return False
    errand.future, errand.losses = None, errand.losses + 1
    if errand.losses > _MOST_LOSSES_A_TASK:
        raise PlylineError("the worker processes keep dying")
    return True


def open_executor(jobs: int, scheduler: str | None) -> contextlib.closing[Executor]:
    run = uuid.uuid4().hex
    if scheduler:
        from plyline.jobs.cluster import DaskCrew  # Only a cluster should wait for its imports.

        return contextlib.closing(Executor(run, DaskCrew(run, scheduler)))
    return contextlib.closing(Executor(run, ProcessCrew(run, jobs) if jobs > 1 else Crew(run)))
