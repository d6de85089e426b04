"""Writes reports and results, and says which file it was if that fails."""

import argparse
import contextlib
import csv
import hashlib
import json
import os
import re
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import BinaryIO

from plyline.terminal import printable

# What a spreadsheet would run as a formula, or turn into a date, a truth value or another number.
_NOT_KEPT_AS_TEXT = re.compile(
    r"\s*[-+=@].*|(?![1-9]\d{0,10}$)[\d\s.,:/%$()e+-]*\d[\s%)]*|true|false"
    r"|\d*[-/ ]?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[-/ ]?\d+",
    re.I | re.S,
)


@contextlib.contextmanager
def writing(path: Path | str) -> Iterator[None]:
    """Adds `path` to an error such as a full disk's, which comes without a name."""
    try:
        yield
    except OSError as error:
        error.filename = error.filename or str(path)
        raise


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` in one step, once it is whole and on the disk."""
    draft = Path(f"{path}.new")
    try:
        with writing(draft), draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def digest(path: Path) -> str:
    whole = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            whole.update(block)
    return whole.hexdigest()


def write_text(path: Path, text: str) -> None:
    with writing(path):
        path.write_text(text, encoding="utf-8")


def write_reports(
    options: argparse.Namespace,
    report: Mapping[str, object],
    rows: Iterable[Sequence[str | float | None]],
    page: Callable[[], str],
) -> None:
    """Those that `--json`, `--csv` and `--html` ask for."""
    if options.json:
        write_text(options.json, json.dumps(report, indent=2) + "\n")
    if options.csv:
        write_csv(options.csv, rows)
    if options.html:
        write_text(options.html, page())


def write_csv(path: Path, rows: Iterable[Sequence[str | float | None]]) -> None:
    """Strings stay text in a spreadsheet. The byte order mark tells Excel that it is UTF-8."""
    with writing(path), path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_cell, row) for row in rows)


def _cell(value: str | float | None) -> str | float | None:
    if not isinstance(value, str):
        return value
    return "'" * bool(_NOT_KEPT_AS_TEXT.fullmatch(value)) + printable(value)
