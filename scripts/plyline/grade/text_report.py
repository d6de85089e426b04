"""The grades in the terminal and as a spreadsheet, and the wording that the page shares."""

from collections.abc import Iterator

from plyline.client.positions import Board, Game
from plyline.grade.questions import PHASES
from plyline.jobs.journal import Record
from plyline.play.display import draw
from plyline.reports.ranking import by_rank
from plyline.reports.wording import count, plies
from plyline.terminal import print_table, printable

_LEGEND = (
    "Only positions in which the choice of move changes the outcome count. A best move keeps the "
    "outcome, and also wins soonest. Brackets hold 95% intervals."
)
_BLUNDERS_SHOWN = 3
_MOST_PLAYERS_IN_DETAIL = 6
_CSV_ESTIMATES = ("estimated", "estimated_good")
_CSV_COUNTS = ("graded", "kept", "best", "failed", "unproved", "forfeits")


def phase_table(player: Record, report: Record) -> list[list[str]]:
    """Its headings, then its rows."""
    parts = {"all": player, **player["phases"]}
    rows = ({"Phase": phase, **_cells(x, "Failed", report)} for phase, x in parts.items())
    return _with_headings(list(rows))


def ranking_table(report: Record) -> list[list[str]]:
    players = by_rank(report["players"])
    if "games" in report["settings"]:
        rows = [{"Player": x["name"], **_cells(x, "Forfeits", report)} for x in players]
    else:
        rows = [
            {"Rank": x["rank"], "Player": x["name"], **_cells(x, "Failed", report)} for x in players
        ]
    return _with_headings(rows)


def _cells(figures: Record, fault: str, report: Record) -> Record:
    cells = {"Graded": figures["graded"], "Keeps outcome": _share(figures, "kept")}
    cells |= {"Best": _share(figures, "best"), fault: figures[fault.lower()]}
    cells["Unproved"] = figures["unproved"]
    if any(player["estimated"] for player in report["players"]):
        cells |= {"Estimated": figures["estimated"], "Good": _share(figures, "estimated_good")}
    return cells


def _with_headings(rows: list[Record]) -> list[list[str]]:
    return [list(rows[0]), *(list(map(str, row.values())) for row in rows)]


def csv_rows(report: Record) -> Iterator[list[str | float | None]]:
    by_phase = [(phase, name) for phase in PHASES for name in ("graded", "kept", "best")]
    columns = (*_CSV_COUNTS, "kept_share", "best_share")
    yield ["rank", "player", *columns, *map("_".join, by_phase), *_CSV_ESTIMATES]
    for player in by_rank(report["players"]):
        phases = (player["phases"][phase][name] for phase, name in by_phase)
        figures, estimates = ([player[x] for x in names] for names in (columns, _CSV_ESTIMATES))
        yield [player["rank"], player["name"], *figures, *phases, *estimates]


def faults(player: Record) -> Iterator[tuple[str, list[str]]]:
    """What went wrong, once for each cause, with the player's last lines."""
    for cause in player["forfeit_reasons"]:
        games = f"{count(cause['games'], 'game')} ({cause['reason']})"
        yield f"forfeited {games}, first {cause['source']}: {cause['detail']}", cause["last_lines"]
    causes = set()
    for failure in player["failures"]:
        if (cause := failure["failure"]) not in causes:
            causes.add(cause)
            yield f"gave no move at {failure['board']} ({cause})", failure["last_lines"]


def blunders(player: Record) -> list[Record]:
    return [*player["blunders"], *player["estimated_blunders"]]


def describe_blunder(blunder: Record) -> tuple[str, str]:
    right = " or ".join(blunder["best"])
    return (
        f"played {blunder['played']} ({_verdict(blunder['played_verdict'])})",
        f"right was {right} ({_verdict(blunder['best_verdict'])})",
    )


def notices(report: Record) -> Iterator[str]:
    if "games" in report["settings"] and len(report["players"]) > 1:
        yield (
            "The players met different positions, so a higher share doesn't show the stronger one. "
            "To rank them, give each as --player, which sets all the same test."
        )
    if any(player["unproved"] for player in report["players"]):
        yield (
            "Unproved positions are not graded; raise --proof-nodes to prove more. Those in which "
            "a deep search finds that the choice matters are counted apart, as estimated."
        )


def print_report(report: Record, game: Game) -> None:
    players = report["players"]
    if in_detail := len(players) <= _MOST_PLAYERS_IN_DETAIL:
        tables = {x["name"]: phase_table(x, report) for x in players}
        rows = [[name * (x[0] == "all"), *x] for name, table in tables.items() for x in table[1:]]
        print_table([["Player", *tables[players[0]["name"]][0]], *rows], names=2)
        print()
    if len(players) > 1:
        print_table(ranking_table(report), names=1 if "games" in report["settings"] else 2)
        print()
    print(_LEGEND, *notices(report), sep="\n")
    if not in_detail:
        print("--html shows each player's phases and blunders.")
    for player in players:
        name = printable(player["name"])
        for blunder in blunders(player)[: _BLUNDERS_SHOWN if in_detail else 0]:
            board = Board.parse(blunder["board"])
            played, right = describe_blunder(blunder)
            print(f"\n{name}, {printable(blunder['source'])}: {board.side} {played}; {right}")
            print(draw(game, board).plain, blunder["command"], sep="\n")
        for headline, last_lines in list(faults(player))[:1]:
            print(printable("\n    ".join([f"\n{name} {headline}", *last_lines])))


def _share(figures: Record, name: str) -> str:
    if figures[f"{name}_share"] is None:
        return "-"
    low, high = figures[f"{name}_interval"]
    return f"{figures[f'{name}_share']:.1%} ({100 * low:.0f}-{100 * high:.0f})"


def _verdict(text: str) -> str:
    outcome, _, distance = text.partition(" ")
    return f"{outcome} in {plies(int(distance))}" if distance.isdigit() else text
