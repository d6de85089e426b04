"""Lets a large run that is finished say so at once, in place of checking each record again."""

import contextlib
import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

from plyline.reports.files import digest

_FORMAT = {"format": "plyline-seal", "version": 1}
# Fewer are checked in a moment, and get no file beside them.
_FEWEST_RECORDS = 10_000


class Seal:
    """A digest of the input, the results and the `terms` of the run, kept in `RESULTS.done`.

    It only saves time. If it is missing or doesn't fit, the records are checked one by one.
    """

    def __init__(self, source: Path | None, results: Sequence[Path | None], terms: object) -> None:
        self._results = [path for path in results if path]
        self._path = Path(f"{self._results[0]}.done") if self._results else None
        # Before the work, in case the input is changed meanwhile.
        self._input = [terms, _digest(source) if source and self._path else ""]

    def counts(self) -> tuple[int, int] | None:
        """The records and the bad ones, if nothing has changed since `write`."""
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
            stored = json.loads(self._path.read_bytes()) if self._path else {}
            if stored["digest"] and stored["digest"] == self._whole_digest():
                return int(stored["records"]), int(stored["bad"])
        return None

    def write(self, records: int, bad: int) -> None:
        if self._path and records >= _FEWEST_RECORDS and (whole := self._whole_digest()):
            with contextlib.suppress(OSError):
                counts = {"digest": whole, "records": records, "bad": bad}
                self._path.write_text(json.dumps(_FORMAT | counts))

    def _whole_digest(self) -> str | None:
        parts = [*self._input, *map(_digest, self._results)]
        return None if None in parts else hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def _digest(path: Path) -> str | None:
    """None for what can't be read twice, such as a pipe."""
    return digest(path) if str(path) != "-" and path.is_file() else None
