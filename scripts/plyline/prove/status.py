"""Tells how far a proof has come and what the rest should cost."""

import sys
import time

from plyline.jobs.executor import Executor
from plyline.prove.claims import Outcome
from plyline.prove.growth import Growth
from plyline.reports.wording import count
from plyline.terminal import note, progress

_FIRST_PAUSE = 5.0
_LONGEST_PAUSE = 600.0
_UNITS = (("year", 365 * 86400), ("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1))


def run_showing(growth: Growth, executor: Executor) -> Outcome:
    """On a bar in a terminal, and otherwise on a line now and then."""
    effort, began = growth.effort, time.monotonic()
    first_nodes, shown_jobs, next_show, next_line = effort.nodes, effort.jobs, 1.0, _FIRST_PAUSE
    if effort.jobs:
        note(f"going on after {count(effort.jobs, 'job')}: {_so_far(growth)}")
    with progress("jobs", None, effort.jobs) as advance:
        for _ in growth.steps(executor):
            if (seconds := time.monotonic() - began) < next_show:
                continue
            next_show = seconds + 1
            status = _so_far(growth)
            if effort.is_telling and effort.nodes > first_nodes:
                status = f"{_pace(growth, (effort.nodes - first_nodes) / seconds)}; {status}"
            advance(effort.jobs - shown_jobs, status)
            shown_jobs = effort.jobs
            if seconds >= next_line and not sys.stderr.isatty():
                next_line = seconds + min(seconds, _LONGEST_PAUSE)
                note(f"{count(effort.jobs, 'job')}: {status}")
    assert growth.tree.outcome
    return growth.tree.outcome


def estimate(growth: Growth, executor: Executor, seconds: float) -> str:
    """Works on the proof for that long."""
    effort, deadline = growth.effort, time.monotonic() + seconds
    for _ in growth.steps(executor):
        if effort.is_telling and time.monotonic() >= deadline:
            break
    nodes = effort.nodes + growth.nodes_left()
    cost = effort.seconds * nodes / max(effort.nodes, 1)
    return (
        f"From its first {count(effort.nodes, 'node')} ({_so_far(growth)}):\n"
        f"about {nodes:.1e} nodes\n"
        f"about {_rounded(cost / 3600):,g} CPU-hours, or {_duration(cost)} on one core"
    )


def _pace(growth: Growth, rate: float) -> str:
    done, left = growth.effort.nodes, growth.nodes_left()
    share = int(100 * done / (done + left))
    return f"about {share}% done, {_duration(left / rate)} left at {rate / 1e6:.2f} M nodes/s"


def _so_far(growth: Growth) -> str:
    tree = growth.tree
    if tree.outcome:
        return f"proved: a {tree.outcome}"
    proved = ["at least a draw is proved"] if tree.draw.answer else []
    proved += ["at most a draw is proved"] if tree.win.answer is False else []
    return "; ".join([*proved, f"trying for a {growth.guide.hope()[0]}"])


def _rounded(number: float) -> float:
    return float(f"{number:.2g}")


def _duration(seconds: float) -> str:
    unit, size = next((it for it in _UNITS if seconds >= 2 * it[1]), _UNITS[-1])
    return count(max(round(_rounded(seconds / size)), 1), unit)
