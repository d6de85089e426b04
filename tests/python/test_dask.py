"""Each command gives the same results on a real cluster as it does locally."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from naive import Small
from support import (
    PATIENCE,
    ROOT,
    WINDOWS,
    by_number,
    command,
    interrupt,
    line_count,
    own_engines,
    run,
    running,
    wait_until,
)

pytestmark = pytest.mark.slow

QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
DASK = [sys.executable, "-m", "dask"]
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
LABEL = "label --generate 3 --plies 30 --scheduler"


@contextlib.contextmanager
def scheduler(**options):
    words = [*DASK, "scheduler", *LOOPBACK, "--port", "0", "--scheduler-file", "dask.json"]
    with running(words, **QUIET, **options):
        wait_until(
            lambda: Path("dask.json").exists() and Path("dask.json").read_text().endswith("}")
        )
        yield json.loads(Path("dask.json").read_text())["address"]


def worker(address, **options):
    words = [*DASK, "worker", address, *LOOPBACK, "--nthreads", "1", "--no-nanny"]
    return running(words, **QUIET, **options)


def without_the_package():
    return os.environ | {"PYTHONPATH": ""}


@pytest.fixture
def cluster():
    """A scheduler's address and its two workers, all on loopback."""
    with scheduler() as address, worker(address) as first, worker(address) as second:
        yield address, [first, second]


def test_it_says_that_it_waits_for_workers_and_why_one_is_unfit():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with scheduler() as address:
        with running(command(LABEL, address), **pipes) as label:
            assert f"dask worker {address}" in label.stderr.readline()
            with worker(address):
                assert label.communicate(timeout=PATIENCE)[0].count("\n") == 3
        for environment, words in [
            (without_the_package(), "No module named 'plyline'"),
            (os.environ | {"PLYLINE_ENGINE": "/nowhere"}, "no engine at /nowhere"),
        ]:
            with worker(address, env=environment):
                said = run(LABEL, address, status=2).stderr
                assert "the worker at tcp://127.0.0.1" in said and words in said


def test_a_scheduler_without_the_package_is_named():
    with scheduler(env=without_the_package()) as address:
        assert f"scheduler at {address}: No module" in run(LABEL, address, status=2).stderr


def test_a_scheduler_of_another_release_is_named():
    shutil.copytree(ROOT / "scripts" / "plyline", "other/plyline")
    Path("other/plyline/newer.py").write_text("NEW = True")
    with scheduler(env=os.environ | {"PYTHONPATH": str(Path("other").resolve())}) as address:
        said = run(LABEL, address, status=2).stderr
        assert f"scheduler at {address}: its plyline is another release" in said


@pytest.mark.skipif(WINDOWS, reason="there is no SIGSTOP")
def test_a_frozen_worker_holds_up_neither_a_proof_nor_ctrl_c(cluster):
    address, workers = cluster
    prove = f"prove --game 'connect4 8x4' --out p --hash 4 --scheduler {address}"
    with running(command(f"{prove} --nodes 10"), **QUIET) as prover:
        wait_until(lambda: line_count("p") > 5 and len(own_engines()) == 2)
        workers[0].send_signal(signal.SIGSTOP)
        wanted = line_count("p") + 50
        wait_until(lambda: line_count("p") > wanted)
        interrupt(prover)
        assert prover.wait(PATIENCE) == 130
    assert run(prove).stdout.endswith("\nloss\n")


def test_results_equal_the_local_ones_even_if_a_worker_is_killed(cluster):
    address, workers = cluster
    # The player notes its process, and stalls while the file `hold` exists.
    Path("bot.py").write_text(
        "import os, random, time\n"
        "def move(turn):\n"
        "    open(f'{os.getpid()}.pid', 'w').close()\n"
        "    while os.path.exists('hold') and os.path.getsize('remote.jsonl'):\n"
        "        open(f'{os.getppid()}.stalled', 'w').close()\n"
        "        time.sleep(0.02)\n"
        "    return random.choice(turn.legal_moves)\n"
    )
    Path("hold").touch()
    match = "match --player 'plyline Hash=1' --player py:bot.py:move --depth 3 --games 30"
    with running(command(f"{match} --out remote.jsonl --scheduler {address}"), **QUIET) as referee:
        victim = wait_until(lambda: [w for w in workers if Path(f"{w.pid}.stalled").exists()])[0]
        assert 0 < line_count("remote.jsonl") < 30
        victim.kill()
        Path("hold").unlink()
        assert referee.wait() == 0
    assert len(list(Path().glob("*.pid"))) <= 2, "each worker keeps its players between games"
    run(f"{match} --out local.jsonl")
    assert by_number("remote.jsonl") == by_number("local.jsonl")

    Path("in.txt").write_text(
        "".join(f"{a}{b}{c}\n" for a in "0123" for b in "0123" for c in "012")
    )
    for line in (
        "label in.txt --all",
        "label --generate 200",
        "grade --player py:bot.py:move --positions 12",
        "grade in.txt",
    ):
        line += f" --game '{Small.GAME}'"
        assert run(f"{line} --scheduler {address}").stdout == run(line).stdout
    wait_until(lambda: not own_engines())
    assert any(w.poll() is None for w in workers)


def test_a_proof_goes_on_after_a_worker_and_then_the_command_are_killed(cluster):
    address, workers = cluster
    prove = f"prove --game 'connect4 8x4' --out p --hash 4 --scheduler {address}"
    with running(command(f"{prove} --nodes 10"), **QUIET):
        wait_until(lambda: line_count("p") > 5 and len(own_engines()) == 2)
        workers[0].kill()
        wanted = line_count("p") + 10
        wait_until(lambda: line_count("p") > wanted)
    done = run(prove)
    assert "going on after" in done.stderr and done.stdout.endswith("\nloss\n")
    assert run(f"prove --check p --hash 4 --scheduler {address}").stdout.endswith("\nloss\n")
