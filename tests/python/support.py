"""Runs the commands as a user does, and watches their processes."""

import contextlib
import ctypes
import json
import os
import shlex
import signal
import subprocess
import sys
import time
from collections import Counter
from html.parser import HTMLParser
from pathlib import Path

import psutil

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
TAG = "PLYLINE_TEST_TAG"
WINDOWS = sys.platform == "win32"
WINE = WINDOWS and hasattr(ctypes.windll.ntdll, "wine_get_version")
PATIENCE = 300 if WINE else 90
# Windows sends it only to the sender's own console.
PRESS_CTRL_C = """import ctypes, sys
kernel = ctypes.windll.kernel32
kernel.FreeConsole()
assert kernel.AttachConsole(int(sys.argv[1]))
kernel.SetConsoleCtrlHandler(None, True)
assert kernel.GenerateConsoleCtrlEvent(0, 0)"""


def command(line, *more):
    return [sys.executable, "-m", "plyline", *shlex.split(line), *map(str, more)]


def run(line, *more, status=0, typed=None):
    done = subprocess.run(
        command(line, *more), capture_output=True, text=True, input=typed, timeout=PATIENCE
    )
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr.replace("! Traceback", "")  # That one is a player's.
    return done


@contextlib.contextmanager
def running(words, **options):
    """The process has a group or a console of its own, for `interrupt`."""
    if WINDOWS:
        options["creationflags"] = subprocess.CREATE_NO_WINDOW
    with subprocess.Popen(words, text=True, **{"start_new_session": True, **options}) as process:
        try:
            yield process
        finally:
            process.kill()


def interrupt(process):
    """Ctrl-C as from the keyboard, so its workers get it too."""
    if WINDOWS:
        subprocess.run([sys.executable, "-S", "-c", PRESS_CTRL_C, str(process.pid)], check=True)
    else:
        os.killpg(process.pid, signal.SIGINT)


def mock(behaviour):
    return shlex.join([sys.executable, "-S", str(HERE / "mock_player.py"), behaviour])


def records(path):
    return [json.loads(line) for line in Path(path).read_text("utf-8").splitlines()]


def by_number(path):
    return sorted(records(path), key=lambda game: game["number"])


def line_count(path):
    return Path(path).read_bytes().count(b"\n") if Path(path).exists() else 0


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return value


def own_processes():
    """The live processes that the current test started, however many parents ago."""
    found = []
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error):
            if process.environ().get(TAG) == os.environ[TAG] and process.pid != os.getpid():
                found += [process] if "conhost.exe" not in str(process.cmdline()) else []
    return found


def own_engines():
    found = []
    for process in own_processes():
        with contextlib.suppress(psutil.Error):
            if process.cmdline()[:1] == [os.environ["PLYLINE_ENGINE"]]:
                found.append(process)
    return found


class Page(HTMLParser):
    @classmethod
    def read(cls, path):
        return cls(Path(path).read_text(encoding="utf-8"))

    def __init__(self, source):
        super().__init__()
        self.tags, self.attributes, self.text = Counter(), set(), ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags[tag] += 1
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, data):
        self.text += data
