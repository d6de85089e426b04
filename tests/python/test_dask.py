"""Each command gives the same results on a real cluster as it does locally."""

import contextlib
import json
import subprocess
import sys
from pathlib import Path

import pytest

from naive import Small
from support import by_number, command, line_count, own_engines, run, running, wait_until

pytestmark = pytest.mark.slow

QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


@pytest.fixture
def cluster():
    """A scheduler's address and its two workers, all on loopback."""
    common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    dask = [sys.executable, "-m", "dask"]
    with contextlib.ExitStack() as stack:
        scheduler = [*dask, "scheduler", *common, "--port", "0", "--scheduler-file", "dask.json"]
        stack.enter_context(running(scheduler, **QUIET))
        wait_until(
            lambda: Path("dask.json").exists() and Path("dask.json").read_text().endswith("}")
        )
        address = json.loads(Path("dask.json").read_text())["address"]
        worker = [*dask, "worker", address, *common, "--nthreads", "1", "--no-nanny"]
        yield address, [stack.enter_context(running(worker, **QUIET)) for _ in range(2)]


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
