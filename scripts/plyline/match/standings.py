"""Counts the games of a match, and reports them."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from plyline.jobs.journal import Record
from plyline.jobs.players import distinct_names
from plyline.match.schedule import pairings
from plyline.match.statistics import Rating, Sprt
from plyline.terminal import print_table

_HALF_POINTS_OF_P1 = {"p1win": 2, "draw": 1, "p2win": 0}
_HEADINGS = ("Games", "Wins", "Draws", "Losses", "Forfeits", "Points", "Elo", "95% interval")


@dataclass
class Tally:
    """One player's results. `games` and `pairs` are indexed by the half points taken."""

    games: list[int] = field(default_factory=lambda: [0] * 3)
    pairs: list[int] = field(default_factory=lambda: [0] * 5)
    forfeits: int = 0

    def summary(self) -> Record:
        losses, draws, wins = self.games
        rating = Rating.of(self.pairs)
        figures = (rating.elo, rating.low, rating.high) if rating else (math.nan,) * 3
        elo, low, high = (round(x, 2) if math.isfinite(x) else None for x in figures)
        counts = {"wins": wins, "draws": draws, "losses": losses, "forfeits": self.forfeits}
        return {**counts, "pairs": self.pairs, "elo": elo, "elo_low": low, "elo_high": high}

    def cells(self) -> list[object]:
        losses, draws, wins = self.games
        total = sum(self.games)
        points = f"{(wins + draws / 2) / total:.1%}" if total else "-"
        elo = interval = "-"
        if rating := Rating.of(self.pairs):
            elo = _signed(rating.elo)
            if math.isfinite(rating.error):
                elo += f" +/- {rating.error:.0f}"
            interval = f"{_signed(rating.low)} to {_signed(rating.high)}"
        return [total, wins, draws, losses, self.forfeits, points, elo, interval]


class Standings:
    def __init__(self, names: Sequence[str], sprt: Sprt | None) -> None:
        self._names = distinct_names(names)
        self._sprt = sprt
        # Keyed by a player and an opponent, or None for all of them.
        self._tallies: dict[tuple[int, int | None], Tally] = defaultdict(Tally)
        self._unpaired: dict[tuple[int, int, int], int] = {}
        self._untested: dict[int, int] = {}
        self._tested = [0] * 5
        self._distinct: set[int] = set()
        self.numbers: set[int] = set()
        self.decision: str | None = None

    def add(self, game: Record) -> None:
        if game["number"] in self.numbers:
            return
        self.numbers.add(game["number"])
        first, second = game["seats"]
        self._distinct.add(hash((first, second, game["start"], *game["moves"])))
        taken = _HALF_POINTS_OF_P1[game["result"]]
        for player, opponent, half_points in ((first, second, taken), (second, first, 2 - taken)):
            key = (game["round"], player, opponent)
            earlier = self._unpaired.pop(key, None)
            if earlier is None:
                self._unpaired[key] = half_points
            elif player == 0 and self._sprt:
                self._test(self._sprt, game["round"], earlier + half_points)
            for tally in (self._tallies[player, opponent], self._tallies[player, None]):
                tally.games[half_points] += 1
                tally.forfeits += "forfeit" in game and half_points == 0
                if earlier is not None:
                    tally.pairs[earlier + half_points] += 1

    def _test(self, sprt: Sprt, round_number: int, half_points: int) -> None:
        """Feeds pairs to the test in the schedule's order: quick games would bias it otherwise."""
        self._untested[round_number] = half_points
        while not self.decision and (following := sum(self._tested) + 1) in self._untested:
            self._tested[self._untested.pop(following)] += 1
            self.decision = sprt.decision(self._tested)

    def status(self) -> str:
        losses, draws, wins = self._tallies[0, None].games
        llr = f"  LLR {self._sprt.llr(self._tested):.2f}" if self._sprt else ""
        return f"+{wins} ={draws} -{losses}{llr}"

    def summary(self) -> Record:
        names, tallies = self._names, self._tallies
        summary: Record = {
            "games": len(self.numbers),
            "distinct_games": len(self._distinct),
            "players": [{"name": x, **tallies[i, None].summary()} for i, x in enumerate(names)],
            "pairings": [
                {"player": names[a], "opponent": names[b], **tallies[a, b].summary()}
                for a, b in pairings(len(names))
            ],
        }
        if self._sprt:
            llr = self._sprt.llr(self._tested)
            summary["sprt"] = {**vars(self._sprt), "llr": llr, "accepted": self.decision}
        return summary

    def print(self) -> None:
        names, tallies = self._names, self._tallies

        def points(player: int) -> int:
            _, draws, wins = tallies[player, None].games
            return 2 * wins + draws

        ranked = sorted(range(len(names)), key=points, reverse=True)
        print_table(("Player", *_HEADINGS), ([names[i], *tallies[i, None].cells()] for i in ranked))
        print()
        if len(names) > 2:
            rows = ([names[a], names[b], *tallies[a, b].cells()] for a, b in pairings(len(names)))
            print_table(("Player", "Opponent", *_HEADINGS), rows, names=2)
        else:
            print(
                f"Pairs in which the first player named took 0 to 2 points: {tallies[0, 1].pairs}"
            )
        if self._sprt:
            lower, upper = self._sprt.bounds
            print(
                f"SPRT of Elo {self._sprt.elo0:g} (H0) against {self._sprt.elo1:g} (H1): "
                f"{self.decision + ' accepted' if self.decision else 'undecided'} after "
                f"{sum(self._tested)} pairs, LLR {self._sprt.llr(self._tested):.2f} "
                f"({lower:.2f}, {upper:.2f})"
            )
        if (repeats := len(self.numbers) - len(self._distinct)) > len(self.numbers) / 10:
            print(
                f"{repeats} games repeat earlier ones move for move, so the error bars are too "
                "narrow. Use more openings, or longer ones."
            )


def _signed(elo: float) -> str:
    return f"{round(elo):+d}" if math.isfinite(elo) else f"{elo:+}"
