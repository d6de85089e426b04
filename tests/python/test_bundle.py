"""A Kaggle submission, unpacked in an empty folder and run by a Python without our package."""

import json
import os
import platform
import struct
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from support import TAG, run

needs_kaggles_system = pytest.mark.skipif(
    (sys.platform, platform.machine()) != ("linux", "x86_64"), reason="Kaggle's is x86-64 Linux"
)


def unpack(line):
    run(f"bundle {line} submission.tar.gz")
    folder = Path("an empty folder").resolve()
    folder.mkdir()
    subprocess.run(["tar", "-xzf", "../submission.tar.gz"], cwd=folder, check=True)
    return folder


def python_without_plyline(script, *words):
    check = "import importlib.util; assert not importlib.util.find_spec('plyline')\n"
    done = subprocess.run(
        [sys.executable, "-I", "-c", check + script, *words],
        env={"PATH": os.defpath, TAG: os.environ[TAG]},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout.splitlines()[-1])


@needs_kaggles_system
@pytest.mark.slow
def test_it_wins_through_kaggles_own_package():
    script = """import json, sys
from kaggle_environments import make
def leftmost(observation):
    return observation.board.index(0) % 7
games = [make("connectx", debug=True).run([sys.argv[1], x]) for x in (leftmost, sys.argv[1])]
print(json.dumps([[(player.status, player.reward) for player in x[-1]] for x in games]))"""
    won, against_itself = python_without_plyline(script, unpack("--movetime 20") / "main.py")
    assert won == [["DONE", 1], ["DONE", -1]]
    assert [status for status, _ in against_itself] == ["DONE", "DONE"]


@needs_kaggles_system
@pytest.mark.parametrize("keeps_modes", [True, False])
def test_it_keeps_its_options_and_uses_no_library_of_the_system(keeps_modes):
    folder = unpack("--option Player=lookahead --option Lookahead=0 --option Tiebreak=right")
    for file in () if keeps_modes else (folder / "engine").iterdir():
        file.chmod(0o444)
    script = """import json, sys
names = {}
exec(compile(open(sys.argv[1]).read(), sys.argv[1], "exec"), names)
agent = [value for value in names.values() if callable(value)][-1]
move = agent({"board": [0] * 42, "mark": 1}, {"columns": 7, "rows": 6, "inarow": 4})
maps = open(f"/proc/{names['_player']._engine.pid}/maps").read().splitlines()
print(json.dumps([move, [line[line.index("/"):] for line in maps if "/" in line]]))"""
    move, mapped = python_without_plyline(script, folder / "main.py")
    assert move == 6
    outside = {Path(file).name for file in mapped if Path(file).parent != folder / "engine"}
    assert mapped
    assert outside == (set() if keeps_modes else {"loader"})


def elf(machine):
    """The headers of a static program."""
    return struct.pack("<6s12xH12xQ14xHH6xI52x", b"\x7fELF\x02\x01", machine, 64, 56, 1, 1)


def test_a_static_engine_from_another_machine_is_packed_alone():
    Path("static").write_bytes(elf(62))
    run("bundle out.tar.gz --engine static")
    with tarfile.open("out.tar.gz") as archive:
        assert [x for x in archive.getnames() if x.startswith("engine")] == ["engine/plyline"]
        assert json.load(archive.extractfile("settings.json"))["command"] == ["engine/plyline"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("out.zip", ".tar.gz"),
        ("out.tar.gz --option Level=11", "Level"),
        ("out.tar.gz --engine arm", "x86-64"),
        ("out.tar.gz --engine cut", "x86-64"),
        ("out.tar.gz --engine missing", "missing"),
    ],
)
def test_what_would_fail_at_kaggle_is_refused(line, cause):
    Path("arm").write_bytes(elf(183))
    Path("cut").write_bytes(elf(62)[:70])
    assert cause in run(f"bundle {line}", status=2).stderr
    assert not list(Path().glob("out*"))
