"""`plyline solve --json`, kept open for batch after batch.

On easy positions it is several times as fast as the protocol, which takes two commands for each.
"""

import json
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence

from plyline.client.errors import EngineError, ProtocolError
from plyline.client.launch import Launch
from plyline.client.positions import Game
from plyline.client.process import Process

_ANSWER = '{"line":'
_FLAGS = {"hash": "--hash", "threads": "--threads", "notation": "--notation"}
_PATHS = {"tablepath": "--tables", "bookpath": "--book"}
# Enough that the solver never waits for us.
_MOST_AHEAD = 4096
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

    def __init__(self, launch: Launch, arguments: tuple[str, ...]) -> None:
        self.arguments = arguments
        self.warnings: set[str] = set()
        """What it has said besides answers, such as that a table is missing."""
        command = launch.command("solve", "--json", "--format", "protocol", *arguments)
        self._process = Process(command, launch.cwd)
        self._owed = 0

    @property
    def is_alive(self) -> bool:
        """False too once its answers were abandoned, since the rest of them would still come."""
        return self._process.is_open and not self._owed

    def close(self) -> None:
        self._process.close()

    def solve(
        self,
        batches: Iterable[Sequence[str]],
        deadline: float | None = None,
        silence: float | None = None,
    ) -> Iterator[list[str]]:
        """The answers in order, some at a time. With no `deadline`, each may take `silence`."""
        for batch in filter(None, batches):
            is_drained, self._owed = not self._owed, self._owed + len(batch)
            self._process.send(batch, is_drained=is_drained)
            while self._owed > _MOST_AHEAD:
                yield self._receive(deadline, silence)
        while self._owed:
            yield self._receive(deadline, silence)

    def _receive(self, deadline: float | None, silence: float | None) -> list[str]:
        if deadline is None and silence is not None:
            deadline = time.monotonic() + silence
        lines = self._process.read_lines(deadline)
        self._process.mark_answered()
        answers = [line for line in lines if line.startswith(_ANSWER) or self._take_remark(line)]
        self._owed -= len(answers)
        if len(answers) < 100 < self._owed:
            time.sleep(_GATHERING_SECONDS)
        return answers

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
