import json
from pathlib import Path

import pytest

from naive import Small
from support import HERE, records, run

SMALL = f"label --game '{Small.GAME}'"


def test_generated_labels_agree_with_brute_force_on_any_number_of_workers():
    line = f"{SMALL} --generate 300 --plies 0-9 --all --boards"
    run(f"{line} --jobs 2 --out out.jsonl")
    assert run(line).stdout == Path("out.jsonl").read_text()
    assert run(f"{line} --seed 2").stdout != Path("out.jsonl").read_text()
    labels = records("out.jsonl")
    assert [label["line"] for label in labels] == list(range(1, 301))
    assert len({label["board"] for label in labels}) > 100
    for label in labels:
        moves = label["position"].removeprefix("startpos").split()
        assert label["verdict"] == Small.spell(Small.best(moves))
        assert label["moves"] == {m: Small.spell(v) for m, v in Small.moves(moves).items()}


def test_bad_lines_are_recorded_and_the_rest_go_on():
    lines = [
        b"\xef\xbb\xbf010101",
        b"",
        b"0000000",
        b'what "now"',
        b"\xff",
        b"0101010 # won",
        b"a,b,a,b,a,b",
    ]
    Path("in.txt").write_bytes(b"\r\n".join(lines))
    assert "line 3: " in run("label in.txt --out out.jsonl", status=1).stderr
    labels = {label["line"]: label for label in records("out.jsonl")}
    verdicts = {number: label.get("verdict") for number, label in labels.items()}
    assert verdicts == {1: "win 1", 3: None, 4: None, 5: None, 6: "loss 0", 7: "win 1"}
    assert "move 7" in labels[3]["error"]
    assert labels[4]["position"] == 'what "now"'
    assert "UTF-8" in labels[5]["error"]


def test_checkers_limits_and_notation_through_a_pipe():
    def label(line, typed):
        return json.loads(run(f"label - {line}", typed=typed).stdout)

    assert label("--game 'checkers 3'", "startpos")["verdict"] == "win 8"
    assert label("--game 'connect4 12x12' --nodes 50", "11")["verdict"] == "unknown"
    played_on = label("--boards --all --notation letter", "7/7/7/X6/XO5/XO5 O moves c a")
    assert (played_on["board"], played_on["moves"]) == ("7/7/X6/X6/XO5/XOO4 O", {})
    from_one = label("--notation one --all --weak", "7 7 7 7 7 7 1 2 1 2 1 2 6 5")
    assert (from_one["moves"]["1"], list(from_one["moves"])) == ("win", list("123456"))


@pytest.mark.parametrize("source", ["in.txt", "--generate 40"])
def test_a_file_cut_anywhere_is_resumed(source):
    Path("in.txt").write_text("".join(f"{a}{b}\n\n" for a in range(4) for b in range(4)))
    line = f"{SMALL} {source} --out out.jsonl"
    run(line)
    whole = Path("out.jsonl").read_bytes()
    for cut in (10, len(whole) // 2, len(whole)):
        Path("out.jsonl").write_bytes(whole[:cut])
        run(line)
        assert Path("out.jsonl").read_bytes() == whole


def test_a_file_of_the_first_format_version_is_resumed_but_not_with_other_input():
    kept = (HERE.parent / "data" / "label-v1.jsonl").read_text()
    Path("out.jsonl").write_text(kept)
    line = f"{SMALL} - --all --out out.jsonl"
    assert "record 2 is not" in run(line, typed="12\n00\n", status=2).stderr
    assert "other settings" in run(f"{line} --weak", typed="12\n03\n", status=2).stderr
    assert Path("out.jsonl").read_text() == kept
    assert "resuming after 2" in run(line, typed="12\n03\n1\n").stderr
    assert [label["position"] for label in records("out.jsonl")] == ["12", "03", "1"]


def test_a_seal_of_any_release_is_believed():
    for name in ("sealed-v1.jsonl", "sealed-v1.jsonl.done"):
        Path(name).write_bytes((HERE.parent / "data" / name).read_text().encode())
    assert "finished already" in run("label --generate 3 --plies 30 --out sealed-v1.jsonl").stderr


def test_json_lines_are_not_written_under_the_name_of_a_table():
    assert "plyline solve" in run("label --generate 1 --out o.CSV", status=2).stderr
    assert not Path("o.CSV").exists()


def test_a_finished_run_says_so_until_its_input_or_its_results_change():
    Path("in.txt").write_text("010101\n" * 10_000 + "9\n")
    line = "label in.txt --out out.jsonl"
    run(line, status=1)
    whole = Path("out.jsonl").read_bytes()
    said = run(line, status=1).stderr
    assert "finished already" in said and "10,000; bad lines: 1" in said and "resuming" not in said
    Path("out.jsonl").write_bytes(whole[:-1000])
    assert "resuming after" in run(line, status=1).stderr
    assert Path("out.jsonl").read_bytes() == whole
    assert "other settings" in run(f"{line} --weak", status=2).stderr
    Path("in.txt").write_text("010102\n" + "010101\n" * 9_999 + "9\n")
    assert "record 1 is not" in run(line, status=2).stderr


@pytest.mark.parametrize("notation", ["zero", "one"])
def test_every_position_of_a_matchs_games_is_labelled(notation):
    players = "--player 'plyline Level=1' --player 'plyline Level=2'"
    run(f"match --game '{Small.GAME}' {players} --games 4 --opening-plies 1 --out games.jsonl")
    games = [[int(move) for move in game["moves"]] for game in records("games.jsonl")]
    wanted = [game[:ply] for game in games for ply in range(len(game) + 1)]
    line = f"{SMALL} games.jsonl --notation {notation} --all --boards"
    run(f"{line} --out out.jsonl")
    labels, first = records("out.jsonl"), notation == "one"
    lines = [x["position"].removeprefix("startpos").split() for x in labels]
    assert [[int(move) - first for move in line] for line in lines] == wanted
    for moves, label in zip(wanted, labels, strict=True):
        assert moves in games or label["verdict"] == Small.spell(Small.best(moves))
        assert bool(label["moves"]) == (moves not in games)
    distinct = [json.loads(x)["board"] for x in run(f"{line} --distinct").stdout.splitlines()]
    assert distinct == list(dict.fromkeys(label["board"] for label in labels))


@pytest.mark.parametrize(
    ("flags", "text"),
    [
        ("--notation one", "4455"),
        ("--notation letter", "ddee"),
        ("--format scored", "3344 1"),
        ("--format pons", "4455 1"),
        ("--column opening", "id,opening\n1,3344"),
        ("--column 2 --notation one", "id,opening\n1,4455"),
    ],
)
def test_each_flag_that_names_a_position(flags, text):
    label = json.loads(run(f"label - --boards {flags}", typed=text).stdout)
    assert (label["board"], label["verdict"]) == ("7/7/7/7/3OO2/3XX2 X", "win 3")
