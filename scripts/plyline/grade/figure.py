"""A board as a picture, with right and wrong moves marked."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

from plyline.client.engine import Engine
from plyline.client.positions import EMPTY, Board, Setup
from plyline.reports.page import add


def add_board(
    parent: Element,
    judge: Engine,
    board: Board,
    right: Sequence[str] = (),
    wrong: Sequence[str] = (),
) -> None:
    """Each cell is a square of 10 units, centred on ten times its coordinates."""
    game = judge.game
    width, height = 10 * game.columns, 10 * game.rows
    box = f"-12 -12 {width + 8} {height + 8}"
    svg = add(
        parent, "svg", viewBox=box, font_size=4.5, text_anchor="middle", width=4 * (width + 8)
    )
    add(svg, "title", str(board))
    add(svg, "rect", x=-5, y=-5, width=width, height=height, rx=2, fill="#8882")
    for column in range(game.columns):
        add(svg, "text", str(column), x=10 * column, y=-7)
    for row, letters in enumerate(board.rows):
        add(svg, "text", str(row), x=-8.5, y=10 * row + 1.6)
        for column, letter in enumerate(letters):
            x, y, is_first = 10 * column, 10 * row, letter == game.sides[0]
            fill = "#8882" if letter == EMPTY else "#30456b" if is_first else "#f3c64f"
            add(svg, "circle", cx=x, cy=y, r=4, fill=fill)
            if letter != EMPTY:
                ink = "fill:#fff" if is_first else "fill:#222"
                add(svg, "text", letter, x=x, y=y + 1.6, style=ink)

    judge.set_position(Setup(str(board)))
    effects = judge.effects()
    marked = [(move, "\u2713", "good") for move in right]
    for move, sign, kind in marked + [(move, "\u2717", "bad") for move in wrong]:
        origin, to, removes, _ = effects[move]
        row, column = to or origin or removes[0]
        from_row, from_column = origin or (row, column)
        down, across = row - from_row, column - from_column
        # Drawn short of the centre, since two moves may share a square.
        at_x, at_y = 10 * column - 1.5 * across, 10 * row - 1.5 * down
        stem = f"M{10 * from_column + 3 * across} {10 * from_row + 3 * down}L{at_x} {at_y}"
        add(svg, "path", d=stem, stroke=f"var(--{kind})", stroke_width=1.2)
        add(svg, "rect", x=at_x - 3, y=at_y - 3, width=6, height=6, rx=1, fill=f"var(--{kind})")
        add(svg, "text", sign, x=at_x, y=at_y + 1.6, style="fill:#fff")
