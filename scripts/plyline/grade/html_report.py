"""The report as one HTML file with no script and no outside resource.

It is built as a tree of elements, so no name or output can be taken for markup.
"""

from xml.etree.ElementTree import Element, SubElement, tostring

from plyline.client.positions import EMPTY, Board, Game, parse_cell
from plyline.grade.text_report import (
    HEADINGS,
    LEGEND,
    describe_blunder,
    table_rows,
    unproved_notice,
)
from plyline.jobs.journal import Record
from plyline.terminal import printable

_FAILURES_SHOWN = 5
_STYLE = """
:root { color-scheme: light dark; --line: #8884; --best: #1f6fd0; --kept: #8fb8e8;
  --bad: #d1342f; --good: #148a4b }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem }
h1, h2, h3, td { overflow-wrap: anywhere }
h2 { margin-top: 2.5rem; border-bottom: 1px solid var(--line) }
.scroll, pre { overflow-x: auto }
table { border-collapse: collapse; width: 100%; min-width: 40rem }
th, td { padding: .2rem .6rem; text-align: right; font-variant-numeric: tabular-nums }
:is(th, td):nth-child(-n+2) { text-align: left }
.total { font-weight: 600; border-top: 1px solid var(--line) }
.grid { display: grid; gap: 1.5rem; grid-template-columns: repeat(auto-fill, minmax(13rem, 1fr)) }
.plot { max-width: 36rem; display: block }
figure svg { max-width: 100% }
figure { margin: 0 } figcaption { font-size: 13px } .soft { opacity: .7 }
.bad { color: var(--bad) } .good { color: var(--good) }
pre { background: #8882; padding: .6rem; font-size: 12px }
text { fill: currentColor }
"""


def render(report: Record) -> str:
    game = Game.parse(report["settings"]["game"])
    page = Element("html", lang="en")
    head, body = _add(page, "head"), _add(page, "body")
    _add(head, "meta", charset="utf-8")
    _add(head, "meta", name="viewport", content="width=device-width, initial-scale=1")
    policy = "default-src 'none'; style-src 'unsafe-inline'"
    _add(head, "meta", http_equiv="Content-Security-Policy", content=policy)
    _add(head, "title", f"Grades: {game}")
    _add(head, "style", _STYLE)
    _add(body, "h1", f"Grades: {game}")
    terms = (f"{k.replace('_', ' ')}: {v}" for k, v in report["settings"].items() if k != "game")
    _add(body, "p", "; ".join(terms), class_="soft")

    table = _add(_add(body, "div", class_="scroll"), "table")
    heading = _add(table, "tr")
    for text in HEADINGS:
        _add(heading, "th", text)
    for cells in table_rows(report):
        row = _add(table, "tr", class_="total" if cells[1] == "all" else "phase")
        for text in cells:
            _add(row, "td", text)
    _add(body, "p", f"{LEGEND} {unproved_notice(report)}", class_="soft")
    for player in report["players"]:
        _add_player(_add(body, "section"), game, player)
    return f"<!doctype html>\n{tostring(page, encoding='unicode', method='html')}\n"


def _add(parent: Element, tag: str, text: str = "", **attributes: object) -> Element:
    named = {name.rstrip("_").replace("_", "-"): str(value) for name, value in attributes.items()}
    element = SubElement(parent, tag, named)
    element.text = printable(text)
    return element


def _add_player(section: Element, game: Game, player: Record) -> None:
    _add(section, "h2", player["name"])
    _add_plot(section, player)
    if player["blunders"]:
        _add(section, "h3", "Worst blunders")
        grid = _add(section, "div", class_="grid")
        for blunder in player["blunders"]:
            figure = _add(grid, "figure")
            board = Board.parse(blunder["board"])
            _add_board(figure, game, board, blunder)
            caption = _add(figure, "figcaption")
            played, right = describe_blunder(blunder)
            _add(caption, "div", f"\u2717 {board.side} {played}", class_="bad")
            _add(caption, "div", f"\u2713 {right}", class_="good")
            _add(caption, "div", f"{blunder['source']}, {blunder['phase']}", class_="soft")
    if player["failures"]:
        _add(section, "h3", "Positions with no legal answer")
    for failure in player["failures"][:_FAILURES_SHOWN]:
        _add(section, "p", f"{failure['board']}: {failure['failure']}")
        _add(section, "pre", "\n".join(failure["last_lines"]))


def _add_plot(parent: Element, player: Record) -> None:
    """Two bars for each phase, with their intervals."""
    left, width, pitch = 90, 400, 38
    parts = {"all": player, **player["phases"]}
    bottom = 24 + pitch * len(parts)
    plot = _add(parent, "svg", class_="plot", viewBox=f"0 0 520 {bottom + 18}", font_size=12)
    _add(plot, "title", "The share of best moves, and of moves that keep the outcome, by phase")
    for percent in range(0, 101, 25):
        x = left + width * percent / 100
        _add(plot, "path", d=f"M{x} 22V{bottom}", stroke="var(--line)")
        _add(plot, "text", f"{percent}%", x=x, y=bottom + 14, text_anchor="middle")
    for series, (name, label) in enumerate((("best", "best"), ("kept", "keeps the outcome"))):
        fill = f"var(--{name})"
        _add(plot, "rect", x=left + 70 * series, y=4, width=11, height=11, fill=fill)
        _add(plot, "text", label, x=left + 70 * series + 16, y=14)
        for place, figures in enumerate(parts.values()):
            if figures["graded"]:
                y = 28 + pitch * place + 14 * series
                length = round(width * figures[f"{name}_share"], 1)
                low, high = (round(left + width * x, 1) for x in figures[f"{name}_interval"])
                _add(plot, "rect", x=left, y=y, width=length, height=12, fill=fill)
                whisker = f"M{low} {y + 3}v6m0-3H{high}m0-3v6"
                _add(plot, "path", d=whisker, stroke="currentColor", fill="none")
    for place, phase in enumerate(parts):
        _add(plot, "text", phase, x=left - 8, y=45 + pitch * place, text_anchor="end")


def _add_board(parent: Element, game: Game, board: Board, blunder: Record) -> None:
    """Each cell is a square of 10 units, centred on ten times its coordinates."""
    width, height = 10 * game.columns, 10 * game.rows
    box = f"-12 -12 {width + 8} {height + 8}"
    svg = _add(
        parent, "svg", viewBox=box, font_size=4.5, text_anchor="middle", width=4 * (width + 8)
    )
    _add(svg, "title", str(board))
    _add(svg, "rect", x=-5, y=-5, width=width, height=height, rx=2, fill="#8882")
    for column in range(game.columns):
        _add(svg, "text", str(column), x=10 * column, y=-7)
    for row, letters in enumerate(board.rows):
        _add(svg, "text", str(row), x=-8.5, y=10 * row + 1.6)
        for column, letter in enumerate(letters):
            x, y, is_first = 10 * column, 10 * row, letter == game.sides[0]
            fill = "#8882" if letter == EMPTY else "#30456b" if is_first else "#f3c64f"
            _add(svg, "circle", cx=x, cy=y, r=4, fill=fill)
            if letter != EMPTY:
                ink = "fill:#fff" if is_first else "fill:#222"
                _add(svg, "text", letter, x=x, y=y + 1.6, style=ink)

    marked = [(move, "\u2713", "good") for move in blunder["best"]]
    for move, sign, kind in [*marked, (blunder["played"], "\u2717", "bad")]:
        if game.is_checkers:
            (from_row, from_column), (row, column) = map(parse_cell, move.split("-"))
            down, right = row - from_row, column - from_column
            # Drawn short of the centre, since two moves may share a square.
            at_x, at_y = 10 * column - 1.5 * right, 10 * row - 1.5 * down
            stem = f"M{10 * from_column + 3 * right} {10 * from_row + 3 * down}L{at_x} {at_y}"
            _add(svg, "path", d=stem, stroke=f"var(--{kind})", stroke_width=1.2)
        else:
            landing = sum(letters[int(move)] == EMPTY for letters in board.rows) - 1
            at_x, at_y = 10 * int(move), 10 * landing
        _add(svg, "rect", x=at_x - 3, y=at_y - 3, width=6, height=6, rx=1, fill=f"var(--{kind})")
        _add(svg, "text", sign, x=at_x, y=at_y + 1.6, style="fill:#fff")
