"""Plays one game, with a judge that trusts neither player."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass

from plyline.client.positions import Game, Setup
from plyline.client.values import Limit, View
from plyline.client.view import look, look_on
from plyline.jobs.journal import Record
from plyline.jobs.kit import Kit
from plyline.jobs.sampling import seeded
from plyline.players.player import Player, contest_terms
from plyline.players.seat import Forfeit, Seat

_LATE_GAMES_IN_A_ROW = 3


@dataclass(frozen=True)
class Conditions:
    """What all games of a match share. `clock` is a time and an increment, in seconds.

    Where the user has chosen no `limit` or no openings, a contest's bot gets its contest's.
    """

    game: Game
    limit: Limit | None
    has_chosen_openings: bool
    clock: tuple[float, float] | None
    grace: float
    timeout: float
    seed: int

    def contest_terms(self, players: Sequence[Player]) -> dict[str, str]:
        return contest_terms(players, self.limit is not None, self.has_chosen_openings)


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
    judge = kit.judge(conditions.game)
    view = look(judge, fixture.opening)
    seats, forfeits = _sit_down(kit, fixture)
    clocks = [_Clock(conditions, player) for player in fixture.players]
    while view.legal and not forfeits:
        side = conditions.game.sides.index(view.board[-1])
        try:
            move = clocks[side].time_move(seats[side], view, clocks)
        except Forfeit as forfeit:
            forfeits[side] = forfeit
            break
        view = look_on(judge, view, move)

    _count_late_games(kit, fixture, forfeits)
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


def _count_late_games(kit: Kit, fixture: Fixture, forfeits: dict[int, Forfeit]) -> None:
    """A game that its opponent forfeited says nothing of a player."""
    for side, player in enumerate(fixture.players):
        if side in forfeits and forfeits[side].reason == "timeout":
            kit.notes["late games", player] = kit.notes.get(("late games", player), 0) + 1
        elif side in forfeits or not forfeits:
            kit.notes["late games", player] = 0


def _sit_down(kit: Kit, fixture: Fixture) -> tuple[dict[int, Seat], dict[int, Forfeit]]:
    """Those who came and those who didn't, by side."""
    terms = fixture.conditions
    # By names and not by the game's number, so that a late entrant changes no one's luck.
    chance = seeded(terms.seed, "game", fixture.round, *(ascii(x.name) for x in fixture.players))
    seats, forfeits = {}, {}
    for side, (place, player) in enumerate(zip(fixture.seats, fixture.players, strict=True)):
        seed = chance.randrange(1, 2**31)
        try:
            if (
                player.submission
                and kit.notes.get(("late games", player), 0) >= _LATE_GAMES_IN_A_ROW
            ):
                raise Forfeit("timeout", f"not asked, after {_LATE_GAMES_IN_A_ROW} in a row")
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
    """One player's time."""

    def __init__(self, conditions: Conditions, player: Player) -> None:
        self._conditions = conditions
        self._limit = conditions.limit or player.usual_limit
        self.left, self._increment = conditions.clock or (0.0, 0.0)

    def time_move(self, seat: Seat, view: View, both: list["_Clock"]) -> str:
        conditions, limit = self._conditions, self._limit
        allowed = conditions.timeout
        if conditions.clock:
            first, second = (int(clock.left * 1000) for clock in both)
            extra = round(self._increment * 1000)
            limit = dataclasses.replace(
                limit, p1time=first, p2time=second, p1inc=extra, p2inc=extra
            )
            allowed = self.left + conditions.grace
        elif limit.movetime is not None:
            allowed = limit.movetime / 1000 + conditions.grace
        move = seat.move(view, limit, allowed)
        self.left = max(self.left - seat.seconds_used, 0) + self._increment
        return move
