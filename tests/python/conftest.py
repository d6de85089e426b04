import ctypes
import os
import re
import signal
import subprocess
import uuid

import pytest

from plyline import Engine, engine_path
from support import ROOT, TAG, WINDOWS, command, interrupt, own_processes, running, wait_until

# Fixed once, because each test runs in another folder.
os.environ["PLYLINE_ENGINE"] = str(engine_path().resolve())
os.environ["PYTHONPATH"] = str(ROOT / "scripts")
# A shell's background job ignores Ctrl-C, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
if WINDOWS:
    ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)


@pytest.fixture(autouse=True)
def leaves_no_process(monkeypatch, tmp_path):
    """Every test runs in a folder of its own, and fails if anything it started outlives it."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PLYLINE_TABLES", str(tmp_path / "tables"))
    monkeypatch.setenv(TAG, uuid.uuid4().hex)
    yield
    try:
        wait_until(lambda: not own_processes())
    finally:
        for process in own_processes():
            print("left behind:", process.cmdline())
            process.kill()


@pytest.fixture
def engine():
    with Engine("connect4 7x6") as started:
        yield started


@pytest.fixture
def board():
    """The address of a running `board`."""
    with running(command("board --port 0 --no-browser"), stdout=subprocess.PIPE) as server:
        yield re.search(r"http://\S+", server.stdout.readline())[0]
        interrupt(server) if WINDOWS else server.terminate()
        assert server.wait() == 0
