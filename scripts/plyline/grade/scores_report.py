"""The report of `grade --scores`: in the terminal, as a spreadsheet and as one web page."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from plyline.client.engine import Engine
from plyline.client.positions import Board, Game
from plyline.grade.figure import add_board
from plyline.jobs.journal import Record
from plyline.play.display import draw
from plyline.reports.page import Page, add, add_section, add_table
from plyline.reports.ranking import by_rank
from plyline.reports.wording import FORFEIT_REASONS, LAST_LINES, count, percent, plies
from plyline.terminal import print_table, printable

_MOST_PLAYERS_IN_DETAIL = 6
_COUNTS = ("scores", "scores_right", "tiebreaks", "tiebreaks_right")
TERMS = {
    "Ply": "One player's move. Looking 0 plies ahead tries no move, 1 sees wins, 2 sees what must "
    "be blocked, and 3 sees double threats.",
    "Scores": "A move gets 100 if it forces a win within the plies, 0 if it allows a forced loss "
    "within them, and 50 otherwise. A full column gets -1.",
    "The columns of plies": "On how many of the boards all the player's scores were right.",
    "Tie-breaks": "How often it played the first (left), the last (right) or a varying one "
    "(random) of its own top moves, as it was told to.",
    "Mark": "The share of boards, at all the numbers of plies, with all scores right.",
    "Rank": "By the mark, then by the share of right tie-breaks.",
    "Forfeit": f"No answer came, which counts as wrong. {FORFEIT_REASONS} "
    "One that keeps failing is asked no more, and the rest count as wrong too.",
    "The board shown": "At the fewest plies with a fault, the board with the fewest pieces on "
    "which it was found. Pieces were taken off for as long as the fault stayed.",
}


def print_report(report: Record, game: Game) -> None:
    print_table(table(report), names=2)
    boards = count(report["settings"]["positions"], "board")
    print(f"\nUnder each number of plies: on how many of {boards} all its scores were right.")
    for player in by_rank(report["players"]):
        for difference in player["differences"]:
            print(printable(f"\n{player['name']}, {_headline(difference)}"))
            if not difference.get("failure", "").startswith("load"):
                print(draw(game, Board.parse(difference["board"])).plain)
                print(_where(game, difference))
                if compared := _scores_table(difference):
                    print_table(compared)
            for line in difference.get("last_lines", ()):
                print(printable(f"    {line}"))
        if notice := _unasked_notice(player):
            print(notice)


def csv_rows(report: Record) -> Iterator[list[str | float | None]]:
    columns = ("right_to", "scores_share", "tiebreaks_share")
    levels = range(report["settings"]["plies"] + 1)
    yield ["rank", "player", *columns, *(f"{x}_{n}" for n in levels for x in _COUNTS), "fault"]
    for player in by_rank(report["players"]):
        counts = (level[name] for level in player["levels"] for name in _COUNTS)
        fault = "; ".join(f"{_headline(x)} ({x['board']})" for x in player["differences"])
        yield [player["rank"], player["name"], *(player[x] for x in columns), *counts, fault]


def render(report: Record, judge: Engine) -> str:
    settings = report["settings"]
    facts = f"{count(settings['positions'], 'board')}; up to {plies(settings['plies'])}"
    page = Page(f"Look-ahead scores: {judge.game}", f"{facts}; seed {settings['seed']}")
    add(page.body, "h2", "Ranking")
    add_table(page.body, table(report), texts=(1,))
    page.add_terms(TERMS | LAST_LINES)
    if faulty := [player for player in by_rank(report["players"]) if player["differences"]]:
        add(page.body, "h2", "Where they differ")
    for player in faulty:
        remark = "; ".join(map(_headline, player["differences"]))
        is_open = len(faulty) <= _MOST_PLAYERS_IN_DETAIL
        add_differences(add_section(page.body, player["name"], remark, is_open), judge, player)
    return str(page)


def add_differences(section: Element, judge: Engine, player: Record) -> None:
    for difference in player["differences"]:
        _add_difference(section, judge, difference)
    if notice := _unasked_notice(player):
        add(section, "p", notice)


def _add_difference(section: Element, judge: Engine, difference: Record) -> None:
    if difference.get("failure", "").startswith("load"):
        add(section, "p", f"It could not be started: {difference['failure'].partition(' ')[2]}")
    else:
        pair = add(section, "div", class_="pair")
        is_wrong_move = "played" in difference and "always" not in difference
        marks = (difference["right"], [difference["played"]]) if is_wrong_move else ()
        add_board(add(pair, "figure"), judge, Board.parse(difference["board"]), *marks)
        words = add(pair, "div")
        add(words, "p", f"Wrong {_headline(difference)}.")
        add(words, "p", _where(judge.game, difference), class_="soft")
        if compared := _scores_table(difference):
            add_table(words, compared)
    if difference.get("last_lines"):
        add(section, "pre", "\n".join(difference["last_lines"]))


def table(report: Record) -> list[list[str]]:
    levels = map(plies, range(report["settings"]["plies"] + 1))
    rows = [["Rank", "Player", "Mark", *levels, "Tie-breaks"]]
    for player in by_rank(report["players"]):
        mark = percent(player["scores_share"])
        scores = (str(level["scores_right"]) for level in player["levels"])
        asked, right = (sum(level[name] for level in player["levels"]) for name in _COUNTS[2:])
        tiebreaks = f"{right} of {asked}" if asked else "-"
        rows.append([str(player["rank"]), player["name"], mark, *scores, tiebreaks])
    return rows


def _headline(difference: Record) -> str:
    terms = f"at {plies(difference['plies'])}"
    if "tiebreak" in difference:
        terms += f" with Tiebreak={difference['tiebreak']}"
    if "failure" in difference:
        return f"{terms}: forfeit ({difference['failure']})"
    if "always" in difference:
        return f"{terms}: always played {difference['played']}"
    if "played" in difference:
        return f"{terms}: played {difference['played']}, not {' or '.join(difference['right'])}"
    return f"{terms}: its scores differ"


def _where(game: Game, difference: Record) -> str:
    side = Board.parse(difference["board"]).side
    return f'{side} is to move. In Python, this is Turn.at("{difference["position"]}", "{game}").'


def _scores_table(difference: Record) -> list[list[str]]:
    """A row for each move, or a column if their names are short."""
    sources = {"Right": difference.get("expected"), "Its own": difference.get("given")}
    shown = {label: scores for label, scores in sources.items() if scores is not None}
    moves = list(dict.fromkeys(move for scores in shown.values() for move in scores))
    rows = [[label, *(str(x.get(move, "none")) for move in moves)] for label, x in shown.items()]
    cells = [["Move", *moves], *rows] if rows else []
    is_wide = any(len(move) > 2 for move in moves)
    return [list(column) for column in zip(*cells, strict=True)] if is_wide else cells


def _unasked_notice(player: Record) -> str:
    unasked = sum(level["unasked"] for level in player["levels"])
    return f"It kept failing, so {count(unasked, 'more check')} counted as wrong." * bool(unasked)
