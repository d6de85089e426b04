"""Who plays whom, from which opening. A longer match starts with the games of a shorter one."""

import itertools
from collections.abc import Iterator
from pathlib import Path

from plyline.client.engine import Engine
from plyline.client.errors import InputError
from plyline.client.positions import Board, Setup
from plyline.jobs.inputs import load_positions
from plyline.jobs.sampling import Walk, seeded, take_walks
from plyline.match.referee import Conditions, Fixture

_WALKS_AT_ONCE = 32
_REPEATS_BEFORE_STARTING_OVER = 400


def read_openings(path: Path, judge: Engine, notation: str | None) -> list[Setup]:
    openings = []
    for number, setup in load_positions(path, judge, notation):
        if not judge.legal_moves():
            raise InputError(f"{path}, line {number}: the game is already over")
        openings.append(setup)
    if not openings:
        raise InputError(f"{path} holds no openings")
    return openings


def random_openings(judge: Engine, plies: int, seed: int) -> Iterator[Setup]:
    """Endless, and all different for as long as new ones can be found."""
    seen: dict[Board, Setup] = {}
    repeats = 0
    for first in itertools.count(0, _WALKS_AT_ONCE):
        indices = range(first, first + _WALKS_AT_ONCE)
        for setup in take_walks(judge, [Walk(seeded(seed, "opening", i), plies) for i in indices]):
            judge.set_position(setup)
            if (board := judge.board()) not in seen:
                seen[board], repeats = setup, 0
                yield setup
            elif (repeats := repeats + 1) > _REPEATS_BEFORE_STARTING_OVER:
                yield from itertools.cycle(seen.values())


def pairings(players: int) -> list[tuple[int, int]]:
    return list(itertools.combinations(range(players), 2))


def fixtures(conditions: Conditions, openings: Iterator[Setup], games: int) -> Iterator[Fixture]:
    """`games` for each pairing. Each round is one opening, which all play with both colours."""
    pairs = pairings(len(conditions.players))
    for index, opening in zip(range((games + 1) // 2), openings, strict=False):
        for place, (first, second) in enumerate(pairs):
            number = 2 * (index * len(pairs) + place) + 1
            yield Fixture(conditions, number, index + 1, (first, second), opening)
            if 2 * index + 1 < games:
                yield Fixture(conditions, number + 1, index + 1, (second, first), opening)
