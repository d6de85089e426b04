"""Asks the engine's reader what a text or a file holds. No grammar lives on this side."""

import contextlib
import json
import subprocess
import sys
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from plyline.client.binary import engine_path
from plyline.client.dialogue import Dialogue
from plyline.client.errors import EngineDied, EngineNotFound, InputError
from plyline.client.positions import Move, Setup
from plyline.client.process import MAX_LINE

Reading = dict[str, Any]
"""One of the reader's records, with the fields that protocol.md lists."""

# JSON takes up to 12 bytes for a character.
_PART = MAX_LINE // 16
_BLOCK = 1 << 16


def setup_of(reading: Reading) -> Setup:
    start = reading["start"]
    return Setup(None if start == "startpos" else start, tuple(reading["moves"].split()))


def read_text(dialogue: Dialogue, text: str, side: Move | None, form: str) -> Setup:
    """The one position in `text`, which may have several lines. The engine's own stays."""
    if not text.strip():
        return Setup()
    if side is not None and not str(side).lstrip("-").isalnum():
        raise InputError(f"give the side to move as 1, 2 or its letter, not {side!r}")
    *parts, last = (json.dumps(text[at : at + _PART]) for at in range(0, len(text), _PART))
    words = f"format {form}" if side is None else f"format {form} side {side}"
    commands = [*(f"read part {part}" for part in parts), f"read one {words} text {last}"]
    reading = json.loads(dialogue.request(commands, "readok")[-2].removeprefix("record "))
    if doubt := reading.get("doubt"):
        warnings.warn(doubt["text"], stacklevel=6)
    return setup_of(reading)


def read_file(path: Path, arguments: Sequence[str]) -> Iterator[Reading]:
    """The records of `plyline read`, in constant memory. `-` is stdin."""
    command = [str(engine_path()), "read", *arguments]
    with contextlib.ExitStack() as stack:
        source: Any = sys.stdin
        if str(path) != "-":
            source = stack.enter_context(open(path, "rb"))
            # By its name, a file is known to be no pipe that might keep the reader waiting.
            command += [str(path.resolve())] if path.is_file() else []
        try:
            reader = subprocess.Popen(command, stdin=source, stdout=subprocess.PIPE)
        except OSError as error:
            raise EngineNotFound(f"can't start {command[0]}: {error.strerror}") from None
        stack.enter_context(reader)
        stack.callback(reader.kill)
        assert reader.stdout
        while lines := reader.stdout.readlines(_BLOCK):
            for reading in _decode(lines, path):
                if "line" not in reading:
                    raise InputError(f"{path}: {reading['error']}")
                yield reading
        if (status := reader.wait()) not in (0, 1):
            raise EngineDied(f"the reader of {path} ended with status {status}")


def _decode(lines: list[bytes], path: Path) -> list[Reading]:
    """Many lines in one call, since `label` has only microseconds for each."""
    try:
        readings: list[Reading] = json.loads(b"[%b]" % b",".join(lines))
    except ValueError as error:
        raise InputError(f"{path} can't be read: {error}") from None
    return readings
