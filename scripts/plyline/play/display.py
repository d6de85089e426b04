"""Draws a board in the terminal. Every mark also shows without colour."""

from collections.abc import Collection

from rich.text import Text

from plyline.client.positions import EMPTY, Board, Cell, Game

_SIDE_STYLES = ("bold red", "bold yellow")
_CELL_WIDTH = 3


def side_text(game: Game, side: str) -> Text:
    return Text(side, _SIDE_STYLES[game.sides.index(side)])


def draw(
    game: Game,
    board: Board,
    last: Collection[Cell] = (),
    removed: Collection[Cell] = (),
    line: Collection[Cell] = (),
) -> Text:
    """The last move stands in brackets, a removed piece as `!`, a winning line between stars."""
    numbers = "".join(f"{column:>2} " for column in range(game.columns))
    heading = Text(" " * _CELL_WIDTH + numbers.rstrip(), "dim")
    lines = [heading]
    for row, letters in enumerate(board.rows):
        text = Text.assemble((f"{row:>2} ", "dim"))
        for column, letter in enumerate(letters):
            cell = (row, column)
            left, right = ("*", "*") if cell in line else ("[", "]") if cell in last else (" ", " ")
            if cell in removed:
                mark = Text("!", "bold magenta")
            else:
                mark = Text(letter, "dim") if letter == EMPTY else side_text(game, letter)
            square = Text.assemble(left, mark, right)
            if cell in line:
                square.stylize("reverse")
            text.append(square)
        text.rstrip()
        lines.append(text)
    return Text("\n").join([*lines, heading] if game.entry == "column" else lines)
