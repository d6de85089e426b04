"""Positions that come from the editor, from pasted text and from files."""

import json
import re
import zipfile
from pathlib import Path

import pytest

from support import HERE, ROOT, records

pytestmark = pytest.mark.slow

MARKUP = "<img src=x onerror=alert(1)>"


def test_the_editor_says_why_a_position_is_illegal_and_starts_from_a_legal_one(user, expect):
    user.visit(moves="3 3", p2=3)  # On its turn, the engine might move before the editor opens.
    user.tab("editor")
    user.square("3,0").click()
    user.sees("#legality", "the disc on column 0, row 3 is floating")
    expect(user["#board .flagged"]).to_have_attribute("data-square", "3,0")
    expect(user["#use-position"]).to_be_disabled()
    user["#tools"].get_by_label("Remove").click()
    user.square("3,0").click()
    user["#tools"].get_by_label("Place O").click()
    user.square("5,6").click()
    user["#tools"].get_by_label("Place X").click()
    user.square("5,0").click()
    user["#mover"].get_by_label("O to move").click()
    user["#use-position"].click()
    user.sees_position("7/7/7/7/3O3/X2X2O O")
    user.sees_engine_wait()
    user["#recover"].click()
    user.sees_moves("3 3")

    user.visit(game="checkers 3", start="H2/C2/3 C")
    user.sees_position("H2/C2/3 C")
    user.tab("editor")
    user["#tools"].get_by_label("Place H").click()
    user.square("1,1").click()
    user.sees("#legality", "the C on 1,0 is flanked")
    user["#clear-board"].click()
    user.sees("#legality", "no pieces")
    user["#start-board"].click()
    user["#use-position"].click()
    user.sees_position("HHH/3/CCC H")


def test_in_the_editor_the_side_follows_the_counts(user, expect):
    user.visit(moves="0 6 0 6 0 6")
    user.tab("editor")
    user.square("5,3").click()
    user.sees("#status", "O to move")
    expect(user["#mover"].get_by_label("X to move")).to_be_disabled()
    user.square("5,4").click()
    user.sees("#legality", "No game reaches 5 X and 3 O")
    user.square("5,4").click()
    user.sees("#legality", "is legal")
    user["#use-position"].click()
    user.sees_position("7/7/7/X5O/X5O/X2X2O O")


def test_open_takes_what_the_reader_takes_and_says_how_it_was_read(user):
    grid = "\n".join([*["......."] * 4, "...O...", "X..X..."])
    user.visit()
    for text, words, fen in [
        ("d1 d2", "Read as moves", "7/7/7/7/3O3/3X3 X"),
        ("https://solver.invalid/?pos=45", "an address", "7/7/7/7/7/3XO2 X"),
        (grid, "a drawn board", "7/7/7/7/3O3/X2X3 O"),
        ("id;moves\n7;0 6", "a table", "7/7/7/7/7/X5O X"),
        ("h2/3/2c c", "a board: Baby checkers", "H2/3/2C C"),
    ]:
        user.paste(text)
        user.sees_position(fen)
        user.sees("#readings", words)
    user.paste(f"{user.site}#v=2&game=connect4&moves=1+(2)")
    user.sees_moves("1 2")


def test_open_asks_how_columns_count_and_the_board_then_counts_so_too(user, expect):
    user.visit(moves="0")
    user.paste("445366")
    user.sees("#readings", "Which is meant?")
    user.sees_moves("0")
    user["#readings"].get_by_text("count from 1").click()
    user.sees_position("7/7/7/7/3O1O1/2OXXX1 X")
    user.sees_moves("4 4 5 3 6 6")
    expect(user["#board .coordinate"]).to_have_text(list("1234567"))
    user["#readings"].get_by_text("Open as moves (columns count from 0)").click()
    user.sees_position("7/7/7/7/4O1O/3OXXX X")
    expect(user["#numbering"]).to_have_value("zero")

    user.paste("4447")
    user.sees("#readings", "Read as moves (columns count from 1)")
    user.sees_position("7/7/7/3X3/3O3/3X2O X")


def test_a_text_with_several_readings_opens_nothing_until_one_is_picked(user, expect):
    user.visit(moves="0")
    user.paste("3302 1\n3303 0")
    user.sees("#readings", "Which is meant?")
    user.sees_moves("0")
    assert "--" not in user["#open-panel"].text_content()
    user["#readings button"].filter(has_text="score").click()
    user.sees_moves("3 3 0 2")
    user["#readings button"].filter(has_text="all of a line").click()
    user.sees_moves("3 3 0 2 1")

    user["#recorded"].select_option(index=1)
    user.sees_moves("3 3 0 3 0")
    user.page.evaluate("history.back()")
    user.sees_moves("3 3 0 2 1")
    expect(user["#recorded"]).to_have_value("")
    user["#recorded"].select_option(index=1)
    user.sees_moves("3 3 0 3 0")


def test_a_picture_or_a_workbook_gets_one_message(user, expect):
    with zipfile.ZipFile("games.xlsx", "w") as workbook:
        workbook.writestr("[Content_Types].xml", "<Types/>")
        workbook.writestr("xl/workbook.xml", "<workbook/>\n3\n")
    user.visit(moves="3 4")
    user.tab("open")
    for path, name in [(ROOT / "scripts/board.png", "picture"), (Path("games.xlsx"), "workbook")]:
        user["#file"].set_input_files(path.resolve())
        user.sees("#open-message", name)
        assert "--" not in user["#open-message"].text_content()
        expect(user["#readings"]).to_be_empty()
        user.sees_moves("3 4")


def test_an_opened_position_stays_until_the_engine_is_asked(user):
    user.visit(p2=3)
    user.paste("a g a g a")
    user.sees_moves("0 6 0 6 0")
    user.sees_engine_wait()
    assert not user.sent("go")


def test_an_empty_field_does_nothing_and_a_missing_row_is_asked_about(user):
    user.visit(moves="3 4")
    for nothing in ("", " \n "):
        user.paste(nothing)
    assert not user.sent("read")
    for nothing in (",,,", "# a comment"):
        user.paste(nothing)
        user.sees("#open-message", "can't be opened")
    user.paste("7/7/7/7/3X3 O")
    user.sees("#readings", re.compile("That board is 7.5, and this one is 7.6"))
    user.sees_moves("3 4")
    user["#readings button"].click()
    user.sees_position("7/7/7/7/3X3 O")


def test_bad_input_is_explained_beside_the_field(user, expect):
    user.page.set_viewport_size({"width": 360, "height": 500})
    user.visit(moves="3")
    for text, cause in [("7/7/7/X6/7/7 O", "floating"), (MARKUP, "can't be opened")]:
        user.paste(text)
        user.sees("#open-message", cause)
        expect(user["#open-message"]).to_be_in_viewport(ratio=0.9)
        expect(user["#pasted"]).to_be_in_viewport()
    expect(user["#board"]).not_to_be_in_viewport(ratio=1)
    user.move("4")
    user.sees_moves("3 4")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_match_file_opens_with_its_names_as_text_and_its_forfeits(user, expect, encoding):
    first, second = records(HERE.parent / "data" / "match-v1.jsonl")
    forfeit = {"player": MARKUP, "detail": "took 2.000 s of 1.100", "last_lines": ["é" * 150_000]}
    second |= {"p1": MARKUP, "moves": ["0", "3"], "reason": "timeout", "forfeit": forfeit}
    lines = [json.dumps(game, ensure_ascii=False) for game in (first, second)]
    Path("g.jsonl").write_text("\n".join([*lines, '{"format":"pl']), encoding=encoding)
    user.visit(p2=3)
    user.tab("open")
    user["#file"].set_input_files(Path("g.jsonl").resolve())
    user.sees_moves(" ".join(first["moves"]))
    expect(user["#recorded option"]).to_contain_text(["(line)", MARKUP])
    user["#recorded"].select_option(index=1)
    for _ in range(2):
        user.sees("#status", "O wins by forfeit")
        user.sees("#forfeit", f"X ({MARKUP}) forfeited: it ran out of time (took 2.000 s of 1.100)")
        assert user["img"].count() == 1
        user.page.reload()
