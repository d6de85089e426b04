"""Players that aren't plain UGI engines, in `match`, `grade` and `play`."""

import json
import shlex
import sys
from pathlib import Path

import pytest

from naive import Small
from support import HERE, records, run

LEFTMOST = "plyline Player=lookahead Lookahead=0 Hash=1"

KAGGLE_AGENT = """
from helper import first_open

def act(obs, config):
    discs = sum(cell != 0 for cell in obs.board)
    assert (obs["step"], obs.mark) == (discs, 1 + discs % 2)
    assert obs.board.count(1) == (discs + 1) // 2 and len(obs.board) == config.rows * config.columns
    assert (config["inarow"], config.actTimeout) == (3, 20)
    return first_open(obs.board, config.columns)
"""


def foreign(*manners):
    return shlex.join([sys.executable, "-S", str(HERE / "foreign_player.py"), *manners])


def outcomes(player):
    """What it does on the small board in each of the three commands."""
    game = f"--game '{Small.GAME}' --movetime 20000"
    Path("g").unlink(missing_ok=True)
    run(f"match {game} --games 4 --opening-plies 2 --out g --player '{LEFTMOST}' --player", player)
    run(f"grade {game} --positions 6 --json r --player", player)
    (marks,) = json.loads(Path("r").read_text())["players"]
    played = run(f"play {game} --p1 '{LEFTMOST}' --p2", player).stdout
    return [x["moves"] for x in records("g")], marks | {"name": ""}, played.partition("\n")[2]


def test_a_player_that_takes_the_first_open_column_does_so_however_it_is_seated():
    Path("agent.py").write_text(KAGGLE_AGENT)
    Path("helper.py").write_text("def first_open(board, columns): return board[:columns].index(0)")
    expected = outcomes(LEFTMOST)
    for player in (
        "kaggle:agent.py",
        f"uci:{foreign('uci', '0123')}",
        f"{foreign('ugi', '1234')} Notation=one",
        f"{LEFTMOST} Notation=letter",
    ):
        assert outcomes(player) == expected, player


@pytest.mark.parametrize("kind", ["ugi 0123", "uci 0123", "pons", "pons all"])
def test_an_answer_that_is_printed_twice_counts_once(kind):
    prefix = "" if "ugi" in kind else f"{kind.split()[0]}:"
    line = (
        f"match --game '{Small.GAME}' --games 4 --opening-plies 0 --depth 1 --player '{LEFTMOST}'"
    )
    for manner in ("once", "twice"):
        run(f"{line} --out {manner} --player", prefix + foreign(*kind.split(), manner))
    assert [x["moves"] for x in records("twice")] == [x["moves"] for x in records("once")]
    assert not any("forfeit" in game for game in records("twice"))


def test_a_uci_engine_gets_its_clock_in_its_own_words():
    player = f"uci:{foreign('uci', '1234', 'clock')} Notation=one"
    line = f"match --game '{Small.GAME}' --games 2 --clock 60+1 --out g --player '{LEFTMOST}'"
    run(f"{line} --player", player)
    assert not any("forfeit" in game for game in records("g"))


@pytest.mark.parametrize("solver", ["pons:" + foreign("pons"), "pons:plyline solve --pons --all"])
def test_a_solver_in_the_format_of_pons_plays_perfectly(solver):
    solver += f" --game '{Small.GAME}' --hash 1" if "plyline solve" in solver else ""
    games, marks, _ = outcomes(solver)
    assert (marks["graded"], marks["best"]) == (6, 6)
    for number, moves in enumerate(games):
        for ply in range(3 - number % 2, len(moves), 2):
            assert Small.moves(moves[:ply])[moves[ply]] == Small.best(moves[:ply])


@pytest.mark.parametrize(
    ("player", "game", "words"),
    [
        ("kaggle:agent.py", "checkers", "Connect Four only"),
        ("kaggle:none.py", "connect4", "no file none.py"),
        (f"{foreign('ugi', '0123')} Depth=3", "connect4", "no option Depth"),
        ("kaggle:submission.tar.gz", "connect4", "main.py"),
        ("pons:plyline solve --pons", "connect4 10x6", "up to 9 columns"),
        ("pons:./solver Hash=1", "connect4", "no Name=value"),
        ("plyline Notation=two", "connect4", "zero, one, letter"),
        ("uci:", "connect4", "needs a command"),
    ],
)
def test_a_player_that_cannot_be_seated_is_refused(player, game, words):
    Path("agent.py").write_text("x = 1\n")
    assert words in run("match --player plyline --game", game, "--player", player, status=2).stderr


@pytest.mark.slow
def test_an_agent_sees_what_kaggle_shows_it():
    from kaggle_environments import make

    Path("agent.py").write_text(
        "def agent(o, c):\n"
        "    import json\n"
        "    with open('seen', 'a') as log:\n"
        "        shown = [o.board, o.mark, o.step, c.columns, c.rows, c.inarow, c.actTimeout]\n"
        "        print(json.dumps([shown, sorted(o), sorted(c)]), file=log)\n"
        "    return o.board.index(0)\n"
    )
    make("connectx").run(["agent.py", "agent.py"])
    on_kaggle = records("seen")
    Path("seen").unlink()
    run("match --games 1 --opening-plies 0 --depth 1" + " --player kaggle:agent.py" * 2)
    assert records("seen") == on_kaggle
    assert len(on_kaggle) == 19
