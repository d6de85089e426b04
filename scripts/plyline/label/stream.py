"""The positions of a run, from their source to batches for the workers."""

import itertools
from collections.abc import Iterable, Iterator

from plyline.jobs.executor import Executor
from plyline.jobs.inputs import Entry
from plyline.label.work import Labels, Recipe, generate_batch, label_batch

ENDLESS = 10**18
_GENERATED_A_BATCH = 512
_BATCH_SECONDS = 0.25
_MOST_LINES_A_BATCH = 4096
_MOST_TEXT_A_BATCH = 1 << 20
_REPEATS_BEFORE_GIVING_UP = 10_000


def generated(executor: Executor, recipe: Recipe, numbers: range) -> Iterator[Entry]:
    starts = range(0, len(numbers), _GENERATED_A_BATCH)
    tasks = ((recipe, numbers[start : start + _GENERATED_A_BATCH]) for start in starts)
    return itertools.chain.from_iterable(executor.map(generate_batch, tasks))


def without_repeats(
    entries: Iterable[Entry], seen: set[str | None], *, is_endless: bool
) -> Iterator[Entry]:
    """Keeps the first entry for each board. An endless source is given up when it runs dry."""
    repeats = 0
    for entry in entries:
        *_, error, board = entry
        if error is not None or board not in seen:
            seen.add(board)
            repeats = 0
            yield entry
        elif (repeats := repeats + 1) >= _REPEATS_BEFORE_GIVING_UP and is_endless:
            return


def labelled(executor: Executor, recipe: Recipe, entries: Iterable[Entry]) -> Iterator[Labels]:
    """Sizes batches by the time that the last took: big if easy, and small enough to share."""
    waiting, size = iter(entries), 1

    def take() -> list[Entry]:
        taken, room = [], _MOST_TEXT_A_BATCH
        for entry in itertools.islice(waiting, size):
            taken.append(entry)
            if (room := room - len(entry[1])) < 0:
                break
        return taken

    for labels in executor.map(label_batch, ((recipe, batch) for batch in iter(take, []))):
        fitting = labels.count * _BATCH_SECONDS / max(labels.seconds, 1e-6)
        size = max(1, int(min(fitting, 4 * size, _MOST_LINES_A_BATCH)))
        yield labels
