"""What leaves the page, and how it comes back."""

import json
import os
import re
import struct
import subprocess
from pathlib import Path

import pytest

from support import wait_until

pytestmark = pytest.mark.slow

# The colour of one pixel of a PNG.
PIXEL = """async ([bytes, x, y]) => {
    const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
    const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
    pen.drawImage(image, 0, 0);
    return [...pen.getImageData(x, y, 1, 1).data].slice(0, 3);
}"""


@pytest.fixture
def save(user, downloads):
    """Saves one form and gives its file. It watches the folder, as Firefox sends no event."""

    def finished():
        files = [file for file in downloads.iterdir() if file.suffix in ("", ".txt", ".png")]
        return next((file for file in files if file.stat().st_size), None)

    def save(form):
        user["#form"].select_option(form)
        user["#save"].click()
        return wait_until(finished).rename(Path(form).resolve())

    return save


def test_a_reviewed_game_is_saved_as_text_that_the_page_and_the_engine_read(user, save, expect):
    game = {
        "game": "connect4 5x4",
        "moves": "0 1 0 1 0 (2) 3 0",
        "name1": "Ann\n3 3",
        "name2": "Bø",
    }
    user.visit(**game, at=2, analysis="review", numbering="one")
    user.sees("#review-progress", "Done")
    marked = user["#moves button"].all_text_contents()
    assert save("moves").read_text() == "1 2 1 2 1 4 1"
    saved = save("record")
    lines = saved.read_text("utf-8").splitlines()
    assert re.fullmatch("# Connect Four 5.4: Ann 3 3 . Bø", lines[0])
    assert lines[1] == "# Columns from 1"
    assert re.match(r"# 6\. O 4\?\? turns .* into a loss\. Better is 1", lines[-4])
    assert lines[-2] == "# X wins with a line"

    words = [os.environ["PLYLINE_ENGINE"], "read", saved]
    record = json.loads(subprocess.run(words, capture_output=True, check=True).stdout)
    assert (record["game"], record["moves"]) == ("connect4 5x4 connect 4", "0 1 0 1 0 3 0")

    user.visit(game="checkers 3", numbering="zero")
    user.tab("open")
    user["#file"].set_input_files(saved)
    user.sees("#review-progress", "Done")
    expect(user["#moves button"]).to_have_text(marked)
    user.sees("#names", "Bø")


def test_a_link_is_copied_with_the_numbering_of_its_sender(user, expect):
    user.visit(moves="3 3 4")
    user["#numbering"].select_option("one")
    user["#copy"].click()
    user.sees("#copy", "Copied")
    user["#numbering"].select_option("letter")
    user.sees_moves("d d e")
    user.tab("open")
    user["#pasted"].press("ControlOrMeta+v")
    expect(user["#pasted"]).not_to_have_value("")
    link = user["#pasted"].input_value()
    assert link.startswith(f"{user.site}#")
    user.follow(link.partition("#")[2])
    user.sees_moves("4 4 5")


def test_a_picture_shows_the_position(user, save):
    user.visit(moves="0 6")
    user.sees_moves("0 6")
    picture = save("picture").read_bytes()
    width, _ = struct.unpack(">II", picture[16:24])
    cell = width / 8
    colours = [
        user.page.evaluate(PIXEL, [list(picture), (column + 1.25) * cell, 6 * cell])
        for column in (0, 3, 6)
    ]
    assert colours == [[0xC2, 0x2F, 0x2A], [0xEE, 0xF1, 0xF8], [0xFF, 0xD4, 0x5C]]


def test_a_solved_puzzle_is_shared_unsolved_and_can_be_tried_again(user, save):
    start = "7/7/7/7/OOO4/XXX4 X"
    user.visit(start=start, puzzle=1)
    user.move("3")
    user.sees("#status", "Solved")
    link = save("link").read_text()
    user.page.reload()
    user["#retry-puzzle"].click()
    user.sees("#status", "win in 1")
    user.visit()
    user.sees_position("7/7/7/7/7/7 X")
    user.follow(link.partition("#")[2])
    user.sees("#status", "win in 1")
    user.sees_position(start)
