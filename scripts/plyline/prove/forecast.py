"""What `--estimate` says of a proof's cost."""

from __future__ import annotations

from typing import NamedTuple


class Forecast(NamedTuple):
    """Nodes, and how many of them a worker visits in a second."""

    likely: float
    low: float
    high: float
    rate: float
    basis: str
    by_outcome: tuple[tuple[str, float], ...] = ()

    @classmethod
    def exactly(cls, nodes: int, seconds: float) -> Forecast:
        return cls(nodes, nodes, nodes, max(nodes, 1) / seconds, "proving it outright")

    def lines(self) -> list[str]:
        likely, low, high = (nodes / max(self.rate, 1) for nodes in self[:3])
        hours = [_figure(seconds / 3600) for seconds in (likely, low, high)]
        cases = ", ".join(f"{nodes:.1e} for a {outcome}" for outcome, nodes in self.by_outcome)
        about = f"about {self.likely:.1e} nodes ({self.low:.1e} to {self.high:.1e})"
        return [
            f"From {self.basis}, at {_figure(self.rate / 1e6)} million nodes a second:",
            f"{about}: {cases}" if cases else about,
            f"about {hours[0]} CPU-hours ({hours[1]} to {hours[2]}){_in_other_words(likely)}",
        ]


def _figure(number: float) -> str:
    """Two digits, and no exponent where a person would write none."""
    rounded = float(f"{number:.2g}")
    return f"{rounded:,.0f}" if 10 <= rounded < 1e12 else f"{rounded:g}"


def _in_other_words(seconds: float) -> str:
    if seconds < 3600:
        unit = "seconds" if seconds < 120 else "minutes"
        return f", or {_figure(seconds if seconds < 120 else seconds / 60)} {unit}"
    years = seconds / (3600 * 24 * 365)
    return f", or {_figure(years)} years on one core" if years >= 2 else ""
