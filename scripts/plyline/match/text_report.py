"""The standings in the terminal and as a spreadsheet, and the wording that the page shares."""

import itertools
import math
import shutil
import sys
from collections.abc import Iterator, Sequence

from plyline.match.standings import Standings, Tally
from plyline.reports.wording import count, percent
from plyline.terminal import print_table, printable

_HEADINGS = ("Games", "Wins", "Draws", "Losses", "Forfeits", "Points", "Elo", "95% interval")
_MOST_PLAYERS_WITH_PAIRINGS = 6
_MOST_PLAYERS_IN_CROSSTABLE = 50
_NAME_WIDTH = 20
_CSV_FIGURES = ("points", "wins", "draws", "losses", "forfeits", "elo", "elo_low", "elo_high")


def cells(tally: Tally, with_error: bool = True) -> list[object]:
    losses, draws, wins = tally.games
    elo = interval = "-"
    if rating := tally.rating:
        elo = _signed(rating.elo)
        if with_error and math.isfinite(rating.error):
            elo += f" +/- {rating.error:.0f}"
        interval = f"{_signed(rating.low)} to {_signed(rating.high)}"
    return [tally.played, wins, draws, losses, tally.forfeits, percent(tally.share), elo, interval]


def ranking_table(standings: Standings, with_error: bool = False) -> list[Sequence[object]]:
    rows = (
        [rank, standings.names[seat], *cells(standings.tally(seat), with_error)]
        for rank, seat in standings.ranking()
    )
    return [("Rank", "Player", *_HEADINGS), *rows]


def points(tally: Tally) -> str:
    return f"{tally.points:.1f}".removesuffix(".0") if tally.played else ""


def remarks(standings: Standings) -> Iterator[str]:
    if sprt := standings.sprt:
        lower, upper = sprt.bounds
        verdict = f"{standings.decision} accepted" if standings.decision else "undecided"
        yield (
            f"SPRT of Elo {sprt.elo0:g} (H0) against {sprt.elo1:g} (H1): {verdict} after "
            f"{sum(standings.tested)} pairs. The log-likelihood ratio (LLR) is "
            f"{sprt.llr(standings.tested):.2f}; {lower:.2f} accepts H0, and {upper:.2f} H1. "
            "The Elo is logistic."
        )
    elif singles := sum(sum(standings.tally(x).singles) for x in range(len(standings.names))) // 2:
        yield (
            f"{count(singles, 'game')} had no return game with the colours swapped. "
            "An even --games is fairer."
        )
    if standings.repeats > len(standings.played) / 10:
        yield (
            f"{standings.repeats} games repeat earlier ones move for move, so the error bars are "
            "too narrow. Use more openings, or longer ones."
        )


def print_standings(standings: Standings) -> None:
    names = standings.names
    if len(names) == 2:
        print_table([row[1:] for row in ranking_table(standings, with_error=True)])
        pairs = enumerate(standings.tally(0, 1).pairs)
        print(printable(f"\nEach opening is a pair of games. Of its 2 points, {names[0]} took:"))
        print(", ".join(f"{half / 2:g} in {count(x, 'pair')}" for half, x in pairs))
    else:
        print_table(ranking_table(standings), names=2)
        _print_crosstable(standings)
    if 2 < len(names) <= _MOST_PLAYERS_WITH_PAIRINGS:
        pairings = itertools.combinations(range(len(names)), 2)
        rows = ([names[a], names[b], *cells(standings.tally(a, b))] for a, b in pairings)
        print()
        print_table([("Player", "Opponent", *_HEADINGS), *rows], names=2)
    for (seat, reason), (number, first) in sorted(standings.first_forfeits.items()):
        games = count(standings.forfeit_counts[seat, reason], "game")
        example = f"first in game {number}: {first.detail}"
        print(printable(f"{names[seat]} forfeited {games} ({reason}), {example}"))
    for remark in remarks(standings):
        print(remark)


def csv_rows(standings: Standings) -> Iterator[list[str | float | None]]:
    """The ranking, and to its right the points that each player took from each other."""
    ranking = standings.ranking()
    opponents = [f"vs {standings.names[seat]}" for _, seat in ranking]
    yield ["rank", "player", "games", *_CSV_FIGURES, *opponents]
    for rank, seat in ranking:
        figures = standings.tally(seat).summary()
        meetings = (standings.tally(seat, other) for _, other in ranking)
        yield [
            rank,
            standings.names[seat],
            standings.tally(seat).played,
            *(figures[name] for name in _CSV_FIGURES),
            *(tally.points if tally.played else None for tally in meetings),
        ]


def _print_crosstable(standings: Standings) -> None:
    """In as many bands of columns as the terminal's width makes necessary."""
    from rich.cells import cell_len, set_cell_size

    order = [seat for _, seat in standings.ranking()]
    if len(order) > _MOST_PLAYERS_IN_CROSSTABLE:
        print("\nThe crosstable is too large for a terminal: give --html or --csv.")
        return
    names = [" ".join(printable(standings.names[seat]).split()) for seat in order]
    is_terminal = sys.stdout.isatty()
    name_width = min(max(map(cell_len, names)), _NAME_WIDTH if is_terminal else 1000)
    labels = ["", *(f"{place:>2} {name}" for place, name in enumerate(names, 1))]
    grid = [[str(place) for place in range(1, len(order) + 1)]]
    grid += [[points(standings.tally(a, b)) or "-" for b in order] for a in order]
    width = 1 + max(len(cell) for row in grid for cell in row)
    room = shutil.get_terminal_size().columns - name_width - 4 if is_terminal else 1000
    band = max(room // width, 1)
    print("\nPoints that each row's player took from each column's:")
    for start in range(0, len(order), band):
        for label, row in zip(labels, grid, strict=True):
            figures = "".join(cell.rjust(width) for cell in row[start : start + band])
            print(set_cell_size(label, name_width + 3), figures)


def _signed(elo: float) -> str:
    return f"{round(elo):+d}" if math.isfinite(elo) else f"{elo:+}"
