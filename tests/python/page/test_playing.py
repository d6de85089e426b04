"""Making moves, by people and by the engine."""

import re
import subprocess

import pytest

import naive
from support import ROOT, command, own_engines, run, running, wait_until

from .visitor import STATIC_SITE

pytestmark = pytest.mark.slow


def test_a_whole_game_of_connect_four_against_the_engine(user, expect):
    user.visit(game="connect4 5x4", p2=4)
    while user["#board .target"].count():
        plies = len(user.moves())
        user["#board .target"].last.click()
        expect(user["#moves b"].nth(plies)).to_be_visible()
        expect(user["#status"]).to_have_text(re.compile("X to move|wins|Draw"))
    played, status = user.moves(), user["#status"].text_content()
    endings = {"p1win": "X wins with a line", "p2win": "O wins with a line", None: "Draw"}
    assert endings[naive.winner(played)] in status
    assert (user["#board .winning"].count() >= 4) == ("wins" in status)

    user.page.reload()
    user.sees("#status", status)
    assert user.moves() == played


def test_a_whole_game_of_checkers_shows_and_names_its_captures(user, expect):
    user.visit()
    user.tab("new")
    user["#kind"].select_option("checkers")
    user.enter("Size", 3)
    user["#next-p2"].select_option("human")
    user["#new-game"].click()
    expect(user["#board .cell"]).to_have_count(9)
    for ply, move in enumerate(["0,1-1,1", "2,0-1,0", "0,0-1,0", "2,2-1,2", "1,0-2,0"], 1):
        origin, target = move.split("-")
        user.square(origin).click()
        is_lost = ply in (2, 4)
        assert ("would be lost" in user.square(target).get_attribute("aria-label")) == is_lost
        user.square(target).click()
        expect(user["#moves b"]).to_have_count(ply)
        expect(user.square(target).locator(".removed")).to_have_count(int(is_lost))
    for _ in range(2):
        user.sees("#status", "H wins: the other side has no pieces")
        expect(user.square("2,1").locator(".removed")).to_have_text("C")
        expect(user[".capture"]).to_have_text([" is lost", " is lost", " takes 2,1"])
        user.page.reload()


def test_a_capture_stays_in_view_while_the_next_move_is_chosen(user, expect):
    user.visit(game="checkers 3", start="2H/HC1/2C H", moves="0,2-0,1")
    user.square("2,2").click()
    expect(user["#board .target"]).to_have_count(2)
    expect(user.square("1,1").locator(".removed")).to_be_visible()
    user.square("1,2").click()
    expect(user["#board .removed"]).to_have_count(0)


def test_the_rules_have_pictures_and_the_numbers_of_the_game_in_hand(user, expect):
    user.visit(game="checkers 5")
    user["#how-to-play"].click()
    user.sees("#rules details[open]", "The piece that moves is judged first")
    expect(user["#marks"]).to_be_visible()
    expect(user[".example figure"]).to_have_count(7)
    expect(user[".example"].first.locator(".target")).to_have_count(3)
    taken = user[".example .removed"]
    expect(taken).to_have_text(["C", "H"])

    user.visit(game="connect4 9x6 connect 5")
    user.sees("#rules details[open]", "5 discs in a line")


def test_a_game_that_the_page_has_never_heard_of_is_played_from_its_description(user, expect):
    user.visit()
    user.tab("new")
    if STATIC_SITE and not user['#kind [value="nim"]'].count():
        pytest.skip("the site was built without the feature `nim`")
    user["#kind"].select_option(label="Nim")
    user.enter("Stones", 6)
    user["#next-p2"].select_option("10")
    user["#new-game"].click()
    user.sees("#game-name", "Nim with 6 stones")
    # Whoever leaves a multiple of four wins.
    user["#named-moves"].get_by_text("1").click()
    user.sees_moves("1 1")
    expect(user["#board .piece"]).to_have_count(4)
    user.type("3")
    user.sees_moves("1 1 3 1")
    user.sees("#status", "B wins")
    expect(user[".capture"].nth(2)).to_have_text(" takes 3 stones")
    user.tab("analysis")
    user["#start-review"].click()
    expect(user["#moves .mistake"]).to_have_text([re.compile(r"^1\.1.*\?\?$")])
    user.tab("rules")
    user.sees("#rules details[open]", "of the 6 stones")


def test_no_script_of_the_page_names_a_game():
    for script in (ROOT / "scripts/plyline/board/page").glob("*.js"):
        code = re.sub(r"/\*.*?\*/|//.*?$", "", script.read_text("utf-8"), flags=re.S | re.M)
        assert not re.search(r"(?i)connect.?(4|four)|checkers|\bnim\b", code), script.name


def test_the_keyboard_moves_and_walks_through_the_game(user):
    user.visit()
    user.square("0,0").focus()
    for keys, position in [
        (["ArrowRight", "Enter"], "7/1X5 O"),
        (["6"], "7/1X4O X"),
        (["u"], "7/1X5 O"),
        (["r"], "7/1X4O X"),
        (["Home"], "7/7 X"),
        (["End"], "7/1X4O X"),
    ]:
        user.type(*keys)
        user.sees_position(f"7/7/7/7/{position}")
    user.move("0")
    user.sees_moves("1 6 0")
    user.type("ArrowLeft", "ArrowLeft")
    user.sees_position("7/7/7/7/7/1X5 O")


def test_the_engine_replies_to_a_move_that_was_taken_back_and_made_again(user):
    user.visit(moves="0 6 0 6", p2=3)
    for _ in range(2):
        user.move("0")
        user.sees_position("7/7/O6/X6/X5O/X5O X")
        user["#undo"].click()
        user.sees_position("7/7/7/7/X5O/X5O X")
    user.sees_moves("0 6 0 6 0 0")


def test_a_double_click_or_a_held_key_acts_once(user, expect):
    user.visit()
    user.square("0,3").dblclick(delay=60)
    for _ in range(3):
        user.page.keyboard.down("5")
    user.page.keyboard.up("5")
    user.type("0")
    user.sees_moves("3 5 0")

    user.visit(game="checkers 4")
    expect(user["#board .cell"]).to_have_count(16)
    user.square("0,1").dblclick()
    user.square("1,1").dblclick(delay=60)
    user.sees_moves("0,1-1,1")


def test_a_column_with_two_digits_can_be_typed(user):
    user.visit(game="connect4 13x5")
    user.type("1", "2", "7", "1", "Enter", "1", "0")
    user.sees_moves("12 7 1 10")
    user.type("1")
    user.sees("#typing", "Column 1…")
    user.type("9", "1", "Escape", "0")
    user.sees_moves("12 7 1 10 0")

    user["#numbering"].select_option("one")
    user["#board"].focus()
    user.type("1", "3")
    user.sees_moves("13 8 2 11 1 13")
    user["#numbering"].select_option("letter")
    user["#board"].focus()
    user.type("C")
    user.sees_moves("m h b k a m c")
    user.sees_address(moves="12 7 1 10 0 12 2")


def test_the_players_of_the_next_game_leave_this_one_alone(user):
    user.visit(moves="3")
    user.tab("new")
    user["#next-p1"].select_option("2")
    user["#next-p2"].select_option("human")
    user.move("4")
    user.sees_moves("3 4")
    user.sees_address(p1="human", moves="3 4")
    user["#new-game"].click()
    user.sees_address(p1="2")
    user.sees("#status", "O to move")
    assert len(user.moves()) == 1


def test_the_engine_moves_after_a_reload_on_its_turn(user):
    user.visit(moves="0 6 0 6 0", p2=3)
    user.sees_moves("0 6 0 6 0 0")


def test_an_engine_that_takes_over_waits(user):
    user.visit(moves="0 6 0 6 0")
    user["#p2"].select_option("4")
    user.sees_address(p2="4")
    user.sees_engine_wait()
    assert not user.sent("go")
    user["#resume"].click()
    user.sees_moves("0 6 0 6 0 0")


def test_a_rematch_and_the_form_keep_the_players(user, expect):
    user.visit(game="connect4 5x4", moves="0 1 0 1 0 2", p2=1)
    expect(user["#again"]).to_be_hidden()
    user.move("0")
    user["#again"].click()
    user.sees_position("5/5/5/5 X")
    user.sees_address(p1="human", p2="1", moves=None)
    user.visit(start="7/7/7/7/3OO2/3XX2 X", puzzle=2)
    user.sees("#status", "win in 2")
    user.page.reload()
    user.tab("new")
    expect(user["#next-p2"]).to_have_value("1")


def test_each_press_of_step_counts_and_nothing_restarts_a_turn(user, expect):
    user.visit(game="connect4 20x20 connect 20", p1=10, p2=10)
    user["#speed"].select_option(label="Fast")
    for tab in ("analysis", "lookahead", "open", "new", "rules", "play"):
        user["#step"].click()
        user.tab(tab)
    expect(user["#moves b"]).to_have_count(6)
    user.sees("#status", "to move")
    assert len(user.sent("go ")) == 6


def test_a_piece_can_be_dragged(user, expect):
    user.visit(game="checkers 4")
    user.square("0,1").drag_to(user.square("2,1"))
    expect(user["#board .selected"]).to_have_attribute("data-square", "0,1")
    user.square("0,2").drag_to(user.square("1,2"))
    user.sees_moves("0,2-1,2")


def test_a_game_between_engines_steps_plays_at_a_speed_and_pauses(user, expect):
    user.visit(game="connect4 20x20 connect 20", p1=1, p2=1)
    for plies in (1, 2):
        user["#step"].click()
        expect(user["#moves b"]).to_have_count(plies)
        user.sees("#status", "to move")
        expect(user["#pause"]).to_have_text("Play")
    user["#speed"].select_option(label="Fast")
    user["#pause"].click()
    expect(user["#moves b"].nth(4)).to_be_attached()
    assert user.sent("go")[-1] == "go movetime 200"
    user["#pause"].click()
    user.sees("#status", "to move")
    played = user.moves()
    user.page.wait_for_timeout(600)
    assert user.moves() == played


def test_a_dead_engine_is_restarted_with_the_game_kept(user, board):
    user.site = board
    user.visit(moves="3 3")
    (engine,) = own_engines()
    engine.kill()
    user.sees("#alert", "The engine has stopped")
    user["#restart"].click()
    user.move("2")
    user.sees_position("7/7/7/7/3O3/2XX3 O")
    user.page.goto("about:blank")
    wait_until(lambda: not own_engines())


def test_the_served_board_has_the_books_that_it_is_given(user):
    solve = """async () => {
        const { state } = await import("./state.js");
        return (await state.engine.solve({ game: "connect4 5x4", nodes: 1 })).verdict.outcome;
    }"""
    user.visit()
    assert user.page.evaluate(solve) == "unknown"
    words = command("board --port 0 --no-browser --book", ROOT / "tests/data/v2.book")
    with running(words, stdout=subprocess.PIPE) as server:
        user.site = re.search(r"http://\S+", server.stdout.readline())[0]
        user.visit()
        assert user.page.evaluate(solve) == "draw"
        user.page.goto("about:blank")
    assert "missing.book" in run("board --no-browser --book missing.book", status=2).stderr
