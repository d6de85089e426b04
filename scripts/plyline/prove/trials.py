"""Quick games of the engine against itself, which tell the outcome better than its forecasts do.

They only choose which question is asked first. No answer rests on them.
"""

import random
import time
from dataclasses import dataclass
from typing import NamedTuple

from plyline.client.engine import Engine
from plyline.client.positions import Game
from plyline.client.values import Limit
from plyline.jobs.kit import Kit

# A smaller proof has too little to gain.
_FIRST_AFTER = 2_000_000
# Of the proof's nodes, while the games disagree. The more they agree, the fewer are played.
_SHARE = 1 / 16
_MOVE_SHARE = 1 / 5_000
_FEWEST_NODES_A_MOVE = 1_000
_MOST_NODES_A_MOVE = 2_000_000
# Later games think longer, so the earlier ones fade.
_MEMORY = 0.8
# Three wins in a row reach it.
_CLEAR_LEAD = 2.2
_OPTIONS = {"Hash": 16, "Book": False}


class Vote(NamedTuple):
    """`winner` is 1 for the side that began, -1 for the other, and 0 for neither."""

    winner: int
    nodes: int
    seconds: float


@dataclass
class Poll:
    """`favourite` is as a vote's `winner`. It stays until the recent games are against it."""

    favourite: int = 0
    lead: float = 0
    nodes: int = 0

    def add(self, vote: Vote) -> None:
        self.nodes += vote.nodes
        self.lead = self.lead * _MEMORY + vote.winner
        if abs(self.lead) >= _CLEAR_LEAD:
            self.favourite = 1 if self.lead > 0 else -1
        elif self.lead * self.favourite < 0:
            self.favourite = 0

    def next_budget(self, proof_nodes: int) -> int | None:
        """The nodes for each move, if a game is due. They vary, or the games would not."""
        if proof_nodes < _FIRST_AFTER or self.nodes * (1 + abs(self.lead)) > proof_nodes * _SHARE:
            return None
        nodes = min(max(proof_nodes * _MOVE_SHARE, _FEWEST_NODES_A_MOVE), _MOST_NODES_A_MOVE)
        return int(nodes * random.Random(self.nodes).uniform(1, 2))


def play_trial(kit: Kit, trial: tuple[Game, str, int]) -> Vote:
    (game, board, budget), began = trial, time.perf_counter()
    engine = kit.engine(("trials", game), lambda: Engine(game, options=_OPTIONS))
    engine.new_game()
    engine.set_position(board)
    mover, nodes = 1, 0
    while True:
        played = engine.play(Limit(nodes=budget))
        nodes += budget
        outcome = played.info.score.proven if played.info and played.info.score else None
        if outcome or not played.move:
            break
        engine.move(played.move)
        mover = -mover
    winner = mover if outcome == "win" else -mover if outcome == "loss" else 0
    return Vote(winner, nodes, round(time.perf_counter() - began, 4))
