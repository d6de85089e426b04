"""What differs between systems: paths, consoles, and how a program is ended."""

import subprocess
from pathlib import Path

import pytest

from support import command, interrupt, line_count, own_processes, records, run, running, wait_until

LEFT = "def move(turn):\n    return turn.legal_moves[0]\n"
LABEL = "label --game 'connect4 5x4' in.txt --jobs 2 --out out.jsonl"


def test_paths_may_hold_blanks_and_names_that_the_console_cannot_show(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    folder = Path("new bots", "tour one").resolve()
    folder.mkdir(parents=True)
    (folder / "李.py").write_text(LEFT)
    (folder / "a bot.py").write_text(LEFT)
    names = [f"py:'{folder / '李.py'}':move", f"py:{folder / 'a bot.py'}:move Seed=1"]
    players = [word for name in names for word in ("--player", name)]
    out = folder / "the games.jsonl"
    shown = run("match --games 2 --depth 1 --opening-plies 0 --out", out, *players).stdout
    assert [(game["p1"], game["reason"]) for game in records(out)] == [(x, "line") for x in names]
    assert "?.py" in shown
    assert "|" not in shown
    refused = run("match --player plyline --player", f"py:{folder / 'a bot.py'}", status=2)
    assert "write py:FILE:FUNCTION" in refused.stderr


@pytest.mark.parametrize("end", [interrupt, subprocess.Popen.kill], ids=["ctrl-c", "kill"])
def test_a_label_that_is_ended_midway_leaves_no_process_and_resumes(end):
    positions = [f"{a}{b}{c}" for a in range(5) for b in range(5) for c in range(5)] * 24
    Path("in.txt").write_text("\n".join(positions))
    # Its input never ends, so it can't finish first.
    endless = command(LABEL.replace("in.txt", "-"))
    with running(endless, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL) as label:
        label.stdin.write("\n".join(positions[:-1]) + "\n")
        label.stdin.flush()
        wait_until(lambda: line_count("out.jsonl"))
        end(label)
        assert label.wait() != 0
    wait_until(lambda: not own_processes())
    assert "resuming after" in run(LABEL).stderr
    assert [label["position"] for label in records("out.jsonl")] == positions


def test_a_reader_that_leaves_early_gets_no_complaint():
    line = "label --game 'connect4 5x4' --generate 20000 --plies 10-14"
    with running(command(line), stdout=subprocess.PIPE, stderr=subprocess.PIPE) as label:
        assert label.stdout.readline().startswith("{")
        label.stdout.close()
        assert (label.stderr.read(), label.wait()) == ("", 141)
