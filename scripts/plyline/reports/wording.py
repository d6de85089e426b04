"""Figures and settings in words, the same in every report."""

from collections.abc import Mapping
from typing import Any

from plyline.client.values import Limit

FORFEIT_REASONS = (
    "It could not be started (load), was late (timeout), exited (crash), gave no legal move "
    "(illegal), printed without end (flood) or passed a cap (memory, processes)."
)
LAST_LINES = {"> < !": "Before a forfeit: what the player was sent, what it answered, and printed."}


def count(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def plies(number: int) -> str:
    return count(number, "ply", "plies")


def percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def terms_of_play(settings: Mapping[str, Any]) -> list[str]:
    """The parts of the limit on a move, and what a contest's bots get instead."""
    limit, contest = Limit.parse(settings["limit"].split()), settings.get("contest", {})
    parts = [
        limit.depth is not None and f"{plies(limit.depth)} deep",
        limit.nodes is not None and f"{count(limit.nodes, 'node')} a move",
        limit.movetime is not None and f"{limit.movetime:,} ms a move",
        "limit" in contest and f"{contest['limit'].split()[1]} ms for a Kaggle agent",
        "openings" in contest and "the empty board for a contest's bot",
    ]
    return [part for part in parts if part]
