"""Results files: JSON Lines that survive a kill and are never mixed with another run's.

Every line starts with the same `format`, `version` and `settings`, so each stands alone and
there is no header for readers to skip.
"""

from __future__ import annotations

import fcntl
import json
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, BinaryIO

from plyline.client.errors import InputError

VERSION = 1
MAX_RECORD = 16 << 20

Record = dict[str, Any]
_compact = json.JSONEncoder(separators=(",", ":")).encode


def line_prefix(kind: str, settings: Mapping[str, Any]) -> str:
    """What every line of a run starts with, up to the first field of its own."""
    return (
        _compact({"format": f"plyline-{kind}", "version": VERSION, "settings": settings})[:-1] + ","
    )


def encode(prefix: str, record: Mapping[str, Any]) -> str:
    return f"{prefix}{_compact(record)[1:]}\n"


def check_format(record: object, kind: str, where: str) -> Record:
    if not isinstance(record, dict) or record.get("format") != f"plyline-{kind}":
        raise InputError(f"{where} was not written by `{kind}`")
    if record.get("version") != VERSION:
        raise InputError(
            f"{where} has format version {record.get('version')}; this release reads {VERSION}"
        )
    return record


class Journal:
    """Read `recover()` to its end, then `append`. With no path, lines go to stdout."""

    def __init__(self, path: Path | None, kind: str, settings: Mapping[str, Any]) -> None:
        self.prefix = line_prefix(kind, settings)
        self._path = path
        self._kind = kind
        self._settings = json.loads(_compact(settings))
        self._resumable = path is not None and (path.is_file() or not path.exists())
        self._file: BinaryIO = sys.stdout.buffer
        if path:
            self._file = path.open("a+b" if self._resumable else "wb")
        if self._resumable:
            try:
                fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                self._file.close()
                raise InputError(f"another run is writing to {path}") from None

    def __enter__(self) -> Journal:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._path:
            self._file.close()

    def recover(self) -> Iterator[Record]:
        """The records so far. A last line that a kill cut short is dropped."""
        if not self._resumable:
            return
        self._file.seek(0)
        number, end = 0, 0
        while line := self._file.readline(MAX_RECORD):
            number += 1
            try:
                record = json.loads(line)
            except (ValueError, RecursionError):
                if self._is_cut_short(line):
                    self._file.truncate(end)
                    return
                if line.strip():
                    raise self.refusal(f"line {number} is not a record of `{self._kind}`") from None
            else:
                self._check(record, number)
                yield record
                if not line.endswith(b"\n"):
                    self.append("\n")
            end += len(line)

    def append(self, lines: str) -> None:
        self._file.write(lines.encode())
        self._file.flush()

    def refusal(self, cause: str) -> InputError:
        return InputError(f"{self._path} is left as it is: {cause}. Choose another --out.")

    def _is_cut_short(self, line: bytes) -> bool:
        prefix = self.prefix.encode()
        unfinished = not line.endswith(b"\n") and len(line) < MAX_RECORD
        return unfinished and (line.startswith(prefix) or prefix.startswith(line))

    def _check(self, record: object, number: int) -> None:
        try:
            theirs = check_format(record, self._kind, f"line {number}").get("settings")
        except InputError as error:
            raise self.refusal(str(error)) from None
        if theirs != self._settings:
            theirs = theirs if isinstance(theirs, dict) else {}
            changes = "; ".join(
                f"{name} {_compact(theirs.get(name))}, now {_compact(self._settings.get(name))}"
                for name in theirs | self._settings
                if theirs.get(name) != self._settings.get(name)
            )
            raise self.refusal(f"it comes from other settings ({changes})")
