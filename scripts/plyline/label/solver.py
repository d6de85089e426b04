"""A `plyline solve` process that stays open for batch after batch.

On easy positions it is twice as fast as the protocol, which takes two commands for each.
"""

import re
import time
from collections.abc import Sequence

from plyline.client.binary import engine_path
from plyline.client.process import Process

_MESSAGE = "plyline: "
_REFUSAL = re.compile(rf"{_MESSAGE}line \d+: (.*)")
# Waking for every answer would cost both processes more than an easy position does.
_GATHERING_SECONDS = 0.001


class BatchSolver:
    def __init__(self, arguments: Sequence[str], tables: str | None) -> None:
        setting = [f"PLYLINE_TABLES={tables}"] if tables else []
        solve = ["env", "-u", "RUST_LOG", *setting, str(engine_path()), "solve", *arguments]
        # In one stream, the cause of a refusal comes just before its empty answer.
        self._process = Process(["/bin/sh", "-c", 'exec "$@" 2>&1', "sh", *solve])
        self.remarks: set[str] = set()
        """What it has said besides answers, such as that a table is missing."""

    @property
    def is_alive(self) -> bool:
        return self._process.is_open

    def close(self) -> None:
        self._process.close()

    def solve(self, positions: Sequence[str]) -> tuple[list[str], list[str]]:
        """An answer for each position, and a cause for each answer that is empty."""
        answers: list[str] = []
        causes: list[str] = []
        if positions:
            self._process.send(positions)
        while len(answers) < len(positions):
            lines = self._process.read_lines(None)
            self._process.mark_answered()
            if _MESSAGE in "".join(lines):
                lines = [line for line in lines if not self._take_message(line, causes)]
            answers += lines
            if len(positions) - len(answers) > 100:
                time.sleep(_GATHERING_SECONDS)
        return answers, causes

    def _take_message(self, line: str, causes: list[str]) -> bool:
        if refusal := _REFUSAL.match(line):
            causes.append(refusal[1])
        elif line.startswith(_MESSAGE):
            self.remarks.add(line.removeprefix(_MESSAGE))
        return line.startswith(_MESSAGE)
