"""The page on a phone, and the Protocol panel."""

import pytest

pytestmark = pytest.mark.slow

PHONE = {"width": 360, "height": 700}
TABS = ["play", "analysis", "lookahead", "puzzles", "new", "open", "editor", "rules"]
# A box to tick is hit by its label.
TOO_SMALL = """() => [...document.querySelectorAll("button, select, input, textarea, summary, a")]
    .map((control) => (control.type === "checkbox" ? control.closest("label") : control))
    .filter((control) => control.checkVisibility())
    .filter((control) => {
        const { width, height } = control.getBoundingClientRect();
        return Math.min(width, height) < 43.95;
    })
    .map((control) => control.outerHTML.slice(0, 80))"""


def check_phone(user):
    assert user.page.evaluate(TOO_SMALL) == []
    assert user.page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_every_control_has_44_pixels_on_a_phone(user, expect):
    user.page.set_viewport_size(PHONE)
    user.visit(game="connect4 5x4", moves="0 1 0 1 0 (2) 3", at=6, analysis="review", p1=1, p2=1)
    user["#protocol summary"].click()
    for tab in TABS:
        user.tab(tab)
        if tab == "lookahead":
            user["#tree button"].first.click()
            expect(user["#why"]).to_be_visible()
        check_phone(user)


@pytest.mark.parametrize(
    ("game", "cells"), [("connect4 20x20", 400), ("connect4 1x9", 9), ("checkers 16", 256)]
)
def test_a_board_of_any_size_keeps_its_targets_or_on_request_fits(user, expect, game, cells):
    user.page.set_viewport_size(PHONE)
    user.visit(game=game)
    expect(user["#board .cell"]).to_have_count(cells)
    check_phone(user)
    if cells > 9:
        user["#fit"].click()
    box = user["#board .cells"].bounding_box()
    assert box["width"] < PHONE["width"]
    assert box["height"] < PHONE["height"]


def test_the_protocol_panel_keeps_every_command_and_can_hide_info(user, expect):
    user.visit(game="connect4 20x20", analysis="on")
    expect(user["#log .info"].first).to_be_attached()
    user["#analyse"].uncheck()
    user.page.evaluate("""async () => {
        const { logLine } = await import("./log.js");
        for (let depth = 0; depth < 3000; depth++) logLine(`info depth ${depth}`, false);
    }""")
    user.type("3")
    user.sees_moves("3")
    lines = user["#log > div > div"].all_text_contents()
    assert "> newgame connect4 20x20" in lines[:10]
    assert sum(line.startswith("< bestmove") for line in lines) == len(user.sent("go "))
    assert user["#log .info"].count() == 2000
    user["#protocol summary"].click()
    user["#show-info"].uncheck()
    expect(user["#log .info"].last).to_be_hidden()
    expect(user["#log .sent"].last).to_be_visible()


def test_a_refutation_can_be_read_and_left_beside_the_board_of_a_phone(user, expect):
    user.page.set_viewport_size(PHONE)
    user.visit(start="7/7/7/7/3OO2/3XX2 X", puzzle=2)
    user.move("0")
    user.sees("#hint", "0 does not win in 2")
    for name in ("#hint", "#leave-line"):
        expect(user[name]).to_be_in_viewport(ratio=1)
    user["#leave-line"].click()
    user.sees("#status", "to move and win in 2")
