"""The grades as one web page."""

from xml.etree.ElementTree import Element

from plyline.client.positions import Board, Game
from plyline.grade import text_report
from plyline.grade.figure import add_board
from plyline.jobs.journal import Record
from plyline.reports.page import Page, add, add_section, add_table
from plyline.reports.ranking import by_rank
from plyline.reports.wording import FORFEIT_REASONS, LAST_LINES, count, limit_on_a_move

_FAILURES_SHOWN = 5
_MOST_OPEN_SECTIONS = 6
_TERMS = {
    "Ply": "One player's move. All distances here are in plies: a win in 3 plies is a move, the "
    "reply, and the winning move.",
    "Win, draw, loss": "The proven outcome for the side to move, with perfect play by both.",
    "Graded": "Positions whose moves differ in outcome. No others count.",
    "Keeps outcome": "The move wins a won position, or draws a drawn one.",
    "Best": "It keeps the outcome, and also wins as soon as any move does.",
    "Rank": "By the share of moves that keep the outcome, then by the share of best moves.",
    "Brackets, whiskers": "The 95% interval of a share, in which its true value probably lies. "
    "Where two players' intervals overlap much, their order may be luck.",
    "Blunder": "A move that does not keep the outcome. The worst turn a win into a loss.",
    "Failed": f"A position forfeited, which counts as graded and wrong. {FORFEIT_REASONS}",
    "Forfeits": "Recorded games lost for one of those reasons. They change no share.",
    "Unproved": "Positions too hard to solve within the limit. They count neither way.",
    "Phase": "Opening, middlegame and endgame are thirds of the board's cells filled, or in "
    "checkers of the forward steps used up.",
}


def render(report: Record) -> str:
    settings = report["settings"]
    game = Game.parse(settings["game"])
    if "games" in settings:
        facts = [count(settings["games"], "recorded game")]
    else:
        facts = [count(settings["positions"], "position"), *limit_on_a_move(settings["limit"])]
        facts.append(f"seed {settings['seed']}")
    facts.append(f"proofs of up to {count(settings['proof_nodes'], 'node')}")
    page = Page(f"Grades: {game}", "; ".join(facts))
    add(page.body, "h2", "Ranking")
    headings, *rows = text_report.ranking_table(report)
    add_table(page.body, headings, rows, texts=(1,))
    if notice := text_report.unproved_notice(report):
        add(page.body, "p", notice)
    page.add_terms(_TERMS | LAST_LINES)
    add(page.body, "h2", "Players")
    is_open = len(report["players"]) <= _MOST_OPEN_SECTIONS
    for player in by_rank(report["players"]):
        remarks = [f"rank {player['rank']}"]
        if player["failed"]:
            remarks.append(f"forfeited {count(player['failed'], 'position')}")
        if player["forfeits"]:
            remarks.append(f"forfeited {count(player['forfeits'], 'game')}")
        section = add_section(page.body, player["name"], ", ".join(remarks), is_open)
        _add_player(section, game, player)
    return str(page)


def _add_player(section: Element, game: Game, player: Record) -> None:
    if player["graded"]:
        _add_plot(section, player)
        add_table(section, text_report.HEADINGS[1:], text_report.phase_rows(player))
    if player["blunders"]:
        add(section, "h3", "Worst blunders")
        grid = add(section, "div", class_="grid")
        for blunder in player["blunders"]:
            figure = add(grid, "figure")
            board = Board.parse(blunder["board"])
            add_board(figure, game, board, blunder["best"], [blunder["played"]])
            caption = add(figure, "figcaption")
            played, right = text_report.describe_blunder(blunder)
            add(caption, "div", f"\u2717 {board.side} {played}", class_="bad")
            add(caption, "div", f"\u2713 {right}", class_="good")
            add(caption, "div", f"{blunder['source']}, {blunder['phase']}", class_="soft")
    if faults := list(text_report.faults(player))[:_FAILURES_SHOWN]:
        add(section, "h3", "Forfeits")
    for headline, last_lines in faults:
        add(section, "p", f"It {headline}")
        if last_lines:
            add(section, "pre", "\n".join(last_lines))


def _add_plot(parent: Element, player: Record) -> None:
    """Two bars for each phase, with their intervals."""
    left, width, pitch = 90, 400, 38
    parts = {"all": player, **player["phases"]}
    bottom = 24 + pitch * len(parts)
    plot = add(parent, "svg", class_="plot", viewBox=f"0 0 520 {bottom + 18}", font_size=12)
    add(plot, "title", "The share of best moves, and of moves that keep the outcome, by phase")
    for percent in range(0, 101, 25):
        x = left + width * percent / 100
        add(plot, "path", d=f"M{x} 22V{bottom}", stroke="var(--line)")
        add(plot, "text", f"{percent}%", x=x, y=bottom + 14, text_anchor="middle")
    for series, (name, label) in enumerate((("best", "best"), ("kept", "keeps the outcome"))):
        fill = f"var(--{name})"
        add(plot, "rect", x=left + 70 * series, y=4, width=11, height=11, fill=fill)
        add(plot, "text", label, x=left + 70 * series + 16, y=14)
        for place, figures in enumerate(parts.values()):
            if figures["graded"]:
                y = 28 + pitch * place + 14 * series
                length = round(width * figures[f"{name}_share"], 1)
                low, high = (round(left + width * x, 1) for x in figures[f"{name}_interval"])
                add(plot, "rect", x=left, y=y, width=length, height=12, fill=fill)
                whisker = f"M{low} {y + 3}v6m0-3H{high}m0-3v6"
                add(plot, "path", d=whisker, stroke="currentColor", fill="none")
    for place, phase in enumerate(parts):
        add(plot, "text", phase, x=left - 8, y=45 + pitch * place, text_anchor="end")
