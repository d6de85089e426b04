"""Engines and agents in forked workers, and pickled."""

import contextlib
import copy
import multiprocessing
import os
import pickle
import subprocess
import sys

import psutil
import pytest

from plyline import Engine, EngineDied, Limit, kaggle
from support import mock, running, wait_until

forks = pytest.mark.skipif(not hasattr(os, "fork"), reason="this system can't fork")
pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
CONNECTX = {"columns": 7, "rows": 6, "inarow": 4}
inherited = {}


def state(engine):
    return str(engine.game), engine.moves, str(engine.board()), engine.play(Limit(depth=1)).move


def winning_move(column):
    """X has three discs in `column`, which counts from 1."""
    engine, other = inherited["engine"], column % 5 + 1
    engine.set_position([column, other] * 3)
    return engine.pid, int(engine.play(Limit(depth=2)).move)


def inherited_state():
    return state(inherited["engine"])


def agents_move(column, agent=None):
    board = [0] * 42
    for row in (3, 4, 5):
        board[7 * row + column], board[7 * row + (column + 1) % 7] = 1, 2
    return (agent or inherited["agent"])({"board": board, "mark": 1}, CONNECTX)


@pytest.fixture
def used():
    """An engine whose game, options and position are none of them the defaults."""
    with Engine(options={"Notation": "one", "Player": "lookahead", "Lookahead": 0}) as engine:
        engine.new_game("connect4 5x5")
        engine.set_option("Tiebreak", "right")
        engine.move(1, 2)
        yield engine


@forks
def test_each_fork_gets_an_engine_of_its_own_in_the_same_state(used, monkeypatch):
    monkeypatch.setitem(inherited, "engine", used)
    before = state(used)
    assert before == ("connect4 5x5 connect 4", ("1", "2"), "5/5/5/5/XO3 X", "5")
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply(inherited_state) == before

    used.set_option("Lookahead", 2)
    columns = [1, 2, 3, 4, 5] * 40
    with multiprocessing.get_context("fork").Pool(3) as pool:
        pids, moves = zip(*pool.map(winning_move, columns, chunksize=1), strict=True)
    assert list(moves) == columns
    assert used.pid not in pids
    assert state(used)[:3] == before[:3]


@forks
def test_a_fork_neither_ends_nor_reads_its_parents_search(engine):
    def child():
        with pytest.raises(EngineDied, match="parent"):
            analysis.wait()
        engine.close()

    with engine.analyse() as analysis:
        fork = multiprocessing.get_context("fork").Process(target=child)
        fork.start()
        fork.join()
        assert fork.exitcode == 0
        assert analysis.wait().move in engine.legal_moves()


@forks
def test_a_fork_does_not_keep_a_killed_parents_engine_alive():
    script = f"""import os, time, plyline
engine = plyline.Engine(command={mock("stubborn")!r})
pid = engine.pid
if os.fork() == 0:
    print(os.getpid(), pid, flush=True)
time.sleep(600)"""
    with running([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        fork, engine = (psutil.Process(int(pid)) for pid in parent.stdout.readline().split())
        parent.kill()
        wait_until(lambda: not engine.is_running() or engine.status() == psutil.STATUS_ZOMBIE)
        fork.kill()


@pytest.mark.parametrize("duplicate", [lambda x: pickle.loads(pickle.dumps(x)), copy.copy])
def test_a_copy_is_in_the_same_state_and_then_goes_its_own_way(used, duplicate):
    before = state(used)
    with duplicate(used) as other:
        assert state(other) == before
        assert other.pid != used.pid
        other.set_option("Tiebreak", "left")
        other.undo()
    with duplicate(used) as other:
        assert state(other) == state(used) == before
    used.close()
    with pytest.raises(EngineDied, match="closed"):
        duplicate(used).board()


@forks
def test_an_agent_works_in_forks_and_pickled(monkeypatch):
    columns = list(range(7)) * 10
    with contextlib.closing(kaggle.Agent(movetime=200)) as agent:
        monkeypatch.setitem(inherited, "agent", agent)
        assert agents_move(3) == 3
        with multiprocessing.get_context("fork").Pool(3) as pool:
            assert pool.map(agents_move, columns, chunksize=1) == columns
            assert pool.starmap(agents_move, [(0, agent), (6, agent)]) == [0, 6]
        assert agents_move(5) == 5


@pytest.mark.parametrize(
    "options", [{"Notation": "one"}, {"notation": "letter"}, {"Game": "checkers 5"}]
)
def test_an_agent_keeps_to_kaggles_columns_and_board(options):
    with contextlib.closing(kaggle.Agent(options, movetime=200)) as agent:
        assert [agents_move(column, agent) for column in (0, 6)] == [0, 6]
