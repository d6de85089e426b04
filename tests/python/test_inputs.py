"""The commands and the client read positions as the engine does."""

import json
import re
from pathlib import Path

import pytest

from plyline import Engine, EngineError
from plyline.client.errors import InputError
from plyline.jobs.inputs import Spelling, read_positions, read_unfinished
from support import ROOT, records, run

CASES = records(ROOT / "tests/data/readings.jsonl")
BOARD = "7/7/7/7/3OO2/3XX2 X"
CLEAN = "3342\nstartpos\n06\n7/7/7/7/7/3X3 O\n"
SAVED = {
    "windows": b"\xef\xbb\xbf" + CLEAN.replace("\n", "\r\n").encode(),
    "old mac": CLEAN.replace("\n", "\r").encode(),
    "utf-16": CLEAN.encode("utf-16"),
    "no last newline": CLEAN.strip().encode(),
    "comments": b"# caf\xe9\n\n" + CLEAN.replace("\n", "  # note\n \n").encode(),
    "separators": b"3, 3,4 ,2\nSTARTPOS\n\t0\t6\n7/7/7/7/7/3x3\to\n",
    "letters": b"DDEC\nposition startpos\nstartpos moves a g\nfen 7/7/7/7/7/3X3 O\n",
    "spreadsheet": b'"3342",,\nstartpos,,\n,,\n0,6,\n"7/7/7/7/7/3X3 O",,\n',
}


def read(engine, content, notation=None):
    Path("in.txt").write_bytes(content)
    return [str(setup) for _, setup in read_unfinished(Path("in.txt"), engine, Spelling(notation))]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_the_engines_cases(engine, case, capsys):
    Path("in.txt").write_text(case["input"], encoding="utf-8")
    flags = dict(re.findall(r"--(\w+) (\S+)", case.get("flags", "")))
    entries = read_positions(Path("in.txt"), engine.game, Spelling(**flags))
    if "refused" in case:
        with pytest.raises(InputError, match=case["refused"]):
            next(entries)
        return
    engine.set_option("Notation", flags.get("notation", "zero"))
    answers, said = [], ""
    for line, given, text, error, _ in entries:
        if error:
            said += f"line {line}: {error}"
        else:
            engine.set_position(text)
        answers.append("" if error else f"{given}\t{engine.solve().verdict}")
    said += capsys.readouterr().err
    assert answers == case["answers"]
    assert case["says"] in said if "says" in case else not said


@pytest.mark.parametrize("form", SAVED)
def test_files_as_people_save_them(engine, form):
    assert read(engine, SAVED[form]) == ["3 3 4 2", "startpos", "0 6", "7/7/7/7/7/3X3 O"]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"My openings\n33\n", "line 1: 'My openings' is not a position"),
        (b"33\n3\xff\n", "line 2: .* is not UTF-8"),
        (b"\x89PNG\r\n\x1a\n", "a picture"),
        (CLEAN.encode("utf-16-be"), "byte order mark"),
        (b"44\n47\n17\n", "seems to count columns from 1"),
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


def test_set_position_takes_any_text_that_holds_one(engine):
    drawing = ".......\n" * 4 + "...OO..\n...XX.."
    for text in ["3344 18", "1. d1 d2 2. e1 e2 1-0", "a.b/?pos=4455", "id,moves\n1,3344", drawing]:
        engine.set_position(text)
        assert str(engine.board()) == BOARD
    for text in ["moves", "3 -0 +1", "3344 1", "33\n49", "d2"]:
        with pytest.raises(EngineError):
            engine.set_position(text)
    engine.move("c1", "c2, 5")
    assert engine.moves == ("2", "2", "5")
    with Engine("checkers 3") as checkers:
        checkers.set_position("HHH\n...\nCCC", side="C")
        assert str(checkers.board()) == "HHH/3/CCC C"


def test_each_command_takes_a_table():
    Path("in.csv").write_text("Endings\nid;Züge;score\n1;1 2 1 2 1 2;18\n", encoding="utf-16")
    flags = "--column züge --notation one"
    labelled = json.loads(run(f"label in.csv {flags}").stdout)
    assert [labelled[x] for x in ("line", "position", "verdict")] == [3, "1 2 1 2 1 2", "win 1"]
    players = "--player plyline --player plyline --games 1 --depth 1"
    run(f"match --openings in.csv {flags} {players} --out games.jsonl")
    assert records("games.jsonl")[0]["moves"] == list("0101010")
    run(f"grade in.csv {flags} --proof-nodes 1000 --json report.json")
    assert json.loads(Path("report.json").read_text())["settings"]["games"] == 1


def test_grade_opens_a_kaggle_replay():
    board, steps = [0] * 12, []
    for cell, mark in [(0, 0), (9, 1), (8, 2), (10, 1), (4, 2), (5, 1)]:
        board[cell] = mark
        steps.append([{"observation": {"board": board[:]}, "status": "DONE"}, {"status": "ERROR"}])
    size, teams = {"columns": 4, "rows": 3, "inarow": 3}, {"TeamNames": ["Ann", "Bo"]}
    episode = {"name": "connectx", "configuration": size, "steps": steps, "info": teams}
    Path("episode.json").write_text(json.dumps(episode, indent=4))
    run("grade episode.json --json report.json")
    report = json.loads(Path("report.json").read_text())
    assert report["settings"]["game"] == "connect4 4x3 connect 3"
    ann = next(player for player in report["players"] if player["name"] == "Ann")
    # Her last move passes up the win in column 3.
    assert ann["best"] < ann["graded"]
