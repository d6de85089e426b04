"""Bots of Kaggle and CodinGame, on their contests' terms."""

import json
import shlex
import sys
from pathlib import Path

import pytest

import naive
from support import records, run

LEFTMOST = "plyline Player=lookahead Lookahead=0 Hash=1"
AGENT = "def agent(obs, config):\n    "
OPEN = "obs.board.index(0)"
# Each with whether it plays on Kaggle, where the slow test takes the verdicts from.
AGENTS = {
    "numpy": (f"import numpy\n{AGENT}return numpy.int64({OPEN})", False),
    "string": (f"{AGENT}return str({OPEN})", False),
    "truth": (f"{AGENT}return True", False),
    "own_name": (f"__file__\n{AGENT}return {OPEN}", False),
    "late_import": (f"{AGENT}import sibling\n    return {OPEN}", False),
    "early_import": (f"import sibling\n{AGENT}return {OPEN}", True),
    "nothing": (f"{AGENT}return {OPEN} or None", True),
    "global_mark": (
        f"marks = set()\n{AGENT}marks.add(obs.mark)\n    assert len(marks) == 1\n    return {OPEN}",
        True,
    ),
    "sets_up": (
        f"{AGENT}global mark\n    if obs.step < 2: mark = obs.mark\n"
        f"    assert mark == obs.mark\n    return {OPEN}",
        True,
    ),
    "seconds": (f"{AGENT}assert len(range(config.actTimeout)) == 2\n    return {OPEN}", True),
}
# It keeps its own board from the actions alone, and checks all else that it is told against that.
CODINGAME_BOT = """
import sys, time
me, other = input().split()
stacks, turn, last = [""] * 9, int(me), None
while True:
    told, rows = int(input()), [input() for _ in range(7)]
    actions, action = [int(input()) for _ in range(int(input()))], int(input())
    if action == -2:
        stacks[last] = other
    elif action >= 0:
        stacks[action] += other
    columns = [x for x in range(9) if len(stacks[x]) < 7]
    assert (told, actions, action == -1) == (turn, columns + [-2] * (turn == 1), turn == 0)
    assert rows == ["".join(x.ljust(7, ".")[row] for x in stacks) for row in range(6, -1, -1)]
    if turn == 1 and sys.argv[1] != "never":
        stacks[action] = me
        print(sys.argv[1], "thank you", flush=True)
    else:
        stacks[last := columns[-1]] += me
        print(last, "take that", flush=True)
        if sys.argv[1] == "never" and sys.platform == "linux":
            time.sleep(0.01)
            print("0 is one answer too many", flush=True)
    turn += 2
"""


def write_agents():
    Path("agents").mkdir()
    Path("agents/sibling.py").touch()
    for name, (source, _) in AGENTS.items():
        Path(f"agents/{name}.py").write_text(source)


def codingame(steal):
    Path("bot.py").write_text(CODINGAME_BOT)
    return f"codingame:{shlex.join([sys.executable, '-S', 'bot.py', steal])}"


@pytest.mark.parametrize("name", AGENTS)
def test_an_agent_gets_kaggles_verdict(name):
    write_agents()
    run(f"match --games 2 --out g --player '{LEFTMOST}' --player kaggle:agents/{name}.py")
    for game in records("g"):
        assert (game["opening_plies"], "forfeit" not in game) == (0, AGENTS[name][1])


@pytest.mark.slow
def test_those_verdicts_are_kaggles(monkeypatch):
    from kaggle_environments import make

    write_agents()
    path = list(sys.path)
    for name, (_, plays) in AGENTS.items():
        monkeypatch.setattr(sys, "path", list(path))  # A file that fails leaves its folder there.
        sys.modules.pop("sibling", None)
        last = make("connectx").run([f"agents/{name}.py", lambda obs: obs.board.index(0)])[-1]
        assert (last[0].status == "DONE") == plays, name
    sys.modules.pop("sibling", None)


def test_an_agent_spends_its_overage_and_is_graded_as_if_it_had_seen_the_start():
    write_agents()
    Path("slow.py").write_text(
        f"import time\n{AGENT}assert obs.remainingOverageTime <= 60 - 0.2 * (obs.step > 1)\n"
        f"    time.sleep(0.3 * (obs.step < 2))\n    return {OPEN}"
    )
    line = f"match --games 1 --movetime 100 --grace 30000 --player '{LEFTMOST}' --player"
    assert "forfeit" not in run(line, "kaggle:slow.py").stderr
    assert "(timeout)" in run(line, "kaggle:slow.py Overage=0.1").stderr
    line = f"grade --game '{naive.Small.GAME}' --positions 4 --json r"
    run(f"{line} --player kaggle:agents/sets_up.py")
    assert json.loads(Path("r").read_text())["players"][0]["failures"] == []


def test_a_contests_own_terms_are_recorded_and_never_mixed_with_others():
    Path("agent.py").write_text(f"{AGENT}return {OPEN}")
    line = f"match --player '{LEFTMOST}' --player '{LEFTMOST}' --games 1 --out g --html r"
    run(line)
    line += " --player kaggle:agent.py"
    run(line)
    terms = {"limit": "movetime 2000", "openings": "none"}
    games = [(x["settings"].get("contest"), x["opening_plies"]) for x in records("g")]
    assert games == [(None, 4), (terms, 0), (terms, 0)]
    assert "resuming after 3 games" in run(line).stderr
    assert "2000 ms for a Kaggle agent; the empty board" in Path("r").read_text()
    for flag in ("--movetime 100", "--opening-plies 4"):
        assert f"as without {flag}" in run(f"{line} {flag}", status=2).stderr


def test_a_codingame_bot_is_told_each_turn_and_may_steal():
    bots = [word for steal in ("STEAL", "-2", "never") for word in ("--player", codingame(steal))]
    line = (f"match --games 2 --depth 1 --out g --json r --player '{LEFTMOST}'", *bots)
    table = run(*line).stdout
    games = records("g")
    assert len(games) == 12
    for game in games:
        assert game["game"] == "connect4 9x7 connect 4 steal" and "forfeit" not in game
        # A steal is as if the second player had begun.
        columns = [move for move in game["moves"] if move != "steal"]
        is_swapped = columns != game["moves"]
        assert (game["result"] == naive.winner(columns)) != is_swapped, game
    assert sum("steal" in game["moves"] for game in games) == 6
    # The engine's disc in column 0 goes to the bot, which then has column 8 to itself.
    stolen = next(game for game in games if "steal" in game["moves"] and game["p1"] == LEFTMOST)
    assert (stolen["moves"], stolen["result"]) == (["0", "steal", *"0808080"], "p1win")
    assert run(*line).stdout == table and records("g") == games
    assert all(sum(x["pairs"]) == 3 for x in json.loads(Path("r").read_text())["players"])


@pytest.mark.parametrize(
    ("choice", "status"),
    [("next(x for x in range(9) if all(row[x] == me for row in rows[4:]))", 0), ("last", 2)],
)
def test_grade_marks_only_a_codingame_bot_that_reads_the_board(choice, status):
    Path("bot.py").write_text(
        "me, turn, rows = input()[0], input(), [input() for _ in range(7)]\n"
        "actions, last = [input() for _ in range(int(input()))], input()\n"
        f"print({choice}, flush=True)\n"
    )
    Path("test.txt").write_text("404840\n")
    bot = f"codingame:{shlex.join([sys.executable, '-S', 'bot.py'])}"
    done = run("grade test.txt --proof-nodes 2000 --player", bot, status=status)
    assert ("may not read the board" in done.stderr) == bool(status)


@pytest.mark.parametrize(
    ("player", "flags", "words"),
    [
        ("kaggle:agent.py Depth=3", "", "Depth can't be passed on"),
        ("py:hw.py:Player Depth=3", "", "only Seed, Lookahead, Tiebreak"),
        ("codingame:./bot Depth=3", "", "no Name=value"),
        ("codingame:./bot", "--game connect4", "connect4 9x7"),
        ("codingame:./bot", "--opening-plies 2", "empty board"),
    ],
)
def test_what_a_seat_cannot_honour_is_refused(player, flags, words):
    assert words in run(f"match {flags} --player plyline --player", player, status=2).stderr
