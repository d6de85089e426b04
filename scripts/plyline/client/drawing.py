"""Boards and solutions as plain text, and as HTML for a notebook."""

import html
from collections.abc import Sequence

from plyline.client.positions import EMPTY, Board, column_names
from plyline.client.values import Solution, Verdict

# The last is for a board that doesn't know whose letter is whose.
_PIECES = ("#30456b;color:#fff", "#f3c64f;color:#222", "#ccc;color:#222")
_OUTCOMES = {"win": "#2e9e5b55", "draw": "#8883", "loss": "#d6454555", "unknown": "none"}
_CELL = "width:2em;height:2em;line-height:2em;text-align:center;border-radius:50%"


def board_text(board: Board) -> str:
    columns, rows = _labels(board)
    width = max(map(len, (*columns, *rows)))
    lines = [
        " ".join(cell.rjust(width) for cell in (*[label] * bool(rows), *cells))
        for label, cells in zip(("", *(rows or board.rows)), (columns, *board.rows), strict=True)
    ]
    return "\n".join([*(lines if rows else lines[1:] + lines[:1]), f"{board.side} to move"])


def board_html(board: Board) -> str:
    columns, rows = _labels(board)
    cells = [_label(name) for name in ("", *columns)]
    for number, row in enumerate(board.rows):
        cells += (_label(rows[number] if rows else ""), *(_piece(board, x) for x in row))
    grid = f"display:inline-grid;grid-template-columns:repeat({len(columns) + 1},2em);gap:.2em"
    return (
        f'<div role="img" aria-label="{html.escape(str(board))}" style="{grid}">{"".join(cells)}'
        f'</div><div style="margin:.3em 2.2em">{html.escape(board.side)} to move</div>'
    )


def solution_html(solution: Solution) -> str:
    headline = _words(solution.verdict)
    if solution.at_least and solution.at_most:
        headline += f": at least {_words(solution.at_least)}, at most {_words(solution.at_most)}"
    moves = (
        f'<div style="padding:.3em .7em;text-align:center;background:{_OUTCOMES[x.outcome]}">'
        f"<b>{html.escape(move)}</b><br>{x}</div>"
        for move, x in solution.moves.items()
    )
    return (
        f"<div>For the side to move: <b>{headline}</b></div>"
        f'<div style="display:flex;flex-wrap:wrap;gap:2px;margin-top:.3em">{"".join(moves)}</div>'
    )


def _labels(board: Board) -> tuple[Sequence[str], Sequence[str]]:
    """Of the columns and the rows. Where a move is a column, rows need none."""
    if board.game and board.game.entry == "column":
        return column_names(board.game, board.notation), ()
    return [*map(str, range(len(board.rows[0])))], [*map(str, range(len(board.rows)))]


def _label(text: str) -> str:
    return f'<div style="{_CELL};opacity:.7">{text}</div>'


def _piece(board: Board, letter: str) -> str:
    if letter == EMPTY:
        return f'<div style="{_CELL};background:#8882"></div>'
    colours = _PIECES[board.game.sides.index(letter) if board.game else -1]
    return f'<div style="{_CELL};background:{colours}">{html.escape(letter)}</div>'


def _words(verdict: Verdict) -> str:
    unit = "ply" if verdict.plies == 1 else "plies"
    return verdict.outcome + ("" if verdict.plies is None else f" in {verdict.plies} {unit}")
