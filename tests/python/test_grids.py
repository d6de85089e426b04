"""Boards as arrays, in the forms that models use."""

import subprocess
import sys

import numpy as np
import pytest

from plyline import InputError

X_TO_MOVE = np.array([[0] * 7] * 4 + [[0, 0, 0, 2, 2, 0, 0], [0, 0, 0, 1, 1, 0, 0]])
O_TO_MOVE = np.array([[0] * 7] * 4 + [[0, 0, 0, 2, 0, 0, 0], [0, 0, 0, 1, 1, 0, 0]])


def planes(board, observer):
    return np.stack([board == observer, board == 3 - observer], axis=2).astype(np.int8)


@pytest.mark.parametrize(
    "form",
    [
        lambda board, mover: board,
        lambda board, mover: board.astype(np.float32),
        lambda board, mover: board.ravel(),
        lambda board, mover: list(board),
        lambda board, mover: np.where(board == 2, -1, board),
        planes,
        lambda board, mover: planes(board, mover).astype(bool),
        lambda board, mover: planes(board, mover).tolist(),
        lambda board, mover: {"observation": planes(board, mover), "action_mask": np.ones(7)},
        lambda board, mover: {"observation": planes(board, 3 - mover), "action_mask": np.zeros(7)},
    ],
)
def test_every_form_gives_the_same_board(engine, form):
    engine.set_position(form(X_TO_MOVE, 1))
    assert str(engine.board()) == "7/7/7/7/3OO2/3XX2 X"
    engine.set_position(form(O_TO_MOVE, 2))
    assert str(engine.board()) == "7/7/7/7/3O3/3XX2 O"


def test_moves_and_the_side_may_be_numpys_numbers(engine):
    engine.set_position(np.array([3, 3, 4]))
    assert engine.moves == ("3", "3", "4")
    engine.set_position(X_TO_MOVE, side=np.int8(-1))
    assert engine.board().side == "O"


@pytest.mark.parametrize(
    ("board", "cause"),
    [
        (X_TO_MOVE * 3, "a cell is"),
        (X_TO_MOVE / 2, "a cell is"),
        (np.where(X_TO_MOVE == 1, -1, X_TO_MOVE), "not both"),
        (np.ones((6, 7, 2)), "at most one"),
        (np.zeros((2, 6, 7)), r"shape \(6, 7\)"),
        (planes(O_TO_MOVE, 1), "plane 0 is for the side to move"),
        ({"board": []}, "observation"),
        (3344, "not a position"),
    ],
)
def test_what_is_no_board_is_refused_with_its_cause(engine, board, cause):
    with pytest.raises(InputError, match=cause):
        engine.set_position(board)


def test_numpy_is_optional():
    script = """import sys; sys.modules["numpy"] = None
import plyline
with plyline.Engine("connect4 2x1") as engine:
    engine.set_position([[[0, 1], [0, 0]]])
    print(engine.board())"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "X1 O\n"
