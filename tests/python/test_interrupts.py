"""Ctrl-C, cancelled calls and callers that share an engine: each answer is its caller's own."""

import asyncio
import contextlib
import itertools
import random
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from naive import Small
from plyline import AsyncEngine, Engine, EngineError, Limit, Verdict
from plyline.client import waiting
from support import ROOT, WINDOWS, mock, wait_until

LINES = [[a, b, c] for a, b, c in itertools.product(range(4), repeat=3)][:30]
HOPELESS = "connect4 20x20"
WIN_IN_ONE = [0, 1, 0, 1, 0, 1]


def value(moves):
    return Small.spell(Small.best([int(move) for move in moves]))


def interrupted(work, at_line):
    """Whether `work` was still running at that line of the client's code."""
    lines = itertools.count()

    def trace(frame, event, _):
        if event == "line" and next(lines) == at_line:
            raise KeyboardInterrupt
        return trace if "plyline/client" in frame.f_code.co_filename.replace("\\", "/") else None

    sys.settrace(trace)
    try:
        work()
    except KeyboardInterrupt:
        return True
    finally:
        sys.settrace(None)
    return False


@pytest.mark.filterwarnings("ignore:coroutine .* was never awaited")
def test_ctrl_c_at_any_line_leaves_the_next_call_right():
    def work():
        engine.set_position("1, 0, 1")
        engine.solve()
        engine.set_option("Notation", "letter")
        engine.move("d")

    chance, at_line, seen = random.Random(1), 0, set()
    with Engine(Small.GAME, options={"Hash": 1}) as engine:
        engine.set_position([0, 1])
        while interrupted(work, at_line := at_line + chance.randint(1, 12)):
            seen.add(moves := engine.moves)
            assert engine.legal_moves()[0] == ("a" if moves[0].isalpha() else "0")
            engine.set_option("Notation", "zero")
            assert str(engine.solve().verdict) == value(engine.moves)
            engine.set_position([0, 1])
    assert seen >= {tuple("01"), tuple("101"), tuple("bab")}


@pytest.mark.skipif(WINDOWS, reason="it has no timer that sends a signal")
def test_signals_at_random_moments():
    script = ROOT / "scripts" / "benchmarks" / "interrupts.py"
    words = [sys.executable, script, "--interrupts", "60"]
    done = subprocess.run(words, text=True, capture_output=True, check=True)
    assert "60 interrupts: 0 wrong" in done.stdout and "never awaited" not in done.stderr


def test_threads_get_their_own_answers_or_an_error():
    everyone_has_set = threading.Barrier(len(LINES))

    def in_two_calls(moves):
        engine.set_position(moves)
        everyone_has_set.wait()
        with contextlib.suppress(EngineError):
            return str(engine.solve().verdict) == value(moves)

    with Engine(Small.GAME) as engine, ThreadPoolExecutor(len(LINES)) as pool:
        solutions = pool.map(lambda moves: engine.solve(position=moves), LINES)
        assert [str(x.verdict) for x in solutions] == [value(moves) for moves in LINES]
        assert engine.moves == ()
        assert [x for x in pool.map(in_two_calls, LINES) if x is not None] == [True]


def test_a_thread_does_not_wait_past_its_timeout_for_another():
    with ThreadPoolExecutor() as pool, Engine(HOPELESS) as engine:
        pool.submit(engine.solve)
        wait_until(lambda: "> solve" in engine.last_lines())
        with pytest.raises(EngineError, match="busy"):
            engine.play(timeout=0.01)
        assert engine.is_alive


@pytest.fixture(params=["native", "as on Windows"])
def system(request, monkeypatch):
    """Windows relays each pipe to a socket, and its loop can't watch those."""
    if request.param != "native":
        monkeypatch.setattr(waiting, "pollable", waiting.relayed)
        monkeypatch.setattr(asyncio.SelectorEventLoop, "add_reader", unable)


def unable(*_):
    raise NotImplementedError


def test_tasks_take_turns_and_a_cancelled_one_is_drained(system):
    async def main():
        async with AsyncEngine(Small.GAME) as engine:
            solutions = await asyncio.gather(*(engine.solve(position=x) for x in LINES))
            assert [str(x.verdict) for x in solutions] == [value(moves) for moves in LINES]
            assert await engine.solve_many(LINES * 300) == await engine.solve_many(LINES) * 300

            await engine.new_game(HOPELESS)
            pid = engine.pid
            for endless in (engine.solve, lambda: engine.play(Limit(movetime=10**7))):
                with pytest.raises(asyncio.TimeoutError):
                    await asyncio.wait_for(endless(), 0.05)
                assert (await engine.solve(position=WIN_IN_ONE)).verdict == Verdict("win", 1)

            async with await engine.analyse(position=[9]) as analysis:
                async for info in analysis:
                    if info.depth == 2:
                        analysis.stop()
                assert (await analysis.wait()).move in await engine.legal_moves()
            assert (engine.pid, engine.moves) == (pid, ())

    asyncio.run(main())


def test_a_blocking_engine_works_inside_a_running_loop(system):
    async def notebook():
        with Engine("connect4") as engine:
            return engine.play(Limit(depth=1), position="0, 1, 0, 1, 0, 1").move

    assert asyncio.run(notebook()) == "0"


def test_an_answer_that_is_printed_twice_counts_once():
    with Engine(command=mock("echo")) as engine:
        moves = [engine.play(position=[0] * 6 * full).move for full in (0, 1, 0, 1)]
    assert moves == list("0101")
