"""Judges the moves of a position that can't be proved in time, by a deep search."""

from plyline.client.engine import Engine
from plyline.client.values import Limit

CLEAR_LOSS = 0.15
"""The share of the points that a move must give away to count as wrong."""
_MOST_LINES = 256


def estimate(engine: Engine, nodes: int) -> dict[str, float] | None:
    """Each move's expected share of the points, if the search reaches them all."""
    legal = engine.legal_moves()
    engine.set_option("MultiPV", _MOST_LINES)
    search = engine.analyse(Limit(nodes=nodes))
    scores = {info.pv[0]: info.score for info in search if info.score and info.pv}
    if scores.keys() != set(legal):
        return None
    return {move: (1 + scores[move].expected(engine.game)) / 2 for move in legal}


def good_moves(shares: dict[str, float]) -> list[str]:
    return [move for move, share in shares.items() if share > max(shares.values()) - CLEAR_LOSS]
