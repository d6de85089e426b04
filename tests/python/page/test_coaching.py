"""Analysis, review, why, the look-ahead and puzzles, each against a naive judge."""

import re

import pytest

import naive

from .judge import Position

pytestmark = pytest.mark.slow


def test_analysis_shows_proofs_and_gives_estimates_as_shares(user, expect):
    user.visit(moves="0 1 0 1 0 1")
    user.tab("analysis")
    user["#analyse"].check()
    expect(user['#board [data-move="0"]']).to_have_text("W1")
    expect(user['#board [data-move="4"]']).to_have_text("L1")
    user.sees("#best-line", "X wins in 1: 0")
    expect(user["#graph circle"]).to_have_count(7)

    for game, start, moves in (
        ("connect4 12x12", {}, 12),
        ("checkers 9", {"start": "9/9/HHHHH4/9/9/9/4CCCCC/9/9 H"}, 6),
    ):
        user.visit(game=game, analysis="on", **start)
        shares = user["#board .estimate"].filter(has_text=re.compile(r"^≈\d\d?%$"))
        expect(shares).to_have_count(moves)
        user.sees("#best-line", "% of the points")
        expect(user["#graph circle:not(.proven)"]).to_have_count(1)
    user["#analyse"].uncheck()
    expect(user["#board .value"]).to_have_count(0)


def test_a_review_marks_just_the_moves_that_change_the_outcome(user, expect):
    game = list("3330010")
    values = [naive.Small.moves(game[:ply]) for ply in range(len(game))]
    tops = [max(outcome for outcome, _ in moves.values()) for moves in values]
    slips = [ply for ply, move in enumerate(game) if values[ply][move][0] < tops[ply]]
    assert 2 <= len(slips) < len(game)

    user.visit(game=naive.Small.GAME, moves=" ".join(game), at=0)
    user.tab("analysis")
    user["#start-review"].click()
    user.sees("#review-progress", "Done: 8 of 8 positions proved")
    expect(user["#graph circle.proven"]).to_have_count(8)
    expect(user["#moves .mistake small"]).to_have_text([f"{ply + 1}." for ply in slips])
    names = {1: "a win", 0: "a draw", -1: "a loss"}
    for ply in slips:
        user["#next-mistake"].click()
        after = names[values[ply][game[ply]][0]]
        user.sees("#mistake", f"{ply + 1}. {game[ply]}?? turns {names[tops[ply]]} into {after}")
        better = re.search(r"Better is (\d)", user["#mistake"].text_content())[1]
        assert values[ply][better][0] == tops[ply]
        assert user["#board .better"].get_attribute("data-to").endswith(f",{better}")
    expect(user["#next-mistake"]).to_be_disabled()
    expect(user["#board .value"]).to_have_count(0)
    user.square(user["#board .better"].get_attribute("data-to")).click()
    user.sees("#why-title", f"With {better}, ")
    user.sees_moves(" ".join(game))
    expect(user["#best-line"]).to_be_hidden()
    user["#leave-line"].click()
    user["#previous-mistake"].click()
    user.sees_address(at=str(slips[-2] + 1), analysis="review")


def test_a_review_tells_a_likely_mistake_from_a_proven_one(user, expect):
    # O lets X make an open three, on a board that is far too large to solve.
    user.visit(game="connect4 16x16", moves="7 7 8 0", analysis="review")
    expect(user["#moves .mistake"].last).to_have_text("4.0?")
    user.sees("#mistake", re.compile(r"seems to turn about \d+% of the points into a loss"))


def test_a_review_finds_the_same_mistakes_each_time_in_a_lost_game_of_checkers(user):
    game = (
        "0,3-1,3 4,3-3,3 0,2-0,3 4,2-3,2 1,3-1,2 4,0-3,0 0,1-0,2 3,2-2,2 1,2-1,1 2,2-2,3 0,2-0,1 "
        "4,4-3,4 0,1-0,2 2,3-1,3 0,4-1,4 4,1-3,1 0,3-1,3 3,3-3,2 1,4-2,4 3,2-3,3 0,0-1,0 3,3-3,2 "
        "1,0-2,0 3,1-2,1 1,1-2,1 3,2-3,1 0,2-1,2 3,1-3,2 1,3-2,3 3,2-3,3 2,1-3,1 3,3-3,2 1,2-2,2 "
        "3,4-3,3 2,2-3,2"
    )
    found = []
    for analysis in ("off", "on"):
        user.visit(game="checkers 5", moves=game, analysis=analysis, at=int(analysis == "on"))
        user.sees_address(analysis="on" if analysis == "on" else None)
        user.tab("analysis")
        user["#start-review"].click()
        user.sees("#review-progress", "Done")
        found.append(user["#moves .mistake"].all_text_contents())
    assert found[0] == found[1]
    assert user["#moves .mistake .side2"].count() > 0


def test_why_shows_the_line_and_the_threats_without_changing_the_game(user, expect):
    user.visit(moves="3 3 4 4", analysis="on")
    expect(user['#board [data-move="2"]']).to_have_text("W2")
    user['[data-why="2"]'].click()
    user.sees("#why-title", "With 2, X wins in 2 (proved)")
    expect(user["#board .ghost"]).to_have_text(["1", "2", "3"])
    expect(user["#board .goal"]).to_have_count(4)
    user.sees("#why-steps", "threatens to win at column 1, row 1 and column 5, row 1")
    user.sees("#why-steps li:nth-child(2)", "blocks")
    user.sees("#why-point", "It arises with move 1, and O can't block two at once")
    user.type("ArrowRight")
    expect(user["#board .threat"]).to_have_count(2)
    for square in ("5,1", "5,5"):
        expect(user.square(square).locator(".threat.p1")).to_be_visible()
    user["#last"].click()
    user.sees("#status", "X wins with a line")
    user.type("Escape")
    user.sees_position("7/7/7/7/3OO2/3XX2 X")
    user.sees_moves("3 3 4 4")

    user['[data-why="2"]'].click()
    expect(user["#why-steps li"]).to_have_count(3)
    user["#keep-line"].click()
    expect(user["#moves b"]).to_have_count(7)


def test_why_follows_a_draw_for_more_than_a_move_or_two(user, expect):
    user.visit(moves="3 3 2 4 4 2 1 0", analysis="on")
    user['[data-why="2"]'].click()
    expect(user["#why-steps li"].nth(7)).to_be_attached()


def test_why_in_checkers_names_the_capture(user, expect):
    user.visit(game="checkers 3", start="2H/HC1/3 H", analysis="on")
    user['[data-why="0,2-0,1"]'].click()
    user.sees("#why-steps", "takes 1,1; wins")
    user.sees("#why-point", "H's to take 1,1. It stands already")
    expect(user.square("1,1").locator(".threat.p1")).to_be_visible()


@pytest.mark.parametrize(
    ("game", "fen", "path"),
    [
        ("connect4", "7/7/7/7/3OO2/3XX2 X", ["2", "1"]),
        ("checkers 3", "HHH/3/CCC H", ["0,1-1,1", "2,0-1,0"]),
    ],
)
def test_the_look_ahead_opens_move_by_move_with_the_scores_of_minimax(
    user, expect, game, fen, path
):
    user.visit(game=game, start=fen)
    user.tab("lookahead")
    user["#plies"].select_option("4")
    position, level = Position.read(fen), user["#tree"]
    for plies, move in zip((4, 3, 2), [*path, None], strict=True):
        scores = position.scores(plies)
        expect(level.locator("> p")).to_contain_text(f"With {plies} plies")
        expect(level.locator("> ul > li")).to_have_count(len(scores))
        for name, points in scores.items():
            row = level.locator(f'> ul > li > [data-move="{name}"]')
            expect(row.locator(".value")).to_have_text(str(points))
            expect(user[f'#board [data-move="{name}"]']).to_have_text(str(points))
        pick = max(scores, key=lambda name: (scores[name], *(-ord(c) for c in name)))
        picked = level.locator("> ul > li > button").filter(has_text="picked")
        expect(picked).to_have_attribute("data-move", pick)
        if plies == 4:
            expect(level.locator("> p")).to_contain_text(re.compile(f"It picks (column )?{pick}"))
        assert user["#tree"].evaluate("(tree) => tree.scrollHeight <= tree.clientHeight")
        if move:
            row = level.locator(f'> ul > li > [data-move="{move}"]')
            row.click()
            position, level = position.successors()[move], row.locator("..")
    user.sees_moves("")


@pytest.mark.parametrize("moves", [1, 2, 3])
@pytest.mark.parametrize("game", ["connect4 7x6 connect 4", "checkers 5"])
def test_a_puzzle_has_one_solution_and_a_wrong_try_is_refuted(user, expect, game, moves):
    user.visit()
    user.tab("puzzles")
    user["#puzzle-game"].select_option(game)
    user["#difficulty"].select_option(str(moves))
    while "puzzle" not in user.address():  # The search gives up after a time.
        user["#new-puzzle"].click()
        user.sees("#puzzle-remark", re.compile("Find the one move|No win"))
    user.page.reload()
    user.sees("#status", f"to move and win in {moves}")
    position = Position.read(user["#fen"].input_value())
    (solution,) = position.winning_moves(2 * moves)
    assert moves == 1 or not position.winning_moves(2 * moves - 2)

    others = position.successors()
    wrong = next(m for m in others if m != solution and others[m].successors())
    user.move(wrong)
    user.sees("#why-title", re.compile(f"{wrong} (does not win in {moves}|wins, but in)"))
    if answer := re.search(r"answers ([\d,-]+)", user["#why-title"].text_content()):
        assert others[wrong].scores(2 * moves - 1)[answer[1]] > 0
    user["#close-line"].click()
    user.sees_moves("")

    user.move(solution)
    for left in range(moves - 1, 0, -1):
        user.sees("#status", re.compile(f"win in {left}|Solved"))
        if "Solved" not in user["#status"].text_content():
            winning = Position.read(user["#fen"].input_value()).winning_moves(2 * left)
            assert len(winning) == 1 or left == 1
            user.move(winning[0])
    user.sees("#status", f"Solved! {position.side} wins")


def test_a_slower_win_is_called_one(user):
    fen = "7/7/7/7/2OOO2/2XXX2 X"
    assert Position.read(fen).winning_moves(2) == ["1", "5"]
    assert "0" in Position.read(fen).winning_moves(4)
    user.visit(start=fen, puzzle=1)
    user.move("0")
    user.sees("#why-title", "0 wins, but in 2:")


def test_a_puzzle_gives_its_solution_and_a_false_one_is_found_out(user, expect):
    user.visit(start="7/7/7/7/3OO2/3XX2 X", puzzle=2)
    user["#give-up"].click()
    expect(user["#why-steps li"]).to_have_count(3)
    user.sees("#why-steps li:last-child", "wins")
    user.visit(puzzle=2)
    user.sees("#puzzle-remark", "There is no win in 2 here")
