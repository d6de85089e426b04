from pathlib import Path

import pytest

from plyline.client.errors import InputError
from plyline.jobs.inputs import load_positions

CLEAN = "3342\nstartpos\n06\n7/7/7/7/7/3X3 O\n"
SAVED = {
    "windows": b"\xef\xbb\xbf" + CLEAN.replace("\n", "\r\n").encode(),
    "old mac": CLEAN.replace("\n", "\r").encode(),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 without a mark": CLEAN.encode("utf-16-be"),
    "no last newline": CLEAN.strip().encode(),
    "comments": b"# caf\xe9\n\n" + CLEAN.replace("\n", "  # note\n \n").encode(),
    "separators": b"3, 3,4;2\nSTARTPOS\n\t0\t6\n7/7/7/7/7/3x3\to\n",
    "letters": b"DDEC\nposition startpos\nstartpos moves a g\nfen 7/7/7/7/7/3X3 O\n",
    "spreadsheet": b'"3342",,\nstartpos,,\n,,\n0,6,\n"7/7/7/7/7/3X3 O",,\n',
}


def read(engine, content, notation=None):
    Path("in.txt").write_bytes(content)
    return [str(setup) for _, setup in load_positions(Path("in.txt"), engine, notation)]


@pytest.mark.parametrize("form", SAVED)
def test_files_as_people_save_them(engine, form):
    assert read(engine, SAVED[form]) == ["3 3 4 2", "startpos", "0 6", "7/7/7/7/7/3X3 O"]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"My openings\n33\n", "line 1: 'My openings' is not a position"),
        (b"moves\n33\n", "line 1: 'moves' is not a position"),
        (b"33\n3\xff\n", "line 2: the line is not UTF-8"),
        (b"44\n47\n17\n", "seems to count columns from 1"),
        (b"44\n47\n", "line 2: .* give --notation one"),
        (b"7/7/7/7/7/7\n", "the side to move"),
        (b"33\n" + b"3" * 3_000_000 + b"\n", "line 2: the line is longer"),
    ],
    ids=lambda value: str(value[:20]),
)
def test_a_bad_file_is_refused_with_the_cause(engine, content, words):
    with pytest.raises(InputError, match=words):
        read(engine, content)


def test_notations_and_wide_boards(engine):
    assert read(engine, b"4417\n", "one") == read(engine, b"ddag\n", "letter") == ["3 3 0 6"]
    engine.new_game("connect4 12x4")
    assert read(engine, b"11 1\nlb\n") == ["11 1"] * 2
    engine.new_game("checkers 4")
    assert read(engine, b"0,1-1,1, 3, 0 - 2, 0\n") == ["0,1-1,1 3,0-2,0"]
