"""The report in the terminal, and the wording that the HTML report shares."""

from collections.abc import Iterator

from plyline.client.positions import Board, Game
from plyline.jobs.journal import Record
from plyline.play.display import draw
from plyline.terminal import print_table, printable

HEADINGS = ("Player", "Phase", "Graded", "Best", "Keeps outcome", "Failed", "Unproved")
LEGEND = (
    "Only positions in which the moves differ in outcome are graded. A best move also wins "
    "soonest or loses latest. Brackets hold 95% intervals."
)
_BLUNDERS_SHOWN = 3


def table_rows(report: Record) -> Iterator[list[str]]:
    for player in report["players"]:
        for phase, figures in {"all": player, **player["phases"]}.items():
            shares = [_share(figures, name) for name in ("best", "kept")]
            counts = [str(figures[name]) for name in ("failed", "unproved")]
            name = player["name"] if phase == "all" else ""
            yield [name, phase, str(figures["graded"]), *shares, *counts]


def describe_blunder(blunder: Record) -> tuple[str, str]:
    right = " or ".join(blunder["best"])
    return (
        f"played {blunder['played']} ({_verdict(blunder['played_verdict'])})",
        f"right was {right} ({_verdict(blunder['best_verdict'])})",
    )


def unproved_notice(report: Record) -> str:
    if not any(player["unproved"] for player in report["players"]):
        return ""
    game = Game.parse(report["settings"]["game"])
    remedy = "Raise --proof-nodes"
    if game.is_checkers:
        remedy = "Build tables with `plyline tables build`, or raise --proof-nodes,"
    return f"Unproved positions count neither for nor against a player. {remedy} to grade more."


def print_report(report: Record) -> None:
    game = Game.parse(report["settings"]["game"])
    print_table(HEADINGS, table_rows(report), names=2)
    print("", LEGEND, *filter(None, [unproved_notice(report)]), sep="\n")
    for player in report["players"]:
        name = printable(player["name"])
        for blunder in player["blunders"][:_BLUNDERS_SHOWN]:
            board = Board.parse(blunder["board"])
            played, right = describe_blunder(blunder)
            print(f"\n{name}, {printable(blunder['source'])}: {board.side} {played}; {right}")
            print(draw(game, board).plain)
        for failure in player["failures"][:1]:
            headline = f"\n{name} gave no move at {failure['board']} ({failure['failure']})"
            print(printable("\n    ".join([headline, *failure["last_lines"]])))


def _share(figures: Record, name: str) -> str:
    if not figures["graded"]:
        return "-"
    low, high = figures[f"{name}_interval"]
    return f"{figures[f'{name}_share']:.1%} ({100 * low:.0f}-{100 * high:.0f})"


def _verdict(text: str) -> str:
    outcome, _, plies = text.partition(" ")
    return f"{outcome} in {plies} {'ply' if plies == '1' else 'plies'}" if plies else outcome
