"""Tells how a proof is coming along: on a bar in a terminal, and otherwise a line now and then."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator

from plyline.prove.growth import Growth
from plyline.prove.tree import Node
from plyline.reports.wording import count
from plyline.terminal import note, progress

_FIRST_PAUSE = 5.0
_LONGEST_PAUSE = 600.0


@contextlib.contextmanager
def showing(growth: Growth) -> Iterator[Callable[[], None]]:
    effort, began = growth.effort, time.monotonic()
    first_nodes, shown_jobs, next_line = effort.nodes, effort.jobs, _FIRST_PAUSE
    if effort.jobs:
        note(f"going on after {count(effort.jobs, 'job')}: {so_far(growth)}")

    def show() -> None:
        nonlocal shown_jobs, next_line
        seconds = max(time.monotonic() - began, 1e-3)
        rate = (effort.nodes - first_nodes) / seconds / 1e6
        jobs = f"{len(growth.running)} running, {growth.guide.open_jobs():,} open"
        status = f"{jobs}; {rate:.2f} M nodes/s; {so_far(growth)}"
        advance(effort.jobs - shown_jobs, status)
        shown_jobs = effort.jobs
        if seconds >= next_line and not sys.stderr.isatty():
            next_line = seconds + min(seconds, _LONGEST_PAUSE)
            note(f"{count(effort.jobs, 'job')} done, {status}")

    with progress("jobs", None, effort.jobs) as advance:
        yield show


def so_far(growth: Growth) -> str:
    tree = growth.tree
    if tree.outcome:
        return f"proved: a {tree.outcome}"
    hope, roots = growth.guide.hope()
    proved = ["at least a draw is proved"] if tree.draw.answer else []
    proved += ["at most a draw is proved"] if tree.win.answer is False else []
    lines = [_line(root, (hope, root.question.aim) in _YES) for root in roots if root.choice]
    return "; ".join([*proved, f"trying for a {hope}", *filter(None, lines)])


_YES = {("win", "win"), ("draw", "draw")}


def _line(root: Node, seeks_yes: bool) -> str:
    """How many moves are dealt with, at the first node where all of them must be."""
    node = root.choice if seeks_yes else root
    if not node or not node.choice:
        return ""
    done = f"{len(node.boards) - len(node.open_children())} of {len(node.boards)}"
    if seeks_yes and root.children:
        return f"{done} replies to {root.children[node]} answered"
    return f"{done} moves refuted"
