"""The grades as one web page."""

from xml.etree.ElementTree import Element

from plyline.client.engine import Engine
from plyline.client.positions import Board
from plyline.grade import text_report
from plyline.grade.estimates import CLEAR_LOSS
from plyline.grade.figure import add_board
from plyline.jobs.journal import Record
from plyline.reports.page import Page, add, add_section, add_table
from plyline.reports.ranking import by_rank
from plyline.reports.wording import FORFEIT_REASONS, LAST_LINES, count, terms_of_play

_FAILURES_SHOWN = 5
_MOST_OPEN_SECTIONS = 6
_RANK = {"Rank": "By the share of moves that keep the outcome, then by the share of best moves."}
TERMS = {
    "Ply": "One player's move. All distances here are in plies: a win in 3 plies is a move, the "
    "reply, and the winning move.",
    "Win, draw, loss": "The proven outcome for the side to move, with perfect play by both.",
    "Graded": "Positions in which some moves are better than others, as a win is better than a "
    "draw. No others count.",
    "Keeps outcome": "The move wins a won position, or draws a drawn one.",
    "Best": "It keeps the outcome, and also wins as soon as any move does.",
    "Brackets": "The 95% interval of a share, in which its true value probably lies. "
    "Where two players' intervals overlap much, their order may be luck.",
    "Blunder": "A move that does not keep the outcome. The worst turn a win into a loss.",
    "Failed": f"A position forfeited, which counts as graded and wrong. {FORFEIT_REASONS}",
    "Forfeits": "Recorded games lost for one of those reasons. They change no share.",
    "Unproved": "Positions too hard to solve within the limit. They are not graded.",
    "Estimated": "Unproved positions in which a deep search finds that the choice matters.",
    "Good": f"By that search, the move gives away less than {CLEAR_LOSS:.0%} of a point.",
    "Phase": "The first, second or last third of a game.",
}


def render(report: Record, judge: Engine) -> str:
    settings = report["settings"]
    if "games" in settings:
        facts = [count(settings["games"], "recorded game")]
    else:
        facts = [count(settings["positions"], "position"), *terms_of_play(settings)]
        facts.append(f"seed {settings['seed']}")
    facts.append(f"proofs of up to {count(settings['proof_nodes'], 'node')}")
    page = Page(f"Grades: {judge.game}", "; ".join(facts))
    is_ranked = "games" not in settings
    add(page.body, "h2", "Ranking" if is_ranked else "Summary")
    add_table(page.body, text_report.ranking_table(report), texts=(int(is_ranked),))
    for notice in text_report.notices(report):
        add(page.body, "p", notice)
    page.add_terms((_RANK if is_ranked else {}) | TERMS | LAST_LINES)
    add(page.body, "h2", "Players")
    is_open = len(report["players"]) <= _MOST_OPEN_SECTIONS
    for player in by_rank(report["players"]):
        remarks = [f"rank {player['rank']}"] * is_ranked
        if player["failed"]:
            remarks.append(f"forfeited {count(player['failed'], 'position')}")
        if player["forfeits"]:
            remarks.append(f"forfeited {count(player['forfeits'], 'game')}")
        section = add_section(page.body, player["name"], ", ".join(remarks), is_open)
        add_player(section, judge, player, report)
    return str(page)


def add_player(section: Element, judge: Engine, player: Record, report: Record) -> None:
    add_table(section, text_report.phase_table(player, report))
    if blunders := text_report.blunders(player):
        add(section, "h3", "Worst blunders")
        grid = add(section, "div", class_="grid")
        for blunder in blunders:
            figure = add(grid, "figure")
            board = Board.parse(blunder["board"])
            add_board(figure, judge, board, blunder["best"], [blunder["played"]])
            caption = add(figure, "figcaption")
            played, right = text_report.describe_blunder(blunder)
            add(caption, "div", f"\u2717 {board.side} {played}", class_="bad")
            add(caption, "div", f"\u2713 {right}", class_="good")
            add(caption, "div", f"{blunder['source']}, {blunder['phase']}", class_="soft")
            add(caption, "code", blunder["command"])
    if faults := list(text_report.faults(player))[:_FAILURES_SHOWN]:
        add(section, "h3", "Forfeits")
    for headline, last_lines in faults:
        add(section, "p", f"It {headline}")
        if last_lines:
            add(section, "pre", "\n".join(last_lines))
