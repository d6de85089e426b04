"""Output that the commands share: tables on stdout, notes and progress on stderr."""

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    """Disarms control characters, since players' names and output are not ours."""
    return _CONTROL.sub("?", text)


def note(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def print_table(rows: Sequence[Sequence[object]], names: int = 1) -> None:
    """The first row has the headings. The first `names` columns hold text, the others figures."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    console = Console(width=None if sys.stdout.isatty() else 1000)
    # Left to itself, rich would part the columns with bars where it can't draw its own rule.
    dashes = box.Box(str(box.SIMPLE_HEAD).replace("─", "-"), ascii=True)
    rules = dashes if console.options.ascii_only else box.SIMPLE_HEAD
    table = Table(box=rules, show_edge=False, pad_edge=False)
    for index, heading in enumerate(map(str, rows[0])):
        is_name = index < names
        table.add_column(
            heading, justify="left" if is_name else "right", overflow="fold", no_wrap=not is_name
        )
    for row in rows[1:]:
        table.add_row(*(Text(printable(str(cell))) for cell in row))
    console.print(table)


@contextmanager
def progress(unit: str, total: int | None, done: int = 0) -> Iterator[Callable[[int, str], None]]:
    """Shows a bar on a terminal. Yields a function of the steps just made and a status."""
    if not sys.stderr.isatty():
        yield lambda steps, status: None
        return

    from rich import progress as bars
    from rich.console import Console

    with bars.Progress(
        bars.BarColumn(bar_width=24),
        bars.MofNCompleteColumn(),
        bars.TextColumn(unit),
        bars.TimeRemainingColumn() if total else bars.TimeElapsedColumn(),
        bars.TextColumn("{task.description}", markup=False),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,
    ) as bar:
        task = bar.add_task("", total=total, completed=done)
        yield lambda steps, status: bar.update(task, advance=steps, description=status)
