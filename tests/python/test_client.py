import doctest
import gc
import itertools
import subprocess
import sys
import threading
import time

import psutil
import pytest

import plyline
from plyline import (
    Board,
    Engine,
    EngineDied,
    EngineError,
    EngineNotFound,
    EngineTimeout,
    Game,
    Info,
    Limit,
    ProtocolError,
    Score,
    Verdict,
)
from support import WINDOWS, mock, own_processes, running, wait_until

WIN_IN_ONE = [0, 1, 0, 1, 0, 1]
TEACHING_BOARD = "7/7/4X2/1O2O2/1XX1X2/1XO1OO1"


def test_the_example_in_the_package_works():
    assert doctest.testmod(plyline) == (0, 2)


def test_every_public_name_is_there():
    assert all(getattr(plyline, name).__name__ == name for name in plyline.__all__)
    calls = {name for name in dir(plyline.AsyncEngine) if name[0] != "_"}
    assert calls - set(dir(Engine)) == {"start"}


def test_a_game_is_played_to_its_end(engine):
    engine.set_position(WIN_IN_ONE)
    assert engine.game == Game.parse("connect4")
    assert (engine.game.columns, engine.game.rows, engine.game.connect) == (7, 6, 4)
    assert engine.effects()["1"] == (None, (2, 1), (), ())
    assert engine.actions() == ((7,), {str(column): column for column in range(7)})
    assert (engine.result(), engine.is_over(), engine.p1_to_move()) == (None, False, True)
    played = engine.play(Limit(depth=3))
    assert (played.move, played.info.score) == ("0", Score(mate=1, proven="win"))
    assert engine.best_move() == "0"

    engine.move(played.move)
    assert (engine.result(), engine.reason(), engine.legal_moves()) == ("p1win", "line", [])
    assert sorted(engine.winning_line()) == [(2, 0), (3, 0), (4, 0), (5, 0)]
    assert engine.play(Limit(depth=1)).move is None
    engine.undo()
    assert engine.legal_moves() == list("0123456")


def test_solve_scores_perft_and_eval(engine):
    assert sum(engine.perft(4).values()) == 7**4
    assert isinstance(engine.evaluate(), int)
    engine.set_position(f"{TEACHING_BOARD} X")
    assert list(engine.scores(3).values()) == [0, 0, 0, 100, 0, 0, 0]

    engine.set_position("115633404226")
    solution = engine.solve(all_moves=True)
    outcomes = [verdict.outcome for verdict in solution.moves.values()]
    assert outcomes == ["loss", "draw", "loss", "win", "win", "loss", "draw"]
    assert solution.verdict == solution.moves["3"] == Verdict("win", 17)
    assert engine.solve(weak=True).verdict == Verdict("win")

    engine.new_game("connect4 12x12")
    assert engine.solve(Limit(nodes=100)).verdict == Verdict("unknown")


def test_a_solve_that_is_cut_short_says_what_it_proved(engine):
    engine.set_option("Book", False)
    spans = set()
    for nodes in (2**power for power in itertools.count()):
        engine.new_game()
        engine.set_position("115633404226")
        solution = engine.solve(Limit(nodes=nodes))
        if solution.verdict.outcome != "unknown":
            break
        assert solution.at_least.rank() <= Verdict("win", 17).rank() <= solution.at_most.rank()
        spans.add((solution.at_least, solution.at_most))
    assert len(spans) > 1
    assert (solution.at_least, solution.at_most) == (None, None)


def test_checkers():
    with Engine("checkers 3") as engine:
        engine.move("0,1-1,1")
        assert (engine.removed("2,0-1,0"), engine.removed("2,0-1,0")) == ((1, 0), (1, 0))
        engine.move("2,0-1,0")
        assert engine.board() == Board(("H.H", ".H.", ".CC"), "H")
        assert engine.removed("0,0-1,0") is None
        engine.set_position([[1, 0, 0], [0, 0, 0], [0, 0, 2]], side="C")
        assert str(engine.board()) == "H2/3/2C C"


@pytest.mark.parametrize(
    "position",
    [
        [3, 3, 4],
        ["3", "3", "4"],
        "334",
        "3, 3, 4",
        "d d e",
        "7/7/7/7/3O3/3XX2 O",
        "7/7/7/7/7/3X3 O moves 3 4",
        Board.parse("7/7/7/7/3O3/3XX2 O"),
        [[0] * 7] * 4 + [[0, 0, 0, 2, 0, 0, 0], [0, 0, 0, 1, 1, 0, 0]],
        ["......."] * 4 + ["...O...", "...XX.."],
    ],
)
def test_a_board_is_given_as_moves_text_or_a_grid(engine, position):
    engine.set_position(position)
    assert str(engine.board()) == "7/7/7/7/3O3/3XX2 O"


def test_undo_takes_back_one_of_packed_moves_in_any_notation(engine):
    engine.set_position("334")
    engine.set_option("Notation", "one")
    engine.undo()
    assert (engine.moves, str(engine.board())) == (("4", "4"), "7/7/7/7/3O3/3X3 X")


@pytest.mark.parametrize(
    "mistake",
    [
        lambda engine: engine.move(2, 9),
        lambda engine: engine.move(33),
        lambda engine: engine.set_position([True, False]),
        lambda engine: engine.set_position("0000000"),
        lambda engine: engine.set_position("3/3/3 X"),
        lambda engine: engine.new_game("chess"),
        lambda engine: engine.set_option("Hash", -1),
        lambda engine: engine.play(Limit(searchmoves=[9])),
    ],
)
def test_a_refusal_changes_nothing(engine, mistake):
    engine.set_position(WIN_IN_ONE)
    with pytest.raises(EngineError):
        mistake(engine)
    assert engine.play(Limit(depth=2)).move == "0"
    assert len(engine.moves) == 6


@pytest.mark.parametrize("line", ["move 3", "Newgame nim", "setoption name Notation value one"])
def test_a_raw_command_cannot_put_the_engine_at_odds_with_its_client(engine, line):
    with pytest.raises(ValueError, match="would change"):
        engine.command(line)
    engine.move(1)
    assert str(engine.board()) == "7/7/7/7/7/1X5 O"


def test_a_number_is_never_read_as_packed_moves():
    with Engine("connect4 10x4") as engine, pytest.raises(EngineError, match="no column 10"):
        engine.move(10)


def test_an_argument_cannot_carry_a_second_command(engine):
    with pytest.raises(ValueError, match="one line"):
        engine.set_option("Hash", "1\nquit")
    assert engine.legal_moves()


def test_analysis_streams_until_it_is_stopped(engine):
    engine.new_game("connect4 9x9")
    with engine.analyse() as analysis:
        depths = []
        for info in analysis:
            if info.score and info.pv:
                depths.append(info.depth)
            if len(depths) == 4:
                analysis.stop()
        result = analysis.wait()
    assert depths[:4] == [1, 2, 3, 4]
    assert result.info.pv[0] == result.move


def test_analysis_is_stopped_by_another_thread_or_by_the_next_call(engine):
    analysis = engine.analyse()
    threading.Timer(0.05, analysis.stop).start()
    assert list(analysis)
    assert analysis.wait().move in engine.legal_moves()

    engine.analyse()
    engine.set_position(WIN_IN_ONE)
    assert engine.play(Limit(depth=2)).move == "0"


def test_quick_calls_and_long_work_can_take_turns(engine):
    """The engine hands the reading of commands from thread to thread between the two."""
    for turn in range(60):
        with engine.analyse():
            time.sleep(turn % 4 / 1000)
        for _ in range(turn % 3):
            engine.set_position(WIN_IN_ONE)
            assert engine.solve().verdict == Verdict("win", 1)


def test_pondering(engine):
    engine.set_option("Ponder", True)
    analysis = engine.analyse(Limit(depth=4), ponder=True)
    analysis.ponderhit()
    result = analysis.wait()
    assert (result.move, result.ponder) == result.info.pv[:2]


def test_a_late_engine_and_a_dead_one_are_told_apart():
    with Engine("connect4 20x20") as engine:
        with pytest.raises(EngineTimeout):
            engine.solve(timeout=0.1)
        assert not psutil.pid_exists(engine.pid)
    with Engine() as engine:
        psutil.Process(engine.pid).kill()
        with pytest.raises(EngineDied, match="status 15" if WINDOWS else "signal 9"):
            engine.play()
        with pytest.raises(EngineDied):
            engine.result()
    with pytest.raises(EngineNotFound):
        Engine(command="./no-such-engine")
    with pytest.raises(EngineTimeout):
        Engine(command=mock("mute"), timeout=0.2)


@pytest.mark.parametrize(
    ("behaviour", "failure", "words"),
    [
        ("crash", EngineDied, "out of cheese"),
        ("orphan", EngineDied, "status 4"),
        ("flood", ProtocolError, "no answer"),
        ("flood-stderr", ProtocolError, "no answer"),
        ("long-line", ProtocolError, "a line of over"),
    ],
)
def test_failures_come_with_their_cause(behaviour, failure, words):
    with Engine(command=mock(behaviour)) as engine, pytest.raises(failure, match=words):
        engine.play()


def test_it_drives_another_ugi_engine():
    with Engine("connect4", command=mock("noisy"), options={"Big Idea": False}) as engine:
        assert (engine.name, engine.author, engine.options) == (
            "Mock",
            "Tests",
            {"Big Idea": "true"},
        )
        engine.set_position([0] * 6)
        engine.move(1)
        assert not engine.p1_to_move()
        assert engine.play(Limit(movetime=10)).move == "1"


def test_no_process_outlives_an_exception_or_its_object():
    with pytest.raises(KeyError), Engine(command=mock("stubborn")):
        raise KeyError
    assert not own_processes()
    Engine()
    gc.collect()
    assert not own_processes()


def test_no_process_outlives_a_killed_client():
    script = f"import plyline; plyline.Engine(command={mock('family')!r}).play()"
    with running([sys.executable, "-c", script], stdout=subprocess.DEVNULL) as client:
        wait_until(lambda: any("mute" in process.cmdline() for process in own_processes()))
        client.kill()
    wait_until(lambda: not own_processes())


def test_info_lines_of_any_engine_are_read():
    line = "info depth 3 tthits 9 score cp 0 wdl 0 1000 0 nodes x time 5 pv 3 4"
    assert Info.parse(line) == Info(depth=3, time=5, score=Score(0, None, "draw"), pv=("3", "4"))
    assert Info.parse("info string time 5 pv 3") == Info(text="time 5 pv 3")


@pytest.mark.parametrize(
    ("fields", "proven", "pv"),
    [
        ("cp 950 wdl 1000 0 0 pv 3", None, ("3",)),
        ("cp -950 wdl 0 0 1000 pv", None, ()),
        ("mate -2 wdl 1000 0 0 pv 3", None, ("3",)),
        ("mate 2 upperbound wdl 1000 0 0 pv 3", None, ("3",)),
        ("mate -2 wdl 0 0 1000 pv d e nodes 7 time 2", "loss", ("d", "e")),
        ("cp 5 pv 0,1-1,1 2,0-1,0 tthits 9 nodes 7", None, ("0,1-1,1", "2,0-1,0")),
        ("cp 5\tpv\te2e4 pass string pv 4", None, ("e2e4", "pass")),
    ],
)
def test_an_estimate_is_no_proof_and_a_field_is_no_move(fields, proven, pv):
    info = Info.parse(f"info score {fields}")
    assert (info.score.proven, info.pv) == (proven, pv)
    assert info.nodes == (7 if "nodes" in fields else None)


def scripted(*lines):
    """An engine that answers `go` with these lines, and tells where it runs and what it heard."""
    script = f"""import os, sys
for line in sys.stdin:
    if line.strip() in ("uci", "ugi"):
        print("id name", os.path.basename(os.getcwd()))
        print(line.strip() + "ok")
    if line.startswith("isready"):
        print("readyok")
    if line.startswith("go"):
        print("heard", line, file=sys.stderr, flush=True)
        print(*{lines!r}, sep="\\n")
    sys.stdout.flush()"""
    return [sys.executable, "-S", "-c", script]


def test_only_plyline_is_believed_about_a_draw():
    with Engine(command=scripted("info score cp 0 wdl 0 1000 0 pv 3", "bestmove 3")) as other:
        assert other.play().info.score == Score(cp=0)
        assert [info.score for info in other.analyse(Limit(depth=1))] == [Score(cp=0)]
    with Engine("connect4 4x4") as engine:
        assert engine.play(Limit(nodes=10**7)).info.score == Score(cp=0, proven="draw")


def test_a_uci_engine_in_a_folder_of_its_own(tmp_path):
    (tmp_path / "home").mkdir()
    with Engine(command=scripted("bestmove 3"), protocol="uci", cwd="home") as engine:
        engine.new_game()
        assert (engine.name, engine.play(Limit(p1time=5, p2inc=6)).move) == ("home", "3")
        assert {"> ucinewgame", "! heard go wtime 5 binc 6"} <= set(engine.last_lines())


def test_an_engine_that_never_reads_does_not_block_us():
    command = [sys.executable, "-S", "-c", "import time; print('ugiok\\nreadyok'); time.sleep(99)"]
    with Engine(command=[command[0], "-u", *command[1:]]) as engine, pytest.raises(EngineTimeout):
        engine.play(Limit(searchmoves=["3"] * 200_000), timeout=0.2)
