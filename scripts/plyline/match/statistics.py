"""Elo and the sequential probability ratio test, both from game pairs.

The two games of a pair share an opening and so are not independent. The unit is therefore the
pair: `Pairs` counts those in which a player took 0, 1/2, 1, 3/2 and 2 points.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

Pairs = Sequence[int]

_SHARES = (0.0, 0.25, 0.5, 0.75, 1.0)
_TAIL = 0.025
_Z = NormalDist().inv_cdf(1 - _TAIL)


def elo_of(share: float) -> float:
    if not 0 < share < 1:
        return math.copysign(math.inf, share - 0.5)
    return 400 * math.log10(share / (1 - share))


def share_of(elo: float) -> float:
    return 1 / (1 + math.pow(10, -elo / 400))


@dataclass(frozen=True)
class Rating:
    """A difference in Elo and its 95% interval."""

    elo: float
    low: float
    high: float

    @classmethod
    def of(cls, pairs: Pairs, singles: Sequence[int] = (0, 0, 0)) -> "Rating | None":
        """`singles` counts the losses, draws and wins among games that have no partner."""
        samples = [(count, 2, share) for count, share in zip(pairs, _SHARES, strict=True)]
        samples += [(count, 1, share) for count, share in zip(singles, _SHARES[::2], strict=True)]
        if not (games := sum(count * size for count, size, _ in samples)):
            return None
        mean = sum(count * size * share for count, size, share in samples) / games
        if squares := sum(count * (size * (share - mean)) ** 2 for count, size, share in samples):
            margin = _Z * math.sqrt(squares) / games
            low, high = mean - margin, mean + margin
        else:
            # Equal samples show no spread, yet other results may just not have come up so far.
            unseen = 1 - math.pow(_TAIL, 1 / (sum(pairs) + sum(singles)))
            low, high = mean * (1 - unseen), mean + (1 - mean) * unseen
        return cls(elo_of(mean), elo_of(low), elo_of(high))

    @property
    def error(self) -> float:
        return (self.high - self.low) / 2


@dataclass(frozen=True)
class Sprt:
    """Tests H1, that the difference is `elo1`, against H0, that it is `elo0`."""

    elo0: float
    elo1: float
    alpha: float = 0.05
    beta: float = 0.05

    @property
    def bounds(self) -> tuple[float, float]:
        return math.log(self.beta / (1 - self.alpha)), math.log((1 - self.beta) / self.alpha)

    def llr(self, pairs: Pairs) -> float:
        """The log of the ratio between the best likelihoods under H1 and under H0."""
        if not sum(pairs):
            return 0.0
        # Every result must stay possible, or no distribution might have the mean that is asked.
        counts = [count or 1e-3 for count in pairs]
        under_h1, under_h0 = (_fit(counts, share_of(elo)) for elo in (self.elo1, self.elo0))
        return under_h1 - under_h0

    def decision(self, pairs: Pairs) -> str | None:
        lower, upper = self.bounds
        llr = self.llr(pairs)
        return "H1" if llr >= upper else "H0" if llr <= lower else None


def _fit(counts: Sequence[float], mean: float) -> float:
    """The greatest log-likelihood of `counts` given the mean, less a constant.

    By a Lagrange multiplier, the best fit divides each frequency by 1 + k (share - mean). The
    fitted mean falls as k rises, so bisection finds k.
    """
    gaps = [(count, share - mean) for count, share in zip(counts, _SHARES, strict=True)]
    low, high = -1 / (1 - mean), 1 / mean
    for _ in range(48):
        k = (low + high) / 2
        if sum(count * gap / (1 + k * gap) for count, gap in gaps) > 0:
            low = k
        else:
            high = k
    return -sum(count * math.log1p(k * gap) for count, gap in gaps)
