"""Training a model: different positions, arrays, retries, and a grade after each epoch."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest

import plyline
from naive import Small
from plyline import Engine, InputError
from support import HERE, records, run

SMALL = f"label --game '{Small.GAME}'"
DATA = HERE.parent / "data"


def test_a_seed_gives_the_positions_that_it_gave_in_the_first_release():
    kept = records(DATA / "generated-v1.jsonl")
    for game in dict.fromkeys(label["settings"]["game"] for label in kept):
        wanted = [label for label in kept if label["settings"]["game"] == game]
        Path("out.jsonl").write_text("".join(f"{json.dumps(x)}\n" for x in wanted[:2]))
        plies = "{}-{}".format(*wanted[0]["settings"]["plies"])
        line = f"label --game '{game}' --plies {plies} --seed 7 --nodes 1 --out out.jsonl"
        assert "resuming after 2" in run(line, "--generate", len(wanted)).stderr
        assert [x["position"] for x in records("out.jsonl")] == [x["position"] for x in wanted]


def test_a_heading_that_the_first_release_recorded_as_bad_does_not_stop_a_resume():
    first = records(DATA / "label-v1.jsonl")[0]
    heading = {name: first[name] for name in ("format", "version", "settings", "line")}
    Path("out.jsonl").write_text(json.dumps(heading | {"position": "moves", "error": "no"}) + "\n")
    for typed in ("moves\n12\n", "moves\n12\n03\n"):
        run(f"{SMALL} - --all --out out.jsonl", typed=typed, status=1)
    assert [label["position"] for label in records("out.jsonl")] == ["moves", "12", "03"]


def test_distinct_positions_never_repeat_even_across_runs():
    line = f"{SMALL} --plies 0-9 --boards"
    every = [json.loads(x) for x in run(f"{line} --generate 2000").stdout.splitlines()]
    firsts = {label["board"]: label["line"] for label in reversed(every)}
    run(f"{line} --distinct --generate 100 --out out.jsonl")
    run(f"{line} --distinct --generate 300 --out out.jsonl --jobs 2")
    labels = records("out.jsonl")
    assert [label["line"] for label in labels] == sorted(firsts.values())[:300]
    assert len({label["board"] for label in labels}) == 300 < labels[-1]["line"]


def test_distinct_says_when_there_are_no_more_and_knows_a_transposition():
    done = run("label --plies 2 --distinct --generate 60")
    assert (done.stdout.count("\n"), "only 49 different" in done.stderr) == (49, True)
    typed = "0123\n2301\n0000\n4/4/XOXO X\n0000\n1\n"
    for text in (typed[:10], typed):
        run(f"{SMALL} - --distinct --out out.jsonl", typed=text, status=int(text == typed))
    assert [label["line"] for label in records("out.jsonl")] == [1, 3, 5, 6]


@pytest.mark.parametrize("source", ["in.txt", "in.json", "--generate 30 --plies 20-34 --distinct"])
def test_a_higher_limit_retries_only_the_unknowns(source):
    Path("in.txt").write_text("010101\n\n" + "".join(f"1156334042260{n}\n" for n in range(1, 6)))
    Path("in.json").write_text(
        json.dumps([{"moves": x} for x in Path("in.txt").read_text().split()])
    )
    line = f"label {source} --all --out out.jsonl"
    run(f"{line} --nodes 100")
    first = Path("out.jsonl").read_text().splitlines()
    unknown = sum("unknown" in text for text in first)
    assert 0 < unknown <= len(first)
    assert "retrying" not in run(f"{line} --nodes 50").stderr
    assert f"retrying {unknown} unknown" in run(f"{line} --nodes 1000000000").stderr
    second = Path("out.jsonl").read_text().splitlines()
    assert [a == b for a, b in zip(first, second, strict=True)] == [
        "unknown" not in x for x in first
    ]

    run(f"label {source} --all --out fresh.jsonl")
    retried, fresh = (
        [x | {"settings": 0} for x in records(f)] for f in ("out.jsonl", "fresh.jsonl")
    )
    assert retried == fresh


def test_arrays_agree_with_brute_force_and_are_extended():
    for count in (50, 200):
        run(f"{SMALL} --generate {count} --plies 0-10 --notation one --out data.npz")
    data = np.load("data.npz")
    assert (data["boards"].shape, data["move_values"].shape) == ((200, 3, 4), (200, 4))
    for row, label in enumerate(records("data.npz.jsonl")):
        moves = [int(x) - 1 for x in label["position"].removeprefix("startpos").split()]
        for ply, column in enumerate(moves):
            assert data["boards"][row, 2 - moves[:ply].count(column), column] == 1 + ply % 2
        assert np.count_nonzero(data["boards"][row]) == len(moves)
        assert data["side"][row] == 1 + len(moves) % 2
        value, plies = Small.best(moves)
        assert (data["values"][row], data["plies"][row]) == (value, plies or -1)
        by_move = [Small.moves(moves).get(str(column), (-2, 0)) for column in range(4)]
        assert data["move_values"][row].tolist() == [value for value, _ in by_move]
        assert data["move_plies"][row].tolist() == [plies or -1 for _, plies in by_move]
        assert data["legal"][row].tolist() == [moves.count(column) < 3 for column in range(4)]


@pytest.mark.parametrize("version", [1, 2])
def test_arrays_keep_the_names_and_types_of_their_first_version(version):
    run(f"{SMALL} - --out data.npz", typed="12\n03\n")
    ours, kept = np.load("data.npz"), np.load(DATA / f"arrays-v{version}.npz")
    for name in kept.keys() - {"version"}:
        assert (ours[name].dtype, ours[name].tolist()) == (kept[name].dtype, kept[name].tolist())


def test_what_is_not_proved_is_kept_with_an_estimate_and_later_proved():
    line = "label --game 'connect4 6x5' --generate 60 --plies 6-14 --out"
    run(f"{line} some.npz.jsonl --all --boards --nodes 300")  # As an earlier release left it.
    assert "have estimates" in run(f"{line} some.npz --nodes 300").stderr
    some = dict(np.load("some.npz"))
    run(f"{line} some.npz")
    every = np.load("some.npz")
    assert every["move_proved"].all() and (every["move_estimates"] == every["move_values"]).all()
    assert (some["boards"] == every["boards"]).all() and (some["legal"] == every["legal"]).all()
    for prefix in ("", "move_"):
        proved, truth = some[f"{prefix}proved"], every[f"{prefix}values"]
        assert (some[f"{prefix}values"][proved] == truth[proved]).all()
        assert np.corrcoef(some[f"{prefix}estimates"][~proved], truth[~proved])[0, 1] > 0.5
    assert (abs(some["move_estimates"][some["legal"]]) <= 1).all()


def test_played_positions_are_distinct_right_and_resumed():
    line = f"{SMALL} --play 2 --plies 2-8 --all --notation one --generate"
    whole = run(f"{line} 200").stdout
    Path("out.jsonl").write_text(whole[: len(whole) // 2])
    run(f"{line} 200 --jobs 2 --out out.jsonl")
    assert Path("out.jsonl").read_text() == whole != run(f"{line} 200 --play 5").stdout
    labels = records("out.jsonl")
    assert len({label["board"] for label in labels}) == 200
    for label in labels:
        moves = [int(x) - 1 for x in label["position"].split()]
        assert 2 <= len(moves) <= 8 and label["verdict"] == Small.spell(Small.best(moves))
    assert "only 0 different" in run(f"{line} 5 --plies 20-30").stderr


def test_arrays_leave_out_bad_lines_and_overwrite_no_other_file():
    line = "label - --game 'connect4 9x9' --nodes 50 --out data.npz"
    run(line, typed="4\n0000000000\n0101010\n", status=1)
    data = np.load("data.npz")
    assert (data["line"].tolist(), data["proved"].tolist()) == ([1, 3], [False, True])
    assert (data["values"][1], data["legal"].sum(axis=1).tolist()) == (-1, [9, 0])
    Path("other.npz").write_text("precious")
    assert "left as it is" in run("label --generate 1 --out other.npz", status=2).stderr
    assert Path("other.npz").read_text() == "precious"


def test_checkers_moves_are_laid_out_by_square_and_direction():
    run("label - --game 'checkers 3' --out data.npz", typed="H2/3/1C1 C\nH2/3/1C1 H\n")
    data = np.load("data.npz")
    assert data["side"].tolist() == [2, 1]
    places = [[0, 2, 1, 0], [0, 2, 1, 1], [0, 2, 1, 2], [1, 0, 0, 0], [1, 0, 0, 2]]
    assert np.argwhere(data["legal"]).tolist() == places


def test_label_runs_an_engine_whose_path_holds_odd_signs(monkeypatch):
    odd = Path("a=b $c'").resolve()
    odd.mkdir()
    monkeypatch.setenv("PLYLINE_ENGINE", shutil.copy(os.environ["PLYLINE_ENGINE"], odd))
    monkeypatch.setenv("RUST_LOG", "debug")
    done = run("label - --tables", odd, typed="010101\n0000000\n", status=1)
    good, bad = map(json.loads, done.stdout.splitlines())
    assert (good["verdict"], "move 7" in bad["error"]) == ("win 1", True)


def grade(function, **keywords):
    return plyline.grade_policy(function, Small.GAME, positions=40, **keywords)


def test_a_policy_gets_the_marks_that_grade_gives_its_player():
    batches = []

    def leftmost(boards, side):
        batches.append(len(boards))
        assert (side == 1 + np.count_nonzero(boards, axis=(1, 2)) % 2).all()
        return (boards[:, 0] == 0).argmax(axis=1)

    report = grade(leftmost, batch_size=16)
    assert batches == [16, 16, 8]
    assert 0 < report["kept"] < report["graded"] == 40
    assert grade(lambda boards, side: np.tile([4.0, 3, 2, 1], (len(boards), 1))) == report
    assert grade(leftmost, seed=2) != report

    Path("bot.py").write_text("def left(turn):\n    return turn.legal_moves[0]\n")
    run(f"grade --game '{Small.GAME}' --player py:bot.py:left --positions 40 --json report.json")
    (player,) = json.loads(Path("report.json").read_text())["players"]
    assert {name: player[name] for name in report} == json.loads(json.dumps(report))


@pytest.mark.parametrize("game", [Small.GAME, "checkers 3"])
def test_the_solver_is_a_perfect_policy(game):
    def best(boards, side):
        solutions = engine.solve_many(boards, side=side, all_moves=True)
        return [max(x.moves, key=lambda move, x=x: x.moves[move].rank()) for x in solutions]

    with Engine(game) as engine:
        report = plyline.grade_policy(best, game, positions=20)
    assert report["best"] == report["graded"] == 20


def test_a_policy_that_gives_no_legal_move_fails_and_a_wrong_shape_is_refused():
    assert grade(lambda boards, side: np.full(len(boards), 4))["failed"] == 40
    assert grade(lambda boards, side: np.full((len(boards), 4), np.nan))["failed"] == 40
    for wrong in (lambda boards, side: boards, lambda boards, side: side * 0.5, lambda *_: None):
        with pytest.raises(InputError, match=r"shape \(40, 4\)"):
            grade(wrong)
