"""`plyline solve --json`, kept open for batch after batch.

On easy positions it is several times as fast as the protocol, which takes two commands for each.
"""

import json
import time
from collections.abc import Callable, Mapping, Sequence

from plyline.client.errors import EngineError, ProtocolError
from plyline.client.launch import Launch
from plyline.client.positions import Game
from plyline.client.process import Process

_ANSWER = '{"line":'
_FLAGS = {"hash": "--hash", "threads": "--threads", "notation": "--notation"}
_PATHS = {"tablepath": "--tables", "bookpath": "--book"}
# Waking for every answer would cost both processes more than an easy position does.
_GATHERING_SECONDS = 0.001


def solver_arguments(
    game: Game, options: Mapping[str, object], **flags: int | bool | None
) -> tuple[str, ...]:
    """The flags for the engine `options` that bear on solving, and then `flags` themselves."""
    words = ["--game", str(game)]
    for name, value in options.items():
        name, text = name.lower(), str(value)
        if name in _FLAGS:
            words += (_FLAGS[name], text.lower())
        elif name in _PATHS and text not in ("", "<empty>"):
            words.append(f"{_PATHS[name]}={text}")
        elif name == "book" and text.lower() == "false":
            words.append("--no-book")
    for name, value in flags.items():
        if value is True:
            words.append(f"--{name}")
        elif value is not None and value is not False:
            words += (f"--{name}", str(max(round(value), 0)))
    return tuple(words)


class BulkSolver:
    """Takes positions spelled as `str(Setup)`, and gives a line of JSON for each."""

    def __init__(self, launch: Launch, arguments: tuple[str, ...], is_async: bool = False) -> None:
        self.arguments = arguments
        self.warnings: set[str] = set()
        """What it has said besides answers, such as that a table is missing."""
        command = launch.command("solve", "--json", "--format", "protocol", *arguments)
        self._process = Process(command, launch.cwd, is_async=is_async)
        self._owed = 0

    @property
    def is_alive(self) -> bool:
        """False too once its answers were abandoned, since the rest of them would still come."""
        return self._process.is_open and not self._owed

    def close(self) -> None:
        self._process.close()

    async def feed(
        self,
        batch: Sequence[str],
        take: Callable[[list[str]], None],
        deadline: float | None = None,
        silence: float | None = None,
        *,
        ahead: int = 0,
    ) -> None:
        """Gives `take` the answers in order, some at a time, until at most `ahead` are owed.

        With no `deadline`, each may take `silence`.
        """
        process = self._process
        if batch:
            self._owed += len(batch)
            process.send(batch)
        while self._owed > ahead:
            arrived = await process.receive(deadline or (silence and time.monotonic() + silence))
            answers = [x for x in arrived if x.startswith(_ANSWER) or self._take_remark(x)]
            arrived.clear()
            process.mark_answered()
            take(answers)
            self._owed -= len(answers)
            if len(answers) < 100 < self._owed:
                await process.pause(_GATHERING_SECONDS)

    def _take_remark(self, line: str) -> bool:
        try:
            remark = dict(json.loads(line))
        except (ValueError, TypeError):
            self._process.fail(ProtocolError, f"can't understand {line[:80]!r}")
        if "error" in remark:
            self.close()
            raise EngineError(remark.get("code", "file"), remark["error"])
        if "warning" in remark:
            self.warnings.add(remark["warning"])
        return False
