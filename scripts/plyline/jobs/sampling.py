"""Seeded random positions, found by asking the engine."""

import functools
import random
from collections.abc import Sequence
from dataclasses import dataclass, field

from plyline.client.engine import Engine, parse_scores, pipeline
from plyline.client.positions import Game, Setup


def seeded(*parts: object) -> random.Random:
    """A generator that depends on `parts` alone, whichever process or machine makes it."""
    return random.Random("/".join(map(str, parts)))


def typical_length(game: Game) -> int:
    """About the most plies for which a game is still worth sampling."""
    if game.is_checkers:
        # Both sides' forward steps, which are about half of the moves in random play.
        return 4 * game.rows * (game.rows - 1)
    return max(game.columns * game.rows - 2, 0)


@dataclass
class Walk:
    """Random play that neither takes nor allows a win in one, so that it gets deep.

    If it is `careless`, its last move may allow one. Where no game lasts `plies`, it ends at
    the deepest unfinished position that it met.
    """

    chance: random.Random
    plies: int
    careless: bool = False
    _moves: list[str] = field(default_factory=list)
    _deepest: tuple[str, ...] = ()
    _steps: int = 0

    def _advance(self, is_over: bool, scores: str) -> bool:
        """Takes one step from the position just looked at. False when the walk has ended."""
        if not is_over and len(self._moves) > len(self._deepest):
            self._deepest = tuple(self._moves)
        self._steps += 1
        if len(self._deepest) >= self.plies or self._steps > 6 * self.plies + 20:
            return False
        choices = _choices(scores, self.careless and len(self._moves) == self.plies - 1)
        if choices and not is_over:
            self._moves.append(self.chance.choice(choices))
        else:
            del self._moves[-self.chance.randint(1, 6) :]
        return True


@functools.lru_cache(maxsize=4096)
def _choices(scores: str, careless: bool) -> list[str]:
    allowed = (0, 50) if careless else (50,)
    return [move for move, score in parse_scores(scores).items() if score in allowed]


def take_walks(engine: Engine, walks: Sequence[Walk]) -> list[Setup]:
    """Where each walk ends. They advance together, so a ply of all costs one round trip."""
    going = list(walks)
    while going:
        commands: list[str] = []
        for walk in going:
            commands += (Setup(None, tuple(walk._moves)).command(), "query gameover", "scores 2")
        lines = pipeline(engine, commands, "scores", len(going))
        answers = iter([line for line in lines if line.startswith(("response", "scores"))])
        going = [
            walk
            for walk, over, scores in zip(going, answers, answers, strict=True)
            if walk._advance(over == "response true", scores)
        ]
    return [Setup(None, walk._deepest) for walk in walks]
