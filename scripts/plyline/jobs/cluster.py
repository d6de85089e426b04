"""The workers of a Dask cluster, less those that can't run our tasks or have fallen silent."""

import contextlib
import hashlib
import shutil
import time
from collections.abc import Callable, Hashable
from concurrent import futures
from pathlib import Path
from typing import Any

from plyline.client.binary import engine_path
from plyline.client.errors import EngineNotFound, InputError, PlylineError
from plyline.jobs.kit import Ticket, aside, interrupt, perform, release
from plyline.jobs.local import Crew, Work, Worker
from plyline.terminal import note

_SECONDS_BETWEEN_SURVEYS = 1.0
# Dask itself waits five minutes for a worker's heartbeat.
_SECONDS_OF_SILENCE = 10.0
_SECONDS_TO_REACH = 30.0
_SECONDS_TO_LEAVE = 2.0
_REMEDY = "The scheduler and every worker need the same release of plyline as this command."


class DaskCrew(Crew):
    def __init__(self, run: str, address: str) -> None:
        super().__init__(run)
        try:
            import distributed
        except ImportError:
            raise InputError("--scheduler needs Dask: pip install 'plyline[dask]'") from None
        dask: Any = distributed
        self._address = address
        self.losses = (dask.KilledWorker, futures.CancelledError)
        try:
            self._client = dask.Client(address, timeout=15, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"can't reach a Dask scheduler at {address}: {error}") from None
        self._digest = _source_digest()
        self._checks: dict[str, futures.Future[Any]] = {}
        self._places: list[Worker] = []
        self._started: dict[Worker, futures.Future[Any]] = {}
        self._next_survey = 0.0
        self._is_deserted = False
        try:
            self._check_scheduler()
            while not self.workers():
                time.sleep(_SECONDS_BETWEEN_SURVEYS / 4)
        except BaseException:
            self._client.close()
            raise

    def workers(self) -> list[Worker]:
        """A place for each thread of each worker. The tasks of those that have gone are lost."""
        if time.monotonic() >= self._next_survey:
            self._survey()
            self._next_survey = time.monotonic() + _SECONDS_BETWEEN_SURVEYS
            for gone in self._started.keys() - self._places:
                self._started.pop(gone).cancel()
        return self._places

    def submit(self, host: Hashable, ticket: Ticket, work: Work, task: Any) -> futures.Future[Any]:
        pool: futures.Executor = self._client.get_executor(pure=False, workers=[host])
        future = self._started[host, ticket.place] = pool.submit(perform, ticket, work, task)
        return future

    def stop(self, host: Hashable, ticket: Ticket) -> None:
        self._tell(host, interrupt, ticket)

    def close(self) -> None:
        for future in self._started.values():
            future.cancel()
        releases = [self._tell(host, release, self._run) for host in self._checks]
        futures.wait(releases, _SECONDS_TO_LEAVE)
        with contextlib.suppress(OSError, TimeoutError):
            self._client.close(timeout=_SECONDS_TO_LEAVE)

    def _tell(self, host: Hashable, *call: object) -> futures.Future[Any]:
        """Dask's calls have no deadline, so they are made aside."""
        return aside(lambda: self._client.run(*call, workers=[host], on_error="return")[host])

    def _ask_scheduler(self, function: Callable[..., Any]) -> Any:
        try:
            if self._client.status != "running":
                raise ConnectionError("the connection is closed")
            return aside(lambda: self._client.run_on_scheduler(function)).result(_SECONDS_TO_REACH)
        except (OSError, futures.TimeoutError) as error:
            cause = str(error) or "it doesn't answer"
            raise PlylineError(f"lost the Dask scheduler at {self._address}: {cause}") from None

    def _check_scheduler(self) -> None:
        try:
            is_same = self._ask_scheduler(_source_digest) == self._digest
            fault = None if is_same else "its plyline is another release"
        except (ImportError, AttributeError) as error:
            fault = str(error)
        if fault:
            raise InputError(f"the scheduler at {self._address}: {fault}. {_REMEDY}")

    def _survey(self) -> None:
        """A task would crash a worker that can't read it, so each new one is checked first."""
        threads: dict[str, int] = self._ask_scheduler(_live_workers)
        new = {x: self._tell(x, _fault, self._digest) for x in threads if x not in self._checks}
        self._checks |= new
        futures.wait(new.values(), _SECONDS_BETWEEN_SURVEYS)
        self._places = []
        for host in threads:
            if not (check := self._checks[host]).done():
                continue
            if check.exception() or isinstance(fault := check.result(), OSError):
                del self._checks[host]  # It has just left, or will be asked again.
            elif fault:
                raise InputError(f"the worker at {host}: {fault}. {_REMEDY}")
            else:
                self._places += ((host, place) for place in range(threads[host]))
        if not threads and not self._is_deserted:
            note(f"waiting for a worker to join; start one with: dask worker {self._address}")
        self._is_deserted = not threads


def _live_workers(dask_scheduler: Any) -> dict[str, int]:
    """Runs on the scheduler: the threads of each worker that it has heard from lately."""
    since = time.time() - _SECONDS_OF_SILENCE
    return {host: x.nthreads for host, x in dask_scheduler.workers.items() if x.last_seen > since}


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
