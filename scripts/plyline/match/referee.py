"""Plays one game, with a judge that trusts neither player."""

import dataclasses
import time
from dataclasses import dataclass

from plyline.client.positions import Game, Setup
from plyline.client.values import Limit, View
from plyline.client.view import look, look_on
from plyline.jobs.journal import Record
from plyline.jobs.judge import kept_judge
from plyline.jobs.kit import Kit
from plyline.jobs.sampling import seeded
from plyline.players.player import Player
from plyline.players.seat import Forfeit, Seat


@dataclass(frozen=True)
class Conditions:
    """What all games of a match share. `clock` is a time and an increment, in seconds."""

    game: Game
    limit: Limit
    clock: tuple[float, float] | None
    grace: float
    timeout: float
    seed: int


@dataclass(frozen=True)
class Fixture:
    """One game. `seats` are the places of p1 and p2 in the field; a round shares an opening."""

    conditions: Conditions
    number: int
    round: int
    seats: tuple[int, int]
    players: tuple[Player, Player]
    opening: Setup


def play_game(kit: Kit, fixture: Fixture) -> Record:
    conditions = fixture.conditions
    judge = kept_judge(kit, conditions.game)
    view = look(judge, fixture.opening)
    seats, forfeits = _sit_down(kit, fixture)
    clock = _Clock(conditions)
    while view.legal and not forfeits:
        side = conditions.game.sides.index(view.board[-1])
        try:
            move = clock.time_move(side, seats[side], view)
        except Forfeit as forfeit:
            forfeits[side] = forfeit
        else:
            view = look_on(judge, view, move)

    ending: Record = {"result": view.result, "reason": view.reason}
    if forfeits:
        ending = _forfeited(fixture, forfeits, view)
    return {
        "number": fixture.number,
        "round": fixture.round,
        "seats": list(fixture.seats),
        "p1": fixture.players[0].name,
        "p2": fixture.players[1].name,
        "game": str(conditions.game),
        "start": fixture.opening.board or "startpos",
        "opening_plies": len(fixture.opening.moves),
        "moves": list(view.setup.moves),
        **ending,
    }


def _sit_down(kit: Kit, fixture: Fixture) -> tuple[dict[int, Seat], dict[int, Forfeit]]:
    """Those who came and those who didn't, by side."""
    terms = fixture.conditions
    # By names and not by the game's number, so that a late entrant changes no one's luck.
    chance = seeded(terms.seed, "game", fixture.round, *(ascii(x.name) for x in fixture.players))
    seats, forfeits = {}, {}
    for side, (place, player) in enumerate(zip(fixture.seats, fixture.players, strict=True)):
        seed = chance.randrange(1, 2**31)
        try:
            seats[side] = player.sit_down(kit, place, terms.game, seed, terms.timeout)
        except Forfeit as forfeit:
            forfeits[side] = forfeit
    return seats, forfeits


def _forfeited(fixture: Fixture, forfeits: dict[int, Forfeit], view: View) -> Record:
    loser = min(forfeits)
    ending: Record = {"result": ("p2win", "p1win")[loser], "reason": forfeits[loser].reason}
    for field, (side, forfeit) in zip(
        ("forfeit", "second_forfeit"), forfeits.items(), strict=False
    ):
        ending[field] = {
            "player": fixture.players[side].name,
            "reason": forfeit.reason,
            "detail": forfeit.detail,
            "position": view.board,
            "last_lines": list(forfeit.last_lines),
        }
    return ending


class _Clock:
    def __init__(self, conditions: Conditions) -> None:
        self._conditions = conditions
        start, increment = conditions.clock or (0.0, 0.0)
        self._increment: float = increment
        self._left = [start, start]

    def time_move(self, side: int, seat: Seat, view: View) -> str:
        limit, allowed = self._terms(side)
        began = time.perf_counter()  # `monotonic` may tick only 64 times a second on Windows.
        move = seat.move(view, limit, allowed)
        used = time.perf_counter() - began
        if used > allowed:
            raise Forfeit("timeout", f"took {used:.3f} s of {allowed:.3f}", seat.last_lines())
        self._left[side] = max(self._left[side] - used, 0) + self._increment
        return move

    def _terms(self, side: int) -> tuple[Limit, float]:
        """What the player is told, and the seconds after which it forfeits."""
        conditions, limit = self._conditions, self._conditions.limit
        if conditions.clock:
            first, second = (int(left * 1000) for left in self._left)
            extra = round(self._increment * 1000)
            timed = dataclasses.replace(
                limit, p1time=first, p2time=second, p1inc=extra, p2inc=extra
            )
            return timed, self._left[side] + conditions.grace
        if limit.movetime is not None:
            return limit, limit.movetime / 1000 + conditions.grace
        return limit, conditions.timeout
