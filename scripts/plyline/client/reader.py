"""Asks the engine's reader what a file holds. No grammar lives on this side."""

import contextlib
import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from plyline.client.errors import EngineDied, InputError
from plyline.client.launch import Launch
from plyline.client.process import Process, block

Reading = dict[str, Any]
"""One of the reader's records."""

# A record repeats the line that it was read from.
LONGEST_RECORD = 16 << 20


def read_file(path: Path, arguments: Sequence[str]) -> Iterator[Reading]:
    """The records of `plyline read`, in constant memory. `-` is stdin."""
    command = Launch().command("read", *arguments)
    with contextlib.ExitStack() as stack:
        source: Any = sys.stdin
        if str(path) != "-":
            source = stack.enter_context(open(path, "rb"))
            # By its name, a file is known to be no pipe that might keep the reader waiting.
            command += [str(path.resolve())] if path.is_file() else []
        reader = Process(command, stdin=source, longest_line=LONGEST_RECORD)
        stack.callback(reader.close)
        while lines := block(reader.receive(None, may_end=True)):
            # Many lines in one call, since `label` has only microseconds for each.
            readings: list[Reading] = json.loads(f"[{','.join(lines)}]")
            lines.clear()
            reader.mark_answered()
            for reading in readings:
                if "line" not in reading:
                    raise InputError(f"{path}: {reading['error']}")
                yield reading
        if reader.status not in (0, 1):
            text = f"the reader of {path} ended with status {reader.status}"
            raise EngineDied(text, reader.last_lines())
