"""Who plays whom, from which opening. A longer match starts with the games of a shorter one."""

import itertools
from collections.abc import Container, Iterator, Sequence

from plyline.client.engine import Engine
from plyline.client.positions import Setup
from plyline.client.view import look
from plyline.jobs.kit import MOST_PLAYERS_KEPT
from plyline.jobs.sampling import Walk, seeded, take_walks
from plyline.match.referee import Conditions, Fixture
from plyline.players.player import Player

Meeting = tuple[int, int, int]
"""A game's place in the schedule: its round, and the seats of p1 and p2."""

_WALKS_AT_ONCE = 32
_REPEATS_BEFORE_STARTING_OVER = 400


def random_openings(judge: Engine, plies: int, seed: int) -> Iterator[Setup]:
    """Endless, and all different for as long as new ones can be found."""
    seen: dict[str, Setup] = {}
    repeats = 0
    for first in itertools.count(0, _WALKS_AT_ONCE):
        indices = range(first, first + _WALKS_AT_ONCE)
        for setup in take_walks(judge, [Walk(seeded(seed, "opening", i), plies) for i in indices]):
            if (board := look(judge, setup).board) not in seen:
                seen[board], repeats = setup, 0
                yield setup
            elif (repeats := repeats + 1) > _REPEATS_BEFORE_STARTING_OVER:
                yield from itertools.cycle(seen.values())


def pairings(players: int) -> list[tuple[int, int]]:
    """Every two, in an order that seldom restarts a player.

    One group, as large as a worker keeps running, meets each other player in turn.
    """
    groups = range(0, players, MOST_PLAYERS_KEPT)
    return [
        (first, second)
        for start in groups
        for first in range(players)
        for second in range(max(start, first + 1), min(start + MOST_PLAYERS_KEPT, players))
    ]


def fixtures(
    conditions: Conditions,
    players: Sequence[Player],
    openings: Iterator[Setup],
    games: int,
    played: Container[Meeting],
    taken_numbers: Container[int],
) -> Iterator[Fixture]:
    """What is left of `games` for each pairing. A round is one opening with both colours."""
    pairs = pairings(len(players))
    numbers = (number for number in itertools.count(1) if number not in taken_numbers)
    for round_number, opening in zip(range(1, (games + 1) // 2 + 1), openings, strict=False):
        for a, b in pairs:
            due = [seats for seats in ((a, b), (b, a)) if (round_number, *seats) not in played]
            if 2 * round_number > games:
                # The odd game's first move goes to each player about equally often.
                due = [due[(a + b + 1) % 2]] if len(due) == 2 else []
            for seats in due:
                both = (players[seats[0]], players[seats[1]])
                start = Setup() if "openings" in conditions.contest_terms(both) else opening
                yield Fixture(conditions, next(numbers), round_number, seats, both, start)
