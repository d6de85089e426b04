"""Ranks, as in sport: equals share one, and the next is left out."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

T = TypeVar("T")


def ranked(entrants: Iterable[T], merit: Callable[[T], tuple[float, ...]]) -> list[tuple[int, T]]:
    """Each entrant after its rank, the greatest merit first."""
    ranks: dict[tuple[float, ...], int] = {}
    best_first = enumerate(sorted(entrants, key=merit, reverse=True), 1)
    return [(ranks.setdefault(merit(entrant), place), entrant) for place, entrant in best_first]


def by_rank(players: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    """Players without one stay in their order."""
    return sorted(players, key=lambda player: player["rank"] or 0)
