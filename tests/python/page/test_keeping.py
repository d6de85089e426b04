"""Side lines, addresses, and the ways back to a game."""

from urllib.parse import quote

import pytest

from support import HERE

pytestmark = pytest.mark.slow


def test_a_take_back_replaces_the_old_line_of_a_game_in_play(user, expect):
    user.visit(game="connect4 9x6")
    user.type("8", "u", "5", "u", "r")
    user.sees_position("9/9/9/9/9/5X3 O")
    user.sees_address(moves="5 (8)", at=None)
    expect(user["#status"]).to_have_text("O to move")
    user[".side-line button"].click()
    user.sees_position("9/9/9/9/9/8X O")


@pytest.mark.parametrize(
    ("fields", "hint"),
    [
        ({"moves": "0 1 0 1 0 1 0", "at": 6}, "is over"),
        ({"moves": "0 1 0 1 0 1", "name1": "Ann", "end": 6, "result": "p2win"}, "was opened"),
        ({"moves": "0 1 0 1 0 1", "name1": "Ann"}, "was opened"),
        (None, "was opened"),
    ],
)
def test_a_try_in_a_game_that_is_over_or_was_opened_is_a_side_line(user, expect, fields, hint):
    user.visit(**fields or {})
    if not fields:
        user.paste("a b a b a b")
    user.sees("#hint", hint)
    game = user.moves()
    user.move("5")
    for _ in range(2):
        user.sees("#status", "Side line: O to move")
        expect(user[".side-line b"]).to_have_text(["5"])
        expect(user["#moves > button b"]).to_have_text(game)
        user.page.reload()
    user["#return"].click()
    expect(user["#redo"]).to_be_disabled()
    expect(user["#status"]).not_to_contain_text("Side line")

    user[".side-line button"].click()
    user["#promote"].click()
    expect(user["#status"]).to_have_text("O to move")
    expect(user["#names"]).to_be_empty()


def test_a_move_in_the_middle_opens_a_side_line_and_the_game_stays(user, expect):
    user.visit(moves="3 3 4 4", end=4)
    user["#moves button"].nth(1).click()
    user.type("0", "1")
    expect(user[".side-line b"]).to_have_text(["0", "1"])
    user.sees_address(moves="3 3 4 (0 1) 4")

    user.page.reload()
    user.sees_position("7/7/7/7/3O3/XO1X3 X")
    user["#return"].click()
    user.sees_position("7/7/7/7/3O3/3XX2 O")
    expect(user["#aside"]).to_be_hidden()

    user[".side-line button"].last.click()
    user["#promote"].click()
    user.sees_address(moves="3 3 0 (4 4) 1", at=None)
    user[".side-line button"].first.click()
    user["#delete"].click()
    user.sees_moves("3 3 0 1")
    user["#recover"].click()
    user.sees_moves("3 3 0 4 4 1")


def test_a_stray_key_after_new_game_loses_nothing(user):
    user.visit()
    user.tab("new")
    user["#next-p2"].select_option("human")
    user.enter("Columns", 8)
    user["#new-game"].click()
    user.sees_position("8/8/8/8/8/8 X")
    user.type("3", "4", "Enter", "Space", "Enter", "5")
    user.sees_moves("3 4 5")


def test_a_replaced_game_comes_back_by_back_by_a_button_and_in_a_later_visit(user, expect):
    user.visit(moves="3 3 (2) 4", at=3, analysis="on", game="connect4 5x4")
    user.sees_position("5/5/5/2OX1 X")
    user.tab("new")
    user["#kind"].select_option("checkers")
    user["#new-game"].click()
    user.sees_position("HHHHH/5/5/5/CCCCC H")
    user.tab("analysis")
    user["#analyse"].uncheck()
    user.sees_address(analysis=None)

    user.page.evaluate("history.back()")
    user.sees_position("5/5/5/2OX1 X")
    user.sees_moves("3 3 2 4")
    expect(user["#analyse"]).to_be_checked()
    user.page.evaluate("history.forward()")
    user.sees_position("HHHHH/5/5/5/CCCCC H")
    expect(user["#analyse"]).not_to_be_checked()

    user.page.reload()
    user.sees_position("HHHHH/5/5/5/CCCCC H")
    user.tab("open")
    user.sees("#earlier button", "3 moves")
    user["#earlier button"].click()
    user.sees_moves("3 3 2 4")
    user.tab("open")
    expect(user["#earlier button"]).to_have_count(0)
    user.tab("new")
    user["#new-game"].click()
    user.sees_moves("")
    user["#recover"].click()
    user.sees_moves("3 3 2 4")


def test_the_address_keeps_up_with_a_held_arrow_key(user):
    user.visit(moves="3 3 4")
    user.type(*["ArrowLeft", "ArrowRight"] * 30, "ArrowLeft", "ArrowLeft")
    user.sees_address(at="1")


def test_the_page_outlives_a_browser_that_refuses_to_rewrite_its_address(user):
    user.visit()
    user.page.evaluate("""() => {
        const refuse = () => { throw new DOMException("too often", "SecurityError"); };
        history.replaceState = history.pushState = refuse;
    }""")
    user.type("3", "4")
    user.sees_moves("3 4")
    user.page.evaluate("() => { delete history.replaceState; delete history.pushState; }")
    user.sees_address(moves="3 4")


def test_a_stored_list_of_games_opens(user):
    stored = (HERE.parent / "data" / "board-games-v1.json").read_text("utf-8")
    user.visit()
    user.page.evaluate("(text) => localStorage.setItem('games-v1', text)", stored)
    user.tab("open")
    user["#earlier button"].click()
    user.sees_moves("3 3 2 4")


def test_a_puzzle_and_a_draft_outlast_a_new_game_and_a_reload(user, expect):
    user.visit(start="7/7/7/7/3OO2/3XX2 X", puzzle=2)
    user.move("2")
    user.sees("#status", "win in 1")
    position = user["#fen"].input_value()
    user.tab("editor")
    user["#clear-board"].click()
    user.square("5,0").click()
    user.tab("new")
    user["#new-game"].click()
    user.sees_moves("")
    user.page.reload()
    user.tab("editor")
    expect(user["#board .piece"]).to_have_count(1)
    user["#drop-draft"].click()
    expect(user["#board .piece"]).to_have_count(0)
    user.tab("puzzles")
    user["#resume-puzzle"].click()
    user.sees("#status", "win in 1")
    user.sees_position(position)


def test_saved_addresses_of_every_version_open(user):
    for line in (HERE.parent / "data" / "board-addresses.tsv").read_text().splitlines():
        address, moves, fen = line.split("\t")
        user.follow(address)
        user.sees_position(fen)
        user.sees_moves(moves)


def test_a_bad_address_is_explained_and_left_to_be_corrected(user):
    user.visit(moves="3")
    markup = "<img src=x onerror=alert(1)>"
    for address, cause in [
        (f"game={quote(markup)}", "<img"),
        ("v=2&moves=3+(9)", "'9' is not a column"),
        ("v=2&moves=3+(4", "cut short"),
        ("v=2&moves=(3)", "out of place"),
        ("v=3&moves=3", "version 3"),
    ]:
        user.follow(address)
        user.sees("#alert", cause)
        user.sees_moves("3")
        assert user.page.evaluate("location.hash") == f"#{address}"
    assert user["img"].count() == 1
    user.move("4")
    user.sees_address(v="2", moves="3 4")
