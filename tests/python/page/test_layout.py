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


def test_on_a_phone_what_was_asked_for_and_whose_turn_it_is_are_in_view(user, expect):
    user.page.set_viewport_size({"width": 390, "height": 660})
    user.visit()
    user["#how-to-play"].click()
    expect(user["#rules details[open] p"].first).to_be_in_viewport(ratio=1)
    expect(user["#status"]).to_be_in_viewport(ratio=1)
    for tab, start, status in [
        ("new", "#new-game", "X to move"),
        ("puzzles", "#new-puzzle", "win in"),
    ]:
        user.page.evaluate("scrollTo(0, 0)")
        user.tab(tab)
        expect(user[start]).to_be_in_viewport(ratio=1)
        user[start].click()
        user.sees("#status", status)
        for name in ("#status", "#board"):
            expect(user[name]).to_be_in_viewport(ratio=1)

    user.visit(game="connect4 20x20", moves="19 0 19 1", p2=5)
    user.sees("#played", "O played 1")
    user.type("1", "9")
    user.sees("#played", "O played 19")
    for name in ("#status", "#board .last"):
        expect(user[name]).to_be_in_viewport(ratio=0.9)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious(user, expect, scheme):
    from axe_playwright_python.sync_playwright import Axe

    axe = Axe()

    def check():
        found = axe.run(user.page).response["violations"]
        serious = [one for one in found if one["impact"] in ("serious", "critical")]
        assert [(one["id"], one["nodes"][0]["html"]) for one in serious] == []

    user.page.emulate_media(color_scheme=scheme)
    user.visit(game="connect4 5x4", moves="0 1 0 1 0 (2) 3", at=7, analysis="review", end=7)
    user.sees("#review-progress", "Done")
    for tab in TABS if scheme == "light" else ["analysis"]:
        user.tab(tab)
        check()
    user.visit(game="checkers 3", start="2H/HC1/3 H", analysis="on")
    user['[data-why="0,2-0,1"]'].click()
    user.sees("#why-steps", "wins")
    check()
    user.page.emulate_media(color_scheme="light")
