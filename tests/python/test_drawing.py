import pytest

from plyline import Board, Engine
from support import Page


@pytest.mark.parametrize(
    ("game", "notation", "position"),
    [
        ("connect4", "zero", "334"),
        ("connect4", "one", "7/7/7/7/7/3X3 X"),
        ("connect4", "letter", "dde"),
        ("connect4 12x3", "zero", [11, 0]),
        ("checkers 3", "zero", "0,1-1,1"),
        ("checkers 11", "zero", "0,10-1,10"),
    ],
)
def test_a_plain_drawing_reads_back(game, notation, position):
    with Engine(game, options={"Notation": notation}) as engine:
        engine.set_position(position)
        board = engine.board()
        engine.set_position(board.draw())
        assert engine.board() == board


def test_drawings_name_the_moves_as_the_engine_does():
    with Engine("connect4 4x2", options={"Notation": "one"}) as engine:
        engine.move(2)
        assert engine.board().draw() == ". . . .\n. X . .\n1 2 3 4\nO to move"
        assert Page(engine.board()._repr_html_()).text == "1234XO to move"
    assert Board.parse("H1/1C C").draw() == "  0 1\n0 H .\n1 . C\nC to move"


def test_a_solution_shows_each_move(engine):
    shown = Page(engine.solve(position="010101", all_moves=True)._repr_html_()).text
    assert shown.startswith("For the side to move: win in 1 ply0win 11loss ")
