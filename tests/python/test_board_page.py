"""The page, in a real headless Chromium."""

import json
import os
import re
import shutil
from pathlib import Path
from urllib.parse import quote

import pytest

import naive
from support import HERE, PATIENCE, own_engines, records, wait_until

pytestmark = pytest.mark.slow

PEOPLE = "#p1=human&p2=human"


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    assert path, "install Chromium, or set CHROMIUM to its path"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])


@pytest.fixture
def expect():
    from playwright.sync_api import expect

    expect.set_options(timeout=PATIENCE * 1000)
    return expect


@pytest.fixture
def page(browser, board):
    with browser.new_context(base_url=board, reduced_motion="reduce") as context:
        opened, trouble = context.new_page(), []
        opened.set_default_timeout(PATIENCE * 1000)
        opened.on("pageerror", trouble.append)
        opened.on("console", lambda message: message.type == "error" and trouble.append(message))
        opened.on(
            "request", lambda request: request.url.startswith(board) or trouble.append(request)
        )
        yield opened
    assert not trouble


def square(page, name):
    return page.locator(f'[data-square="{name}"]')


def moves(page):
    return [text.partition(".")[2] for text in page.locator("#moves button").all_text_contents()]


def test_a_whole_game_of_connect_four_against_the_engine(page, expect):
    page.goto("/")
    expect(page.locator("#status")).to_contain_text("to move")
    page.select_option("#p2", "4")
    while page.locator(".target").count():
        plies = len(moves(page))
        page.locator(".target").last.click()
        expect(page.locator("#moves li").nth(plies)).to_be_visible()
        expect(page.locator("#status")).to_have_text(re.compile("X to move|wins|Draw"))
    assert naive.winner(moves(page)) == "p2win"
    expect(page.locator("#status")).to_contain_text("O wins with a line")
    assert page.locator(".winning").count() >= 4

    played = moves(page)
    page.reload()
    expect(page.locator("#status")).to_contain_text("O wins")
    assert moves(page) == played


def test_a_whole_game_of_checkers_by_clicking(page, expect):
    page.goto(PEOPLE)
    expect(page.locator("#status")).to_contain_text("to move")
    page.select_option("#kind", "checkers")
    page.fill("#size", "3")
    page.click("#new-game")
    expect(page.locator(".cell")).to_have_count(9)
    game = ["0,1-1,1", "2,0-1,0", "0,0-1,0", "2,2-1,2", "1,0-2,0"]
    for ply, move in enumerate(game, 1):
        origin, target = move.split("-")
        square(page, origin).click()
        is_lost = ply in (2, 4)
        assert ("would be lost" in square(page, target).get_attribute("aria-label")) == is_lost
        square(page, target).click()
        expect(page.locator("#moves li")).to_have_count(ply)
        expect(square(page, target).locator(".removed")).to_have_count(int(is_lost))
    expect(page.locator("#status")).to_contain_text("H wins: the other side has no pieces")
    expect(square(page, "2,1")).to_have_text("!")


def test_the_keyboard_moves_and_undo_and_redo_walk_the_list(page, expect):
    fen = page.locator("#fen")
    page.goto(PEOPLE)
    square(page, "0,0").focus()
    for keys, position in [
        (["ArrowRight", "Enter"], "7/1X5 O"),
        (["6"], "7/1X4O X"),
        (["u"], "7/1X5 O"),
        (["r"], "7/1X4O X"),
        (["u"], "7/1X5 O"),
        (["Enter"], "1O5/1X5 X"),
    ]:
        for key in keys:
            page.keyboard.press(key)
        expect(fen).to_have_value(f"7/7/7/7/{position}")
    assert moves(page) == ["1", "1"]
    page.locator("#moves button").first.click()
    expect(fen).to_have_value("7/7/7/7/7/1X5 O")
    assert "ply=1" in page.url


def test_analysis_shows_proofs_and_marks_estimates(page, expect):
    page.goto(f"{PEOPLE}&moves=010101")
    page.check("#analyse")
    expect(page.locator('.value[data-move="0"]')).to_have_text("W1")
    expect(page.locator('.value[data-move="4"]')).to_have_text("L1")
    expect(page.locator("#best-line")).to_contain_text("win in 1: 0")
    expect(page.locator("#graph circle")).to_have_count(7)
    page.goto(f"{PEOPLE}&game=connect4+12x12")
    expect(page.locator(".value.estimate", has_text="≈")).to_have_count(12)
    page.click("#protocol summary")
    expect(page.locator("#log")).to_contain_text("< info depth")
    page.uncheck("#analyse")
    expect(page.locator(".value")).to_have_count(0)


def test_pasted_positions_and_match_files_open_and_their_text_stays_text(page, expect):
    markup = "<img src=x onerror=alert(1)>"
    page.goto(f"{PEOPLE}&game={quote(markup)}")
    expect(page.locator("#alert")).to_contain_text("can't be opened")
    page.click("#opener summary")
    for text, fen in [("3, 3", "7/7/7/7/3O3/3X3 X"), ("h2/3/2c c", "H2/3/2C C")]:
        page.fill("#pasted", text)
        page.press("#pasted", "Enter")
        expect(page.locator("#fen")).to_have_value(fen)
    page.fill("#pasted", "7/7/7/X6/7/7 O")
    page.press("#pasted", "Enter")
    expect(page.locator("#alert")).to_be_visible()
    square(page, "2,2").click()
    square(page, "1,2").click()
    expect(page.locator("#fen")).to_have_value("H2/2C/3 H")

    games = records(HERE.parent / "data" / "match-v1.jsonl")
    lines = [json.dumps(game | {"p1": markup}) for game in games]
    Path("g.jsonl").write_text("\n".join([*lines, '{"format":"pl']))
    page.set_input_files("#file", "g.jsonl")
    expect(page.locator("#recorded option")).to_contain_text([markup, markup])
    page.select_option("#recorded", index=1)
    wait_until(lambda: moves(page) == games[1]["moves"])
    assert page.locator("img").count() == 1


def test_a_dead_engine_is_restarted_with_the_game_kept(page, expect):
    page.goto(f"{PEOPLE}&moves=3+3")
    expect(page.locator("#moves li")).to_have_count(2)
    (engine,) = own_engines()
    engine.kill()
    expect(page.locator("#alert")).to_contain_text("The engine has stopped")
    page.click("#restart")
    page.locator('[data-square="5,2"].target').click()
    expect(page.locator("#fen")).to_have_value("7/7/7/7/3O3/2XX3 O")
    page.close()
    wait_until(lambda: not own_engines())


@pytest.mark.parametrize(
    ("game", "cells"), [("connect4+20x20", 400), ("connect4+1x9", 9), ("checkers+16", 256)]
)
def test_any_size_fits_a_phone(page, expect, game, cells):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(f"{PEOPLE}&game={game}")
    expect(page.locator(".cell")).to_have_count(cells)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator(".cells").bounding_box()["height"] < 700
