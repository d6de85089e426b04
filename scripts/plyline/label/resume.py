"""Takes up an earlier run's file: checks it against the input, and retries its unknowns."""

import math
import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from plyline.jobs.inputs import Entry, is_same_text
from plyline.jobs.journal import Journal, Record, encode_whole
from plyline.label.work import MAX_ECHO, Labels, Recipe
from plyline.terminal import note, progress

LIMITS = ("nodes", "movetime")
_SAVING_SECONDS = 30


@dataclass
class Earlier:
    """What a file holds. `unknowns`, by record, are the positions that this run might prove."""

    done: int = 0
    bad: int = 0
    unknowns: dict[int, Entry] = field(default_factory=dict)
    held: list[Entry] = field(default_factory=list)
    """An entry that was drawn from the input, and has no record yet."""
    last_line: int = 1
    boards: set[str | None] = field(default_factory=set)
    """Kept for `--play`, which goes on from the file and doesn't play its games again."""


def review(
    journal: Journal, entries: Iterator[Entry] | None, settings: Record, recipe: Recipe
) -> Earlier:
    """Skips the `entries` already labelled. With None, the records are of generated positions."""
    earlier = Earlier()
    for number, record in enumerate(journal.recover(), 1):
        stored, line, is_bad = str(record.get("position")), record.get("line"), "error" in record
        entry: Entry | None = (number, stored, stored, None, None)
        if recipe.level and isinstance(line, int):
            entry, earlier.last_line = (line, stored, stored, None, None), line
            earlier.boards.add(record.get("board"))
        elif entries is not None:
            entry = earlier.held.pop() if earlier.held else next(entries, None)
        # A line that was bad to an earlier release may now be read, or skipped as a heading.
        if is_bad and isinstance(line, int) and (entry is None or entry[0] > line):
            earlier.held += filter(None, [entry])
        elif not (entry and entry[0] == line and (is_bad or _is_echo(stored, entry[1]))):
            raise journal.refusal(f"its record {number} is not the input's position {number}")
        elif _has_unknown(record):
            lacks_estimates = recipe.estimates and "estimates" not in record
            if lacks_estimates or _allows_more(settings, record["settings"]):
                earlier.unknowns[number] = entry
        earlier.done, earlier.bad = number, earlier.bad + is_bad
    if earlier.done:
        note(f"resuming after {earlier.done:,} positions")
    return earlier


def retry(journal: Journal, numbers: Collection[int], answers: Iterable[Labels]) -> None:
    """Puts each answer in its record's place. That rewrites the file, so it is done seldom."""
    note(f"retrying {len(numbers):,} unknown positions")
    waiting = iter(numbers)  # One line of the input may hold many positions, so `line` won't do.
    better: dict[int, str] = {}
    due = time.monotonic() + _SAVING_SECONDS
    try:
        with progress("unknowns", len(numbers)) as advance:
            for labels in answers:
                better |= {next(waiting): f"{x}\n" for x in labels.text.split("\n")[:-1]}
                advance(labels.count, "")
                if (began := time.monotonic()) > due:
                    _save(journal, better)
                    due = began + max(_SAVING_SECONDS, 10 * (time.monotonic() - began))
    finally:
        _save(journal, better)


def _save(journal: Journal, better: dict[int, str]) -> None:
    if better:
        records = enumerate(journal.recover(), 1)
        journal.replace(better.get(number) or encode_whole(x) for number, x in records)
        better.clear()


def _is_echo(stored: str, given: str) -> bool:
    return stored == given[:MAX_ECHO] or is_same_text(stored, given)


def _has_unknown(record: Record) -> bool:
    return record.get("verdict") == "unknown" or "unknown" in record.get("moves", {}).values()


def _allows_more(now: Mapping[str, int], then: Mapping[str, int]) -> bool:
    # Even with no limit, the solver of an endless game may give up.
    lifted = [now.get(name, math.inf) > then[name] for name in LIMITS if name in then]
    return any(lifted) if lifted else any(name in now for name in LIMITS)
