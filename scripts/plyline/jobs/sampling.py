"""Seeded random positions, found by asking the engine."""

import functools
import random
from collections.abc import Sequence
from typing import NamedTuple

from plyline.client.dialogue import responses
from plyline.client.engine import Engine
from plyline.client.positions import Game, Setup
from plyline.client.view import query_all, start_judge

_OUT_OF_DICE = "info string error range:"


def seeded(*parts: object) -> random.Random:
    """A generator that depends on `parts` alone, whichever process or machine makes it."""
    return random.Random("/".join(map(str, parts)))


@functools.cache
def typical_length(game: Game) -> int:
    """About the most plies for which a game is still worth sampling."""
    with start_judge(game) as judge:
        (progress,) = query_all(judge, ["query progress"], 1)
    whole = int(progress.split()[1])
    # Where positions repeat, about half of the moves in random play make progress.
    return 2 * whole if game.repeats else max(whole - 2, 0)


class Walk(NamedTuple):
    """Random play that neither takes nor allows a win in one, so that it gets deep.

    If it is `careless`, its last move may allow one. Where no game lasts `plies`, it ends at
    the deepest unfinished position that it met.
    """

    chance: random.Random
    plies: int
    careless: bool = False
    start: Setup = Setup()

    def roll(self) -> str:
        """More dice, enough for most walks. Each is what `chance.choice` would have drawn on."""
        return self.chance.randbytes(4 * (4 * self.plies + 16))[3::4].hex()


def take_walks(engine: Engine, walks: Sequence[Walk]) -> list[Setup]:
    """Where each walk ends."""
    ends = [walk.start for walk in walks]
    going = {
        place: f"query walk {x.plies} {'careless ' * x.careless}" for place, x in enumerate(walks)
    }
    while going:
        going = {place: command + walks[place].roll() for place, command in going.items()}
        commands = [x for place, query in going.items() for x in (ends[place].command(), query)]
        lines = iter(engine.pipeline(commands, "response", len(going)))
        for place, line in zip(list(going), lines, strict=False):
            if line.startswith(_OUT_OF_DICE):
                next(lines)
                continue
            (moves,) = responses([line])
            ends[place] = ends[place].after(*([] if moves == "none" else moves.split()))
            del going[place]
    return ends
