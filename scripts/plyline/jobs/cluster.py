"""Runs tasks on a Dask cluster, and says so when the cluster can't run them."""

import contextlib
import hashlib
import shutil
import time
from collections.abc import Callable, Hashable, Iterable, Iterator
from concurrent import futures
from pathlib import Path
from typing import Any, cast

from plyline.client.binary import engine_path
from plyline.client.errors import EngineNotFound, InputError, PlylineError
from plyline.jobs.executor import (
    Answer,
    Kit,
    Pool,
    Task,
    perform_at,
    release,
    stop_at,
    telling_loss,
)
from plyline.terminal import note

_SECONDS_BETWEEN_SURVEYS = 1.0
_REMEDY = "The scheduler and every worker need the same release of plyline as this command."


class DaskPool(Pool):
    def __init__(self, address: str) -> None:
        super().__init__()
        try:
            import distributed
        except ImportError:
            raise InputError("--scheduler needs Dask: pip install 'plyline[dask]'") from None
        dask: Any = distributed
        self._address = address
        self._lost = (dask.KilledWorker, futures.CancelledError)
        try:
            self._client = dask.Client(address, timeout=15, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"can't reach a Dask scheduler at {address}: {error}") from None
        self._pool = self._client.get_executor(pure=False)
        self._fit: set[str] = set()
        self._threads: int | None = None
        self._places: list[tuple[str, int]] = []
        self._started: dict[tuple[str, int], tuple[futures.Future[Any], int]] = {}
        self._next_survey = 0.0
        try:
            self._check_scheduler()
            # A task would crash a worker that can't read it, so the first are checked beforehand.
            while not self._survey():
                time.sleep(_SECONDS_BETWEEN_SURVEYS / 4)
        except BaseException:
            self._client.close()
            raise

    def map(
        self, work: Callable[[Kit, Task], Answer], tasks: Iterable[Task], *, ordered: bool = True
    ) -> Iterator[Answer]:
        try:
            yield from super().map(work, tasks, ordered=ordered)
        except (*self._lost, ImportError) as error:
            raise PlylineError(f"the Dask cluster gave up on a task: {error!r}") from None

    def workers(self) -> list[Hashable]:
        """A place for each thread of each worker. The tasks of those that have left are lost."""
        self._survey()
        for gone in self._started.keys() - self._places:
            self._started.pop(gone)[0].cancel()
        return list(self._places)

    def start(
        self, worker: Hashable, work: Callable[[Kit, Task], Answer], task: Task
    ) -> futures.Future[Answer]:
        address, place = cast(tuple[str, int], worker)
        ticket = next(self._tickets)
        pool = self._client.get_executor(pure=False, workers=[address])
        future = pool.submit(perform_at, self._run, place, ticket, work, task)
        self._started[address, place] = future, ticket
        return telling_loss(future, *self._lost)

    def stop(self, worker: Hashable) -> None:
        address, place = cast(tuple[str, int], worker)
        with contextlib.suppress(KeyError, OSError):  # It has just left.
            ticket = self._started[address, place][1]
            self._client.run(
                stop_at, self._run, place, ticket, workers=[address], on_error="ignore"
            )

    def close(self) -> None:
        with contextlib.suppress(OSError, RuntimeError):
            self._abandon([future for future, _ in self._started.values()])
            self._pool.shutdown(wait=False)
            if self._client.status == "running":
                self._client.run(release, self._run, on_error="ignore")
        self._client.close()

    def _workers(self) -> int:
        return max(self._survey(), 1)

    def _wait(self, awaited: list[futures.Future[Any]]) -> None:
        while not futures.wait(awaited, _SECONDS_BETWEEN_SURVEYS, futures.FIRST_COMPLETED).done:
            self._survey()

    def _abandon(self, unwanted: list[futures.Future[Any]]) -> None:
        for future in unwanted:
            future.cancel()

    def _check_scheduler(self) -> None:
        try:
            self._client.run_on_scheduler(_source_digest)
        except ImportError as error:
            raise InputError(f"the scheduler at {self._address}: {error}. {_REMEDY}") from None

    def _survey(self) -> int:
        """The cluster's threads. Workers come and go, and each new one is checked."""
        if self._threads is not None and time.monotonic() < self._next_survey:
            return self._threads
        try:
            if self._client.status != "running":
                raise ConnectionError("the connection is closed")
            workers: dict[str, int] = self._client.nthreads()
            if new := [worker for worker in workers if worker not in self._fit]:
                reports = self._client.run(_fault, _source_digest(), workers=new, on_error="return")
                for worker, fault in reports.items():
                    if fault is None:
                        self._fit.add(worker)
                    elif not isinstance(fault, OSError):  # Then it has just left.
                        raise InputError(f"the worker at {worker}: {fault}. {_REMEDY}")
        except OSError as error:
            raise PlylineError(f"lost the Dask scheduler at {self._address}: {error}") from None
        if not workers and self._threads != 0:
            note(f"waiting for a worker to join; start one with: dask worker {self._address}")
        self._places = [(name, at) for name in workers for at in range(workers[name])]
        self._threads = len(self._places)
        self._next_survey = time.monotonic() + _SECONDS_BETWEEN_SURVEYS
        return self._threads


def _source_digest() -> str:
    """Tells releases apart, and also checkouts, which share a version number."""
    sources = sorted(Path(__file__).parents[1].rglob("*.py"), key=Path.as_posix)
    text = "".join(source.read_text(encoding="utf-8") for source in sources)
    return hashlib.sha256(text.encode()).hexdigest()


def _fault(wanted_digest: str) -> str | None:
    """Why the worker that runs this is unfit, if it is."""
    if _source_digest() != wanted_digest:
        return f"its plyline, in {Path(__file__).parents[1]}, is another release"
    try:
        return None if shutil.which(engine_path()) else f"it has no engine at {engine_path()}"
    except EngineNotFound as error:
        return str(error)
