"""Counts the games of a match."""

import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from plyline.jobs.journal import Record
from plyline.match.forfeits import Forfeited, forfeits_of
from plyline.match.schedule import Meeting
from plyline.match.statistics import Rating, Sprt
from plyline.players.player import distinct_names
from plyline.reports.ranking import ranked

_HALF_POINTS = {"p1win": (2, 0), "draw": (1, 1), "p2win": (0, 2)}


def meeting_of(game: Record) -> Meeting:
    """Its place in the schedule."""
    first, second = game["seats"]
    return game["round"], first, second


@dataclass
class Tally:
    """One player's results. The lists are indexed by the half points taken.

    Each game is in `games`, and also in `pairs` or, until its partner comes, in `singles`.
    """

    games: list[int] = field(default_factory=lambda: [0] * 3)
    pairs: list[int] = field(default_factory=lambda: [0] * 5)
    singles: list[int] = field(default_factory=lambda: [0] * 3)
    forfeits: int = 0

    @property
    def played(self) -> int:
        return sum(self.games)

    @property
    def points(self) -> float:
        return self.games[2] + self.games[1] / 2

    @property
    def share(self) -> float | None:
        return self.points / self.played if self.played else None

    @property
    def rating(self) -> Rating | None:
        return Rating.of(self.pairs, self.singles)

    def summary(self) -> Record:
        losses, draws, wins = self.games
        rating = self.rating
        figures = (rating.elo, rating.low, rating.high) if rating else (math.nan,) * 3
        elo, low, high = (round(x, 2) if math.isfinite(x) else None for x in figures)
        counts = {"wins": wins, "draws": draws, "losses": losses, "forfeits": self.forfeits}
        counts_and_pairs = {**counts, "points": self.points, "pairs": self.pairs}
        return {**counts_and_pairs, "elo": elo, "elo_low": low, "elo_high": high}


class Standings:
    """Players are known by their seats, which index `names`."""

    def __init__(self, names: Sequence[str], sprt: Sprt | None) -> None:
        self.names = distinct_names(names)
        self.sprt = sprt
        self.played: set[Meeting] = set()
        self.tested = [0] * 5
        self.decision: str | None = None
        self.forfeit_counts: Counter[tuple[int, str]] = Counter()
        """By seat and reason, as is `first_forfeits`, which has the lowest game number of each."""
        self.first_forfeits: dict[tuple[int, str], tuple[int, Forfeited]] = {}
        self._tallies: dict[tuple[int, int | None], Tally] = defaultdict(Tally)
        self._unpaired: dict[Meeting, int] = {}
        self._untested: dict[int, int] = {}
        self._distinct: set[int] = set()

    def tally(self, player: int, opponent: int | None = None) -> Tally:
        """Against one opponent, or all."""
        return self._tallies[player, opponent]

    def ranking(self) -> list[tuple[int, int]]:
        """Ranks and seats, the best first."""
        return ranked(range(len(self.names)), lambda seat: (self.tally(seat).share or 0,))

    @property
    def repeats(self) -> int:
        return len(self.played) - len(self._distinct)

    def add(self, game: Record) -> None:
        seats = first, second = game["seats"]
        if meeting_of(game) in self.played:
            return
        self.played.add(meeting_of(game))
        self._distinct.add(hash((first, second, game["start"], *game["moves"])))
        forfeits = {forfeit.side: forfeit for forfeit in forfeits_of(game)}
        for side, taken in enumerate(_HALF_POINTS[game["result"]]):
            player, opponent = seats[side], seats[1 - side]
            if forfeit := forfeits.get(side):
                taken, cause = 0, (player, forfeit.reason)
                self.forfeit_counts[cause] += 1
                this = (game["number"], forfeit)
                self.first_forfeits[cause] = min(self.first_forfeits.get(cause, this), this)
            self._count((game["round"], player, opponent), taken, forfeit is not None)

    def _count(self, meeting: Meeting, half_points: int, forfeited: bool) -> None:
        round_number, player, opponent = meeting
        earlier = self._unpaired.pop(meeting, None)
        if earlier is None:
            self._unpaired[meeting] = half_points
        elif player == 0 and self.sprt:
            self._test(self.sprt, round_number, earlier + half_points)
        for tally in (self.tally(player, opponent), self.tally(player)):
            tally.games[half_points] += 1
            tally.forfeits += forfeited
            if earlier is None:
                tally.singles[half_points] += 1
            else:
                tally.singles[earlier] -= 1
                tally.pairs[earlier + half_points] += 1

    def _test(self, sprt: Sprt, round_number: int, half_points: int) -> None:
        """Feeds pairs to the test in the schedule's order: quick games would bias it otherwise."""
        self._untested[round_number] = half_points
        while not self.decision and (following := sum(self.tested) + 1) in self._untested:
            self.tested[self._untested.pop(following)] += 1
            self.decision = sprt.decision(self.tested)

    def status(self) -> str:
        if len(self.names) > 2:
            return ""
        losses, draws, wins = self.tally(0).games
        llr = f"  LLR {self.sprt.llr(self.tested):.2f}" if self.sprt else ""
        return f"+{wins} ={draws} -{losses}{llr}"

    def summary(self) -> Record:
        names = self.names
        ranks = {seat: rank for rank, seat in self.ranking()}
        summary: Record = {
            "games": len(self.played),
            "distinct_games": len(self._distinct),
            "players": [
                {"name": name, "rank": ranks[seat], **self.tally(seat).summary()}
                for seat, name in enumerate(names)
            ],
            "pairings": [
                {"player": names[a], "opponent": names[b], **self.tally(a, b).summary()}
                for a, b in itertools.combinations(range(len(names)), 2)
            ],
        }
        if self.sprt:
            llr = self.sprt.llr(self.tested)
            summary["sprt"] = {**vars(self.sprt), "llr": llr, "accepted": self.decision}
        return summary
