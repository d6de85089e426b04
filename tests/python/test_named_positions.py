"""Each flag that names a position or a game, in each command that takes it."""

import json
from pathlib import Path

import pytest

from plyline.__main__ import main
from support import records

GAME = "connect4 12x4 connect 3"
# Off centre and with two digits, so that a shifted, mirrored or split column shows.
MOVES, BOARD = ["10", "2", "10", "2"], "12/12/2O7X1/2O7X1 X"
SPELLINGS = [("zero", "10 2 10 2"), ("one", "11 3 11 3"), ("letter", "kckc"), ("one", BOARD)]


@pytest.fixture(params=SPELLINGS, ids=" ".join)
def spelling(request):
    notation, text = request.param
    Path("in.txt").write_text(f"{text}\n", encoding="utf-8")
    return ["--game", GAME, "--notation", notation], text


def test_prove(spelling):
    flags, text = spelling
    assert main(["prove", *flags, "--position", text, "--out", "p", "--hash", "1"]) == 0
    _, game, position, outcome, first, *_ = Path("p").read_text(encoding="utf-8").splitlines()
    assert (game, outcome, first) == (f"game {GAME}", "outcome win", f"{BOARD} win 10")
    assert position == f"position {BOARD if text == BOARD else ' '.join(MOVES)}"


@pytest.mark.parametrize(("position", "board"), [("10", "12/12/12/10X1"), ("1 0", "12/12/12/OX10")])
def test_a_proof_is_checked_from_the_position_that_it_names(position, board):
    words = ["prove", "--game", GAME, "--position", position, "--out", "p", "--hash", "1"]
    assert main(words) == 0 == main(["prove", "--check", "p", "--game", GAME, "--hash", "1"])
    assert Path("p").read_text(encoding="utf-8").splitlines()[4].startswith(board)


def test_label(spelling):
    assert main(["label", "in.txt", *spelling[0], "--boards", "--out", "l"]) == 0
    (labelled,) = records("l")
    assert (labelled["board"], labelled["verdict"]) == (BOARD, "win 1")


def test_match(spelling):
    flags, text = spelling
    players = ["--player", "plyline Hash=1"] * 2 + ["--depth", "1", "--games", "2"]
    assert main(["match", *flags, *players, "--openings", "in.txt", "--out", "m"]) == 0
    start, moves = (BOARD, ["10"]) if text == BOARD else ("startpos", [*MOVES, "10"])
    assert [(it["game"], it["start"], it["moves"]) for it in records("m")] == [
        (GAME, start, moves)
    ] * 2


@pytest.mark.parametrize(
    ("cells", "flags", "board"),
    [
        ([1] + [0] * 31, ["--order", "columns"], "8/8/8/X7 O"),
        ([0, 1] + [0] * 30, ["--order", "rows-up"], "8/8/8/1X6 O"),
        ([0] * 24 + [2, 1] + [0] * 6, ["--order", "rows", "--turn", "second"], "8/8/8/OX6 O"),
    ],
)
def test_a_list_of_cells_is_read_as_the_flags_say(cells, flags, board):
    Path("in.txt").write_text(",".join(map(str, cells)), encoding="utf-8")
    flags = [*flags, "--game", "connect4 8x4"]
    players = ["--player", "plyline Hash=1", "--depth", "1"]
    assert main(["label", "in.txt", *flags, "--boards", "--out", "l"]) == 0
    match = ["match", *flags, *players * 2, "--games", "1", "--openings", "in.txt", "--out", "m"]
    assert main(match) == 0
    grade = ["grade", "in.txt", *flags, *players, "--proof-nodes", "1", "--json", "g"]
    assert main(grade) == 0
    (graded,) = json.loads(Path("g").read_text(encoding="utf-8"))["players"]
    found = records("l")[0]["board"], records("m")[0]["start"]
    assert (*found, graded["unproved_positions"][0]["board"]) == (board,) * 3


@pytest.mark.parametrize(("notation", "game"), [("one", "12 1 12 1 12"), ("letter", "lalal")])
def test_grade(notation, game):
    """Both edges are played, so a shift either way would leave the board."""
    Path("in.txt").write_text(f"{game}\n", encoding="utf-8")
    flags = ["--game", GAME, "--notation", notation, "--proof-nodes", "100", "--json", "g"]
    assert main(["grade", "in.txt", *flags]) == 0
    players = json.loads(Path("g").read_text(encoding="utf-8"))["players"]
    moves = {it["name"]: it["graded"] + it["unproved"] + it["no_choice"] for it in players}
    assert moves == {"X": 3, "O": 2}


@pytest.mark.parametrize("position", ["10 2 10 2", "kckc", BOARD])
def test_play(position, capsys):
    assert (
        main(["play", "--p1", "engine", "--depth", "1", "--game", GAME, "--moves", position]) == 0
    )
    said = capsys.readouterr().out
    assert "X plays 10." in said and "X wins" in said
