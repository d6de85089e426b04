"""Judges the moves of a position that can't be proved in time, by a deep search."""

import json
import math

from plyline.client.engine import Engine
from plyline.client.positions import Game
from plyline.client.values import Limit, Score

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
    return {move: _share(engine.game, scores[move]) for move in legal}


def good_moves(shares: dict[str, float]) -> list[str]:
    return [move for move, share in shares.items() if share > max(shares.values()) - CLEAR_LOSS]


def _share(game: Game, score: Score) -> float:
    """By the scales of strategy.md."""
    if not score.cp:
        return 0.5 if score.mate is None else float(score.mate > 0)
    if json.loads(game.description)["score"] == "share":
        return _chance(score.cp / 100)
    lead = abs(score.cp)
    return 0.5 + math.copysign(_chance(lead / 100 - 100 / lead), score.cp) / 2


def _chance(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2
