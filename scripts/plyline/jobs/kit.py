"""A worker's side of the work: what it keeps between tasks, and how it performs or stops one."""

import contextlib
import tempfile
import threading
import time
from collections import deque
from collections.abc import Callable, Hashable, Iterator
from concurrent import futures
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeVar, cast

from plyline.client.engine import Engine
from plyline.client.errors import PlylineError
from plyline.client.positions import Game
from plyline.client.system import allow_open_files
from plyline.client.view import start_judge

Kept = TypeVar("Kept", bound="Keepable")

MOST_PLAYERS_KEPT = 32
_MOST_ENGINES_A_KIT = MOST_PLAYERS_KEPT + 3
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
        self._in_use = threading.Lock()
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

    def judge(self, game: Game) -> Engine:
        """The engine that is asked about the rules."""
        return self.engine(("judge", game), lambda: start_judge(game))

    def close(self) -> None:
        """Each engine may take a moment to leave, so all are asked at once."""
        engines, self._engines = self._engines, {}
        leaving = [aside(engine.close) for engine in engines.values()]
        while futures.wait(leaving, 0.5).not_done:  # Windows hears Ctrl-C only between waits.
            pass
        while self._folders:
            self._folders.pop().cleanup()


def aside(call: Callable[[], Any]) -> futures.Future[Any]:
    """Runs it on a thread that, unlike a pool's, may be left behind and won't hold up Ctrl-C."""
    future: futures.Future[Any] = futures.Future()

    def run() -> None:
        try:
            future.set_result(call())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


class Ticket(NamedTuple):
    """Names a task. A cluster outlives a run, and each of its workers has a place for a thread."""

    run: str
    place: int
    number: int


_kits: dict[tuple[str, int], Kit] = {}
_released: deque[str] = deque(maxlen=100)


def perform(ticket: Ticket, work: Callable[[Kit, Any], Any], task: object) -> Any:
    """Does the work with the kit of the ticket's place, whichever thread runs it."""
    # A client that was killed never releases its kits, which can hold most of a machine's memory.
    for key, other in list(_kits.items()):
        is_idle = time.monotonic() - other._idle_since > _SECONDS_UNTIL_FORSAKEN
        if key[0] != ticket.run and is_idle and not other._in_use.locked():
            _kits.pop(key, Kit()).close()
    kit = _kits.setdefault(ticket[:2], Kit())
    # A worker that wakes from a freeze may still be at a task that was given up for lost.
    if lost := kit._ticket:
        interrupt(ticket._replace(number=lost))
    with kit._in_use:
        kit._ticket = ticket.number
        try:
            return work(kit, task)
        finally:
            kit._ticket, kit._idle_since = None, time.monotonic()
            if ticket.run in _released:
                _kits.pop(ticket[:2], kit).close()


def interrupt(ticket: Ticket) -> None:
    """Stops that task, even if it has yet to begin."""
    kit = _kits.setdefault(ticket[:2], Kit())
    with kit._lock:
        kit._stopped_ticket = max(kit._stopped_ticket, ticket.number)
        if kit.is_stopped and kit._on_stop:
            kit._on_stop()


def release(run: str) -> None:
    _released.append(run)
    for key in [key for key in list(_kits) if key[0] == run]:
        _kits.pop(key, Kit()).close()
