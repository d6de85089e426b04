"""Plays one game, with a judge that trusts neither player."""

import dataclasses
import time
from dataclasses import dataclass

from plyline.client.engine import Engine
from plyline.client.positions import Game, Setup
from plyline.client.values import Limit
from plyline.jobs.executor import Kit
from plyline.jobs.journal import Record
from plyline.jobs.players import Forfeit, Player, ask_move, kept_judge
from plyline.jobs.sampling import seeded


@dataclass(frozen=True)
class Conditions:
    """What all games of a match share. `clock` is a time and an increment, in seconds."""

    game: Game
    players: tuple[Player, ...]
    limit: Limit
    clock: tuple[float, float] | None
    grace: float
    timeout: float
    seed: int


@dataclass(frozen=True)
class Fixture:
    """One game. `seats` are the players that have p1 and p2; a round's games share an opening."""

    conditions: Conditions
    number: int
    round: int
    seats: tuple[int, int]
    opening: Setup


def play_game(kit: Kit, fixture: Fixture) -> Record:
    conditions = fixture.conditions
    judge = kept_judge(kit, conditions.game)
    judge.set_position(fixture.opening)
    players = [conditions.players[seat] for seat in fixture.seats]
    clock = _Clock(conditions)
    chance = seeded(conditions.seed, "game", fixture.number)
    side = 0
    try:
        engines: list[Engine] = []
        for side, player in enumerate(players):
            seat, seed = fixture.seats[side], chance.randrange(1, 2**31)
            engines.append(player.sit_down(kit, seat, conditions.game, seed, conditions.timeout))
        side = 0 if judge.p1_to_move() else 1
        while legal := judge.legal_moves():
            setup = Setup(fixture.opening.board, judge.moves)
            judge.move(clock.time_move(side, engines[side], setup, legal))
            side = 1 - side
        ending: Record = {"result": judge.result(), "reason": judge.reason()}
    except Forfeit as forfeit:
        ending = {
            "result": ("p2win", "p1win")[side],
            "reason": forfeit.reason,
            "forfeit": {
                "player": players[side].name,
                "detail": forfeit.detail,
                "position": str(judge.board()),
                "last_lines": list(forfeit.last_lines),
            },
        }
    return {
        "number": fixture.number,
        "round": fixture.round,
        "seats": list(fixture.seats),
        "p1": players[0].name,
        "p2": players[1].name,
        "game": str(conditions.game),
        "start": fixture.opening.board or "startpos",
        "opening_plies": len(fixture.opening.moves),
        "moves": list(judge.moves),
        **ending,
    }


class _Clock:
    def __init__(self, conditions: Conditions) -> None:
        self._conditions = conditions
        start, increment = conditions.clock or (0.0, 0.0)
        self._increment: float = increment
        self._left = [start, start]

    def time_move(self, side: int, engine: Engine, setup: Setup, legal: list[str]) -> str:
        limit, allowed = self._terms(side)
        began = time.monotonic()
        move = ask_move(engine, setup, legal, limit, allowed)
        used = time.monotonic() - began
        if used > allowed:
            raise Forfeit("timeout", f"took {used:.3f} s of {allowed:.3f}", engine.last_lines())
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
