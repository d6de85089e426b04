"""Results files: JSON Lines that survive a kill and are never mixed with another run's.

Every line starts with the same `format`, `version` and `settings`, so each stands alone and
there is no header for readers to skip.
"""

from __future__ import annotations

import contextlib
import json
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, BinaryIO

import filelock

from plyline.client.errors import InputError
from plyline.reports.files import replacing, writing
from plyline.terminal import note

VERSION = 1
MAX_RECORD = 16 << 20

Record = dict[str, Any]
_compact = json.JSONEncoder(separators=(",", ":")).encode


def heading(kind: str, settings: Mapping[str, Any]) -> Record:
    """The first fields of every line and every report."""
    return {"format": f"plyline-{kind}", "version": VERSION, "settings": settings}


def line_prefix(kind: str, settings: Mapping[str, Any]) -> str:
    """What every line of a run starts with, up to the first field of its own."""
    return _compact(heading(kind, settings))[:-1] + ","


def encode(prefix: str, record: Mapping[str, Any]) -> str:
    return f"{prefix}{_compact(record)[1:]}\n"


def encode_whole(record: Mapping[str, Any]) -> str:
    """The line of a record that was read from a file, and so has its own settings."""
    return f"{_compact(record)}\n"


class Journal:
    """Read `recover()` to its end, then `append`. With no path, lines go to stdout.

    The file's settings must equal `settings`, apart from those named in `free`.
    """

    def __init__(
        self, path: Path | None, kind: str, settings: Mapping[str, Any], free: Collection[str] = ()
    ) -> None:
        self.prefix = line_prefix(kind, settings)
        self._path = path
        self._kind = kind
        self._settings = json.loads(_compact(settings))
        self._free = free
        self._resumable = path is not None and (path.is_file() or not path.exists())
        self._file: BinaryIO = sys.stdout.buffer
        with contextlib.ExitStack() as stack:
            if path:
                self._file = path.open("a+b" if self._resumable else "wb")
                stack.callback(self._close_file)
            if self._resumable:
                try:
                    stack.enter_context(filelock.FileLock(self._beside("lock"), timeout=0))
                except filelock.Timeout:
                    raise InputError(f"another run is writing to {path}") from None
                stack.callback(self._remove_lock_file)
            self._stack = stack.pop_all()

    def __enter__(self) -> Journal:
        return self

    def __exit__(self, *exception: object) -> None:
        self._stack.close()

    def recover(self) -> Iterator[Record]:
        """The records so far. An end that a kill or a power cut spoiled is dropped."""
        if not self._resumable:
            return
        self._file.seek(0)
        number, end = 0, 0
        while line := self._file.readline(MAX_RECORD):
            number += 1
            try:
                record = json.loads(line.decode("utf-8-sig"))
            except (ValueError, RecursionError):
                if self._drop_spoiled_end(line, end):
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
        with writing(self._path or "standard output"):
            self._file.write(lines.encode())
            self._file.flush()

    def replace(self, lines: Iterable[str]) -> None:
        """Swaps the file for `lines` in one step, so a kill leaves the old or the new one whole.

        `lines` may be drawn from `recover()`.
        """
        assert self._path and self._resumable
        with replacing(target := self._path.resolve()) as draft:
            draft.writelines(line.encode() for line in lines)
            self._close_file()  # Windows replaces no open file.
        self._file = target.open("a+b")

    def set_aside(self, pieces: Iterable[bytes]) -> Path:
        """Adds what is about to leave the file to a second one, and returns that one's path."""
        aside = self._beside("old")
        with writing(aside), aside.open("ab") as file:
            file.writelines(pieces)
        return aside

    def refusal(self, cause: str) -> InputError:
        return InputError(f"{self._path} is left as it is: {cause}. Choose another --out.")

    def _beside(self, suffix: str) -> Path:
        assert self._path
        return Path(f"{self._path.resolve()}.{suffix}")

    def _remove_lock_file(self) -> None:
        with contextlib.suppress(OSError):
            self._beside("lock").unlink()

    def _close_file(self) -> None:
        with writing(str(self._path)):
            self._file.close()

    def _drop_spoiled_end(self, line: bytes, start: int) -> bool:
        """Cuts the file at `start` if `line` is one of ours that was never written whole.

        After a power cut, the blocks that didn't reach the disk read as NUL bytes.
        """
        written, hole, _ = line.partition(b"\0")
        opening = self.prefix.partition('"version"')[0] if self._free else self.prefix
        is_ours = written[: len(opening)] == opening.encode()[: len(written)]
        if not is_ours or (not hole and (line.endswith(b"\n") or len(line) >= MAX_RECORD)):
            return False
        if any(block.strip(b"\0") for block in self._blocks_from(start + len(written))):
            if start == 0 and len(written) < len(opening):
                return False  # Many kinds of file start with a NUL.
            aside = self.set_aside(self._blocks_from(start))
            note(f"{self._path} has a gap of NUL bytes. What follows is moved to {aside}.")
        self._file.truncate(start)
        return True

    def _blocks_from(self, offset: int) -> Iterator[bytes]:
        self._file.seek(offset)
        return iter(lambda: self._file.read(1 << 20), b"")

    def _check(self, record: object, number: int) -> None:
        if not isinstance(record, dict) or record.get("format") != f"plyline-{self._kind}":
            raise self.refusal(f"line {number} was not written by `{self._kind}`")
        if (version := record.get("version")) != VERSION:
            cause = f"has format version {version!r}; this release writes {VERSION}"
            raise self.refusal(f"line {number} {cause}")
        if (theirs := record.get("settings")) == self._settings:
            return
        theirs = theirs if isinstance(theirs, dict) else {}
        changes = "; ".join(
            f"{name} {_compact(theirs.get(name))}, now {_compact(self._settings.get(name))}"
            for name in theirs | self._settings
            if theirs.get(name) != self._settings.get(name) and name not in self._free
        )
        if changes:
            raise self.refusal(f"it comes from other settings ({changes})")
