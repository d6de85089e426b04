"""The grades in the terminal and as a spreadsheet, and the wording that the page shares."""

from collections.abc import Iterator

from plyline.client.positions import Board, Game
from plyline.grade.questions import PHASES
from plyline.jobs.journal import Record
from plyline.play.display import draw
from plyline.reports.ranking import by_rank
from plyline.reports.wording import count, plies
from plyline.terminal import print_table, printable

HEADINGS = ("Player", "Phase", "Graded", "Best", "Keeps outcome", "Failed", "Unproved")
_LEGEND = (
    "Only positions in which the moves differ in outcome are graded. A best move keeps the "
    "outcome, and also wins soonest. Brackets hold 95% intervals."
)
_BLUNDERS_SHOWN = 3
_MOST_PLAYERS_IN_DETAIL = 6
_CSV_COUNTS = ("graded", "kept", "best", "failed", "unproved", "forfeits")


def phase_rows(player: Record) -> Iterator[list[str]]:
    for phase, figures in {"all": player, **player["phases"]}.items():
        shares = [_share(figures, name) for name in ("best", "kept")]
        counts = [str(figures[name]) for name in ("failed", "unproved")]
        yield [phase, str(figures["graded"]), *shares, *counts]


def ranking_table(report: Record) -> list[list[str]]:
    """Its headings, then its rows."""
    fault = "Forfeits" if "games" in report["settings"] else "Failed"
    table = [["Rank", "Player", "Graded", "Keeps outcome", "Best", fault, "Unproved"]]
    for x in by_rank(report["players"]):
        figures = (x["graded"], _share(x, "kept"), _share(x, "best"), x[fault.lower()])
        table.append(list(map(str, (x["rank"], x["name"], *figures, x["unproved"]))))
    return table


def csv_rows(report: Record) -> Iterator[list[str | float | None]]:
    by_phase = [(phase, name) for phase in PHASES for name in ("graded", "kept", "best")]
    columns = (*_CSV_COUNTS, "kept_share", "best_share")
    yield ["rank", "player", *columns, *map("_".join, by_phase)]
    for player in by_rank(report["players"]):
        phases = (player["phases"][phase][name] for phase, name in by_phase)
        yield [player["rank"], player["name"], *(player[name] for name in columns), *phases]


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


def describe_blunder(blunder: Record) -> tuple[str, str]:
    right = " or ".join(blunder["best"])
    return (
        f"played {blunder['played']} ({_verdict(blunder['played_verdict'])})",
        f"right was {right} ({_verdict(blunder['best_verdict'])})",
    )


def unproved_notice(report: Record) -> str:
    if not any(player["unproved"] for player in report["players"]):
        return ""
    return "Unproved positions count neither way. Raise --proof-nodes to grade more."


def print_report(report: Record, game: Game) -> None:
    players = report["players"]
    if in_detail := len(players) <= _MOST_PLAYERS_IN_DETAIL:
        rows = ([x["name"] * (row[0] == "all"), *row] for x in players for row in phase_rows(x))
        print_table(HEADINGS, rows, names=2)
        print()
    if len(players) > 1:
        headings, *ranking = ranking_table(report)
        print_table(headings, ranking, names=2)
        print()
    print(_LEGEND, *filter(None, [unproved_notice(report)]), sep="\n")
    if not in_detail:
        print("--html shows each player's phases and blunders.")
    for player in players:
        name = printable(player["name"])
        for blunder in player["blunders"][: _BLUNDERS_SHOWN if in_detail else 0]:
            board = Board.parse(blunder["board"])
            played, right = describe_blunder(blunder)
            print(f"\n{name}, {printable(blunder['source'])}: {board.side} {played}; {right}")
            print(draw(game, board).plain)
        for headline, last_lines in list(faults(player))[:1]:
            print(printable("\n    ".join([f"\n{name} {headline}", *last_lines])))


def _share(figures: Record, name: str) -> str:
    if not figures["graded"]:
        return "-"
    low, high = figures[f"{name}_interval"]
    return f"{figures[f'{name}_share']:.1%} ({100 * low:.0f}-{100 * high:.0f})"


def _verdict(text: str) -> str:
    outcome, _, distance = text.partition(" ")
    return f"{outcome} in {plies(int(distance))}" if distance else outcome
