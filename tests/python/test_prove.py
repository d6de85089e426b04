"""`prove`, against brute force and published results, and what `--check` makes of spoilt proofs."""

import bz2
import gzip
import lzma
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from naive import Small
from plyline import Engine, Game, InputError, Limit
from plyline.__main__ import main
from plyline.jobs.executor import open_executor
from plyline.prove.audit import audit
from plyline.prove.file import Flaw, read_proof
from plyline.prove.growth import Growth, Sizes
from plyline.prove.guide import Guide
from plyline.prove.prover import Setting
from plyline.prove.status import run_showing
from plyline.prove.tree import Tree
from support import PATIENCE, ROOT, command, line_count, own_engines, run, running, wait_until

SAMPLE = ROOT / "tests/data/v1.proof"
UNFINISHED = ROOT / "tests/data/prove-v1.jsonl"
OWN_SOLVER = f'"{os.environ["PLYLINE_ENGINE"]}" solve --pons --weak --game'
# Jobs so small that it takes many thousands.
LONG = "prove --game 'connect4 8x4' --out p --nodes 10 --hash 4"


@pytest.fixture
def prove(capsys):
    """Runs the command in this process, and returns all that it said."""

    def call(*words, status=0):
        assert main(["prove", "--hash", "4", *map(str, words)]) == status, capsys.readouterr()
        said = capsys.readouterr()
        return said.err + said.out

    return call


def last(said):
    return said.splitlines()[-1]


def test_it_agrees_with_brute_force_and_can_spell_a_proof_out_to_the_end(prove):
    found = set()
    for moves in ("", "0", "03", "112", "0033", "11122"):
        outcome = Small.spell(Small.best(moves)).split()[0]
        words = ["--game", Small.GAME, "--position", moves, "--nodes", 1, "--leaf", 0]
        assert last(prove(*words, "--out", f"p{moves}")) == outcome
        assert prove("--check", f"p{moves}").endswith(f"It has no leaves.\n{outcome}\n")
        found.add(outcome)
    assert found >= {"win", "loss"}


@pytest.mark.parametrize(
    ("game", "position", "nodes", "outcome"),
    [
        ("connect4 6x4", "", 300, "loss"),
        ("connect4 6x5", "startpos", 2000, "draw"),
        ("connect4 4x4", "0 1 0 1 0 1 0", 1, "loss"),
        ("connect4 4x4", "4/X3/XO2/XO2 X", 1, "win"),
        ("checkers 3", "", 1, "win"),
        ("checkers 4", "", 20000, "draw"),
        ("checkers 6", "", 100, "draw"),
        ("checkers 4", "H2H/4/4/C2C C", 1, "draw"),
    ],
)
def test_known_outcomes(prove, game, position, nodes, outcome):
    words = ["--game", game, "--position", position, "--nodes", nodes, "--out", "p", "--hash", 16]
    assert last(prove(*words)) == outcome
    assert last(prove("--check", "p", "--hash", 16)) == outcome
    assert last(again := prove(*words)) == outcome and "jobs took" not in again
    assert "is the proof of" in prove("--game", "connect4 5x5", "--out", "p", status=2)


def test_a_draw_in_checkers_is_a_closed_set_and_a_win_may_not_circle(prove):
    words = ["--game", "checkers 3", "--position", "H2/3/2C H", "--leaf", 0]
    assert last(prove(*words, "--out", "p")) == "draw"
    assert "It has no leaves" in prove("--check", "p")
    Path("circle").write_text(
        "plyline proof 1\ngame checkers 3\nposition H2/3/2C H\noutcome win\n"
        + circling("H2/3/2C H"),
        encoding="utf-8",
    )
    assert "round in a circle" in prove("--check", "circle", "--sample", 0, status=1)


def circling(board):
    """Claims that H wins by stepping to and fro, with a leaf wherever C steps forward."""
    lines, waiting = {}, [board]
    with Engine("checkers 3") as engine:
        while waiting:
            rows, side = (board := waiting.pop()).split()
            mirror = "/".join(row[::-1] for row in rows.split("/")) + f" {side}"
            if board in lines or mirror in lines:
                continue
            engine.set_position(board)
            moves = [it for it in engine.legal_moves() if side == "C" or it[0] == it[4]]
            moves = [] if "C" not in rows[-3:].split("/")[-1] else moves[: 1 if side == "H" else 9]
            reason = "leaf" if not moves else moves[0] if side == "H" else "all"
            lines[board] = f"{board} {'win' if side == 'H' else 'loss'} {reason}\n"
            for move in moves:
                engine.set_position(f"{board} moves {move}")
                waiting.append(str(engine.board()))
    return "".join(lines.values()) + f"end {len(lines)}\n"


def spoil(change, recount=True):
    lines = change(SAMPLE.read_text(encoding="utf-8").splitlines())
    if recount:
        lines[-1] = f"end {len(lines) - 5}"
    Path("p").write_text("\n".join(lines) + "\n", encoding="utf-8")
    return Path("p")


def test_no_claim_can_be_left_out_or_changed():
    chance, count = random.Random(1), len(read_proof(SAMPLE).steps)
    for at in chance.sample(range(4, 4 + count), 8):

        def changed(lines, at=at):
            words = lines[at].split()
            words[2] = chance.choice([it for it in ("win", "loss", "nowin") if it != words[2]])
            return [*lines[:at], " ".join(words), *lines[at + 1 :]]

        for change in (lambda lines, at=at: lines[:at] + lines[at + 1 :], changed):
            with pytest.raises(Flaw, match=r"no line says so|repeats"):
                audit(read_proof(spoil(change)))


def test_spoilt_proofs_fail_with_the_cause(prove):
    whole = SAMPLE.read_bytes()
    for size in (0, 20, len(whole) // 2, len(whole) - 9, len(whole) - 2):
        Path("p").write_bytes(whole[:size])
        assert "is no proof" in prove("--check", "p", status=1)
    for change, cause in [
        (lambda x: [*x[:3], "outcome win", *x[4:]], "the outcome needs 'win'"),
        (lambda x: [*x[:-1], "5/5/5/XXOO1 X win leaf", x[-1]], "nothing leads to line"),
        (lambda x: [*x[:4], "5/5/5/5 X noloss all", *x[5:]], "needs a legal move"),
        (lambda x: [it.replace("nowin all", "nowin 2") for it in x], "needs 'all'"),
        (lambda x: [x[0], "game connect4 99x4 connect 4", *x[2:]], "99"),
    ]:
        assert cause in prove("--check", spoil(change), status=1)
    assert "version 2" in prove("--check", spoil(lambda x: ["plyline proof 2", *x[1:]]), status=2)
    assert "unfinished" in prove("--check", UNFINISHED, status=1)
    assert "not connect4 7x6" in prove("--check", SAMPLE, "--game", "connect4", status=1)


def test_a_false_leaf_is_found_by_either_solver_and_a_sample_says_what_it_left_out(prove):
    claims = ["outcome win", "5/5/5/5 X win 2", "5/5/5/2X2 O loss leaf", "end 2"]
    false, pons = spoil(lambda x: x[:3] + claims), f'{OWN_SOLVER} "connect4 5x4"'
    for solver in ([], ["--solver", pons]):
        assert "the solver disagrees" in prove("--check", false, *solver, status=1)
    assert "NOT checked: 1 of the 1 leaves" in prove("--check", false, "--sample", 0)
    said = prove("--check", SAMPLE, "--sample", 3, "--seed", 7, "--solver", pons)
    assert "3 random leaves (--seed 7)" in said and "NOT checked" in said
    silent = f'"{sys.executable}" -S -c pass'
    assert "gave no score" in prove("--check", SAMPLE, "--solver", silent, status=2)


def single_leaf(game, position, board, outcome):
    lines = ["plyline proof 1", f"game {game}", f"position {position}", f"outcome {outcome}"]
    return spoil(lambda _: [*lines, f"{board} {outcome} leaf", "end 1"])


@pytest.mark.parametrize("other", ["7x6", "6x4", "5x5", "4x4", "5x3", "5x4 connect 3"])
def test_the_solver_of_another_board_vouches_for_nothing(prove, other):
    false = single_leaf("connect4 5x4 connect 4", "startpos", "5/5/5/5 X", "win")
    solver = f'{OWN_SOLVER} "connect4 {other}"'
    said = prove("--check", false, "--solver", solver, "--book", "b", status=2)
    assert "is no solver of connect4 5x4" in said and not Path("b").exists()


@pytest.mark.parametrize(
    ("game", "other"),
    [("5x4 connect 5", "5x4"), ("5x4 connect 4", "5x4 connect 5"), ("3x3 connect 4", "3x4")],
)
def test_a_solver_must_play_the_very_game_even_where_the_leaves_agree(prove, game, other):
    prove("--game", f"connect4 {game}", "--out", "p")
    assert last(prove("--check", "p", "--solver", f'{OWN_SOLVER} "connect4 {game}"')) == "draw"
    said = prove("--check", "p", "--solver", f'{OWN_SOLVER} "connect4 {other}"', status=2)
    assert "is no solver of" in said


COUNTING = """import subprocess, sys
for line in subprocess.run(sys.argv[1:], stdout=subprocess.PIPE, text=True).stdout.splitlines():
    print(line and line + " 57 3")"""


@pytest.mark.parametrize("layout", ["score", "every column", "score and counts"])
def test_three_numbers_on_three_columns_are_read_as_the_solver_means_them(prove, layout):
    game = "connect4 3x4 connect 3"
    solver = f'{OWN_SOLVER} "{game}"' + " --all" * (layout == "every column")
    if layout == "score and counts":
        Path("counting.py").write_text(COUNTING, encoding="utf-8")
        solver = f'"{sys.executable}" -S counting.py {solver}'
    wins_in_the_last_column = game, "2 1 2 1", "3/3/1OX/1OX X"
    true = single_leaf(*wins_in_the_last_column, "win")
    assert last(prove("--check", true, "--solver", solver)) == "win"
    false = single_leaf(*wins_in_the_last_column, "loss")
    assert "the solver disagrees" in prove("--check", false, "--solver", solver, status=1)


def test_no_outcome_or_book_comes_from_a_file_that_was_not_checked(prove):
    words = ["--game", "connect4 5x4", "--out", "p", "--book", "b"]
    spoil(lambda x: [*x[:3], "outcome win", *x[4:]])
    assert "the outcome needs 'win'" in prove(*words, status=1)
    single_leaf("connect4 5x4 connect 4", "startpos", "5/5/5/5 X", "win")
    assert "the solver disagrees" in prove(*words, status=1)
    said = prove("--check", "p", "--sample", 0, "--book", "b", status=2)
    assert "no book was written" in said

    head = UNFINISHED.read_text(encoding="utf-8").partition('"facts"')[0]
    for reason, status, cause in [('"2",[]', 2, "make no proof"), ("null,null", 1, "disagrees")]:
        forged = f'{head}"facts":[["5/5/5/5 X","win",true,{reason}]]}}\n'
        Path("p").write_text(forged, encoding="utf-8")
        assert cause in prove(*words, status=status)
    assert not Path("b").exists()


@pytest.mark.parametrize("library", [gzip, lzma, bz2])
def test_a_compressed_proof_is_checked_as_it_is(prove, library):
    packed = library.compress(SAMPLE.read_bytes())
    Path("p").write_bytes(packed)
    assert last(prove("--check", "p")) == "draw"
    assert last(prove("--game", "connect4 5x4", "--out", "p")) == "draw"
    assert Path("p").read_bytes() == packed
    for damaged in (packed[:-3], packed[:40] + b"?" + packed[41:]):
        Path("p").write_bytes(damaged)
        assert "is no proof" in prove("--check", "p", status=1)


def test_the_stored_samples_open_however_they_were_saved(prove):
    text = "# A title\n\n" + SAMPLE.read_text(encoding="utf-8").upper().replace(" ", "\t")
    Path("p").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert last(prove("--check", "p")) == "draw"
    shutil.copy(UNFINISHED, "q")
    said = prove("--game", "connect4 5x4", "--out", "q")
    assert "going on after 3 jobs" in said and last(said) == "draw"
    Path("notes").write_text("Not a proof\n", encoding="utf-8")
    assert "left as it is" in prove("--out", "notes", status=2)


def test_it_goes_on_after_a_kill_of_an_engine_a_worker_and_the_command(prove):
    def await_jobs(process):
        wanted = line_count("p") + 5
        wait_until(lambda: line_count("p") >= wanted or process.poll() is not None)

    with running(command(f"{LONG} --jobs 2"), stderr=subprocess.DEVNULL) as process:
        await_jobs(process)
        own_engines()[0].kill()
        await_jobs(process)
        wait_until(own_engines)[0].parent().kill()
        await_jobs(process)
        assert process.poll() is None
    wait_until(lambda: not own_engines())
    kept = line_count("p")
    done = run(LONG.replace("--nodes 10", "--jobs 2"))
    assert f"going on after {kept} jobs" in done.stderr and last(done.stdout) == "loss"
    assert last(prove("--check", "p")) == "loss"


STOPPING = """
import os, threading
from plyline.jobs.executor import open_executor

def wait_for_stop(kit, seconds):
    stopped = threading.Event()
    with kit.stoppable(stopped.set):
        return stopped.wait(seconds), os.getpid()

if __name__ == "__main__":
    with open_executor(2, None) as executor:
        one, two = executor.workers()
        first, other = executor.start(one, wait_for_stop, 60), executor.start(two, wait_for_stop, 0)
        executor.stop(one)
        print(first.result()[0], other.result()[0])
        executor.stop(one)
        was_stopped, process = executor.start(one, wait_for_stop, 0.05).result()
        print(was_stopped, process == first.result()[1], process == other.result()[1])
"""


def test_a_task_goes_to_its_worker_and_a_stop_reaches_only_the_task_that_it_was_meant_for():
    Path("stopping.py").write_text(STOPPING, encoding="utf-8")
    said = subprocess.check_output([sys.executable, "stopping.py"], text=True, timeout=PATIENCE)
    assert said.splitlines() == ["True False", "False True False"]


def test_the_expected_outcome_is_tried_first_and_a_wrong_one_changes_no_result(prove):
    for expected in ("win", "draw", "loss"):
        assert Guide(Tree("6/6/6/6 X"), expected).hope()[0] == expected
        words = ["--out", expected, "--nodes", 30, "--expect", expected]
        assert last(prove("--game", "connect4 6x4", *words)) == "loss"


def test_the_moves_of_another_height_are_tried_first_and_bad_ones_change_no_result(prove):
    # Columns 0 and 1 both win this board, and a proof keeps to the one that its pattern has.
    for move, after in enumerate(["3X O", "1X2 O"]):
        lines = ["game connect4 4x3 connect 3", "position startpos", "outcome win"]
        lines += [f"4/4/4 X win {move}", f"4/4/{after} loss leaf", "end 2"]
        Path("like").write_text("\n".join(["plyline proof 1", *lines]), encoding="utf-8")
        words = ["--like", "like", "--nodes", 1, "--game"]
        assert last(prove(*words, "connect4 4x5 connect 3", "--out", move)) == "win"
        assert f"4/4/4/4/{after} loss" in Path(str(move)).read_text(encoding="utf-8")
    assert last(prove(*words, "connect4 4x4", "--out", "drawn")) == "draw"
    Path("like").write_text("plyline proof 1", encoding="utf-8")
    assert "like is no proof" in prove(*words, "connect4 4x4", "--out", "p", status=2)


def test_with_its_book_the_engine_keeps_the_value_without_time_to_think(prove):
    prove("--game", "connect4 6x4", "--out", "p", "--book", "b.book", "--cut", 30)
    chance = random.Random(2)
    with Engine("connect4 6x4", options={"BookPath": "b.book"}) as engine:
        for _ in range(10):
            engine.new_game()
            while not engine.is_over():
                mine = not engine.p1_to_move()
                limit = Limit(nodes=1 if len(engine.moves) < 4 else 5000)
                engine.move(
                    engine.play(limit).move if mine else chance.choice(engine.legal_moves())
                )
            assert engine.result() == "p2win"


def test_the_nodes_left_are_foretold_and_shown(capsys, monkeypatch):
    setting = Setting(Game.parse("connect4 6x7"), (("Hash", "16"),))
    growth, foretold = Growth("6/6/6/6/6/6/6 X", setting, Sizes(1_000, None), None), {}

    def clock():
        """A second for each look, so that the lines don't depend on the machine."""
        foretold[growth.effort.nodes] = growth.nodes_left()
        return len(foretold)

    monkeypatch.setattr("plyline.prove.status.time", SimpleNamespace(monotonic=clock))
    with open_executor(1, None) as executor:
        assert run_showing(growth, executor) == "win"
    total = growth.effort.nodes
    errors = [left / (total - done) for done, left in foretold.items() if 0.1 < done / total < 0.9]
    assert 1 / 8 < statistics.geometric_mean(errors) < 8 and growth.nodes_left() == 0
    shares = re.findall(r"about (\d+)% done, \d+ \w+ left", capsys.readouterr().err)
    assert int(shares[0]) < int(shares[-1]) < 100


def test_trial_games_choose_the_first_question_and_a_resumed_run_keeps_them(prove, monkeypatch):
    head = UNFINISHED.read_text(encoding="utf-8").partition('"facts"')[0]
    for winner, hope in ((1, "win"), (-1, "loss")):
        votes = f'{head}"facts":[],"trial":[{winner},30000,0.05]}}\n' * 3
        Path("p").write_text(UNFINISHED.read_text(encoding="utf-8") + votes, encoding="utf-8")
        said = prove("--game", "connect4 5x4", "--out", "p")
        assert f"trying for a {hope}" in said and last(said) == "draw"

    monkeypatch.setattr("plyline.prove.trials._FIRST_AFTER", 1)
    monkeypatch.setattr("plyline.prove.trials._SHARE", 4)
    for game, board, favourite in [("8x4", "8/8/8/8 X", -1), ("7x6", "7/7/7/7/7/7 X", 1)]:
        setting = Setting(Game.parse(f"connect4 {game}"), (("Hash", "16"),))
        growth = Growth(board, setting, Sizes(None, None), None)
        with open_executor(1, None) as executor:
            any(growth.guide.poll.favourite for _ in growth.steps(executor))
        assert growth.guide.poll.favourite == favourite


def test_an_estimate_is_exact_for_a_small_proof_and_far_beyond_its_sample_for_a_large_one(prove):
    def estimate(game):
        said = prove("--estimate", "--game", game, "--seconds", 0.01)
        assert "CPU-hours" in last(said)
        return float(re.search(r"about (\S+) nodes", said)[1])

    nodes = re.search(r"took (\S+) nodes", prove("--game", "checkers 8", "--out", "p"))[1]
    assert estimate("checkers 8") == pytest.approx(int(nodes.replace(",", "")), rel=0.05)
    assert estimate("connect4 10x5") > 2e7  # It takes 1e9, and the sample 1e6.


def test_a_game_without_a_mirror_image_is_proved_from_its_description(prove):
    try:
        Game.parse("nim")
    except InputError:
        pytest.skip("the engine is built without nim")
    for stones in (8, 9):  # Whoever leaves a multiple of four wins.
        outcome = "win" if stones % 4 else "loss"
        assert last(prove("--game", f"nim {stones}", "--out", stones, "--leaf", 0)) == outcome
        assert prove("--check", stones).endswith(f"It has no leaves.\n{outcome}\n")
    assert "has no books" in prove("--check", 9, "--book", "b", status=2)


def test_the_manuals_example():
    manual = (ROOT / "scripts/docs/prove.md").read_text(encoding="utf-8")
    lines = re.findall(r"^python -m plyline (.*)", manual.partition("\n## ")[0], re.M)
    said = [last(run(f"{line} --hash 16").stdout) for line in lines]
    assert "CPU-hours" in said[0] and said[1:] == ["win", "win"] and Path("8x5.book").exists()
