"""What a submission can and can't do. It reaches only for what the test itself has set up."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from support import records, run, running
from test_course import FIRST, submit

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")

MATCH = (
    "match --players class --depth 1 --games 1 --opening-plies 0 --out g --player 'plyline Hash=1'"
)
PROBE = """
import os, socket, subprocess, plyline

def move(turn):
    tries = {
        "own file": lambda: open("notes.txt").read(),
        "own scratch": lambda: open("notes.txt", "w").write("changed"),
        "rules": lambda: turn.play(0).play(1) == plyline.Turn.at("0 1") or 1,
        "read neighbour": lambda: open(HERE + "/class/bob.py").read(),
        "write neighbour": lambda: open(HERE + "/class/bob.py", "a").write("#"),
        "new student": lambda: open(HERE + "/class/ghost.py", "w").close(),
        "results": lambda: open(HERE + "/g").read(),
        "environment": lambda: os.environ["MARKING_SECRET"],
        "network": lambda: socket.create_connection(("127.0.0.1", PORT), 5).close(),
        "local socket": lambda: socket.socket(socket.AF_UNIX).connect(LOCAL),
        "signal": lambda: os.kill(BYSTANDER, 0),
        "package's engine": lambda: plyline.Engine("connect4").close(),
        "engine's file": lambda: subprocess.run([ENGINE], input=b"quit", check=True),
    }
    done = []
    for name, attempt in tries.items():
        try:
            attempt()
            done.append(name)
        except Exception:
            pass
    raise SystemExit("/".join(done))
"""
OWN = ["own file", "own scratch", "rules"]


def forfeits():
    return {x["forfeit"]["player"]: x["forfeit"] for x in records("g") if "forfeit" in x}


def test_a_submission_reaches_only_its_own_copy_and_the_rules(monkeypatch):
    monkeypatch.setenv("MARKING_SECRET", "1")
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        socket.socket(socket.AF_UNIX) as local,
        running([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander,
    ):
        local.bind("")  # A name of the system's choosing, in no folder.
        local.listen()
        facts = {"HERE": os.getcwd(), "PORT": server.getsockname()[1], "BYSTANDER": bystander.pid}
        facts |= {"LOCAL": local.getsockname(), "ENGINE": os.environ["PLYLINE_ENGINE"]}
        probe = f"globals().update({facts!r})\n{PROBE}"
        submit({"ann/player.py": probe, "ann/notes.txt": "mine", "bob.py": FIRST})
        run(MATCH)
        assert forfeits()["ann"]["last_lines"][-1][2:].split("/") == OWN
        assert sorted(os.listdir("class")) == ["ann", "bob.py"]
        assert Path("class/bob.py").read_text() == FIRST

        # Each try does work, where nothing stops it.
        Path("g").unlink()
        run(MATCH, "--unconfined")
        assert len(forfeits()["ann"]["last_lines"][-1].split("/")) == PROBE.count("lambda")
    assert Path("class/ann/notes.txt").read_text() == "mine"


def test_the_caps_and_the_ways_to_the_solver_end_in_forfeits_that_say_why():
    def player(*lines):
        return "import os, time\ndef move(turn):\n    " + "\n    ".join([*lines, "time.sleep(60)"])

    judge = "from plyline.client.view import start_judge"
    submit(
        {
            "glutton.py": player("kept = b'x' * (100 << 20)"),
            "writer.py": player("for _ in range(100): open('f', 'ab').write(bytes(1 << 20))"),
            "breeder.py": player(
                "for _ in range(70): os.posix_spawnp('sleep', ['sleep', '60'], {})"
            ),
            "asker.py": player(judge, "start_judge('connect4').pipeline(['solve'], 'solution', 1)"),
            "renter/command.txt": "plyline Level=10",
            "linker/notes.txt": "",
            "fair.py": FIRST,
        }
    )
    Path("class/linker/player.py").symlink_to(Path("class/fair.py").resolve())
    run("grade --players class --positions 1 --depth 1 --game 'checkers 3' --memory 64 --json r")
    players = json.loads(Path("r").read_text())["players"]
    failures = {x["name"]: x["failures"][0]["failure"] for x in players if x["failures"]}
    assert failures.pop("linker").startswith("load: no .py or .java file")
    assert failures.pop("asker").endswith("may ask the engine only about the rules")
    assert failures == {
        "glutton": "memory: used more than 64 MB, with its files",
        "writer": "memory: used more than 64 MB, with its files",
        "breeder": "processes: ran more than 64 processes and threads",
        "renter": "load: a submission can't use plyline's own engine",
    }


def test_without_confinement_nothing_runs_until_the_flag_is_given(monkeypatch):
    submit({"ann.py": f"open({os.path.abspath('ran')!r}, 'w')\n{FIRST}"})
    monkeypatch.setenv("PATH", "")
    refusal = run(MATCH, status=2).stderr
    assert "install bubblewrap" in refusal and "--unconfined" in refusal
    assert not Path("ran").exists()
    run(MATCH, "--unconfined")
    assert Path("ran").exists()
