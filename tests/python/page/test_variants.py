"""A game of each variant, which the page knows only from the engine's description."""

import re

import pytest

pytestmark = pytest.mark.slow


def test_a_popped_column_falls(user, expect):
    user.page.emulate_media(reduced_motion="no-preference")
    user.visit(game="connect4 popout", moves="0 0 0 1 6 2 6 3")
    user["#named-moves"].get_by_text("p0").click()
    user.sees_position("7/7/7/7/X5X/OOOO2X O")
    expect(user["#board .arriving"]).to_have_text(["X", "O"])
    user.sees("#status", "O wins with a line")
    user.type("u", "p", "6")
    user.sees_position("7/7/7/X6/O6/XOOO2X O")


def test_the_other_variants_are_played_to_their_ends(user):
    user.visit(game="connect4 3x1 connect 2 steal", moves="1")
    user["#named-moves"].get_by_text("steal").click()
    user.sees_position("1O1 X")
    user.move("0")
    user.move("2")
    user.sees("#status", "O wins with a line")

    user.visit(game="connect4 3x1 connect 2 misere", moves="0 2")
    user.sees("#game-name", "Misère")
    user.move("1")
    user.sees("#status", "O wins: the other side has made a line")

    user.tab("new")
    user["#kind"].select_option(label="Five-in-a-Row")
    user["#next-p2"].select_option("human")
    user["#new-game"].click()
    user.sees_position("O7X/X7O/O7X/X7O/O7X/X7O X")
    user.type(*"1727374")
    user.sees("#status", "X wins with a line")


@pytest.mark.parametrize("variant", ["popout", "misere"])
def test_a_puzzle_is_found_and_solved(user, variant):
    user.visit()
    user.tab("puzzles")
    user["#puzzle-game"].select_option(f"connect4 7x6 connect 4 {variant}")
    while "puzzle" not in user.address():  # The search gives up after a time.
        user["#new-puzzle"].click()
        user.sees("#puzzle-remark", re.compile("Find the one move|No win"))
    user["#give-up"].click()
    user.sees("#why-title", "The solution")
    user.sees("#why-steps li:last-child", "loses" if variant == "misere" else "wins")


def test_a_review_finds_the_missed_steal(user):
    user.visit(game="connect4 4x3 connect 3 steal", moves="1 0", analysis="review")
    user.sees("#moves .mistake", "??")
