import json
import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

import naive
from plyline import Game, InputError, engine_path
from support import (
    HERE,
    WINDOWS,
    by_number,
    command,
    interrupt,
    line_count,
    mock,
    own_processes,
    records,
    run,
    running,
    wait_until,
)

WEAK = "plyline Player=lookahead Lookahead=1 Tiebreak=random Hash=1"
STRONG = "plyline Hash=1"
MATCH = f"match --player '{STRONG}' --player '{WEAK}' --depth 4"


def test_games_are_paired_recorded_and_rightly_judged():
    shown = run(f"{MATCH} --games 12 --out g.jsonl --json table.json").stdout
    games = records("g.jsonl")
    assert [game["number"] for game in games] == list(range(1, 13))
    for game in games:
        assert game["version"] == 1
        assert naive.winner(game["moves"][:-1]) is None
        assert game["result"] == (naive.winner(game["moves"]) or "draw")
        assert game["reason"] == ("full" if game["result"] == "draw" else "line")
    for first, second in zip(games[::2], games[1::2], strict=True):
        assert first["moves"][:4] == second["moves"][:4]
        assert (first["p1"], first["p2"]) == (second["p2"], second["p1"]) == (STRONG, WEAK)
    assert len({tuple(game["moves"][:4]) for game in games}) == 6

    wins = sum(game.get(game["result"][:2]) == STRONG for game in games)
    assert json.loads(Path("table.json").read_text())["players"][0]["wins"] == wins > 8
    assert shown.splitlines()[2].split()[2:4] == ["12", str(wins)]


def test_a_round_robin_of_checkers_is_the_same_on_two_workers():
    players = f"{MATCH} --player '{WEAK}' --game 'checkers 4' --games 3"
    assert (
        run(f"{players} --out one.jsonl").stdout
        == run(f"{players} --jobs 2 --out two.jsonl").stdout
    )
    assert by_number("one.jsonl") == by_number("two.jsonl")
    meetings = Counter(tuple(sorted(game["seats"])) for game in records("one.jsonl"))
    assert meetings == {(0, 1): 3, (0, 2): 3, (1, 2): 3}


def test_a_game_that_the_harness_has_never_heard_of_is_played_and_graded():
    try:
        Game.parse("nim")
    except InputError:
        pytest.skip("needs an engine built with the feature nim")
    Path("bot.py").write_text("def move(turn):\n    return turn.play('1').moves[-1]\n")
    players = f"--game 'nim 10' --depth 10 --player '{STRONG}' --player py:bot.py:move"
    run(f"match {players} --games 2 --opening-plies 0 --out g.jsonl")
    # Whoever takes the last stone wins, so the winning move leaves a multiple of four.
    assert [("".join(x["moves"]), x["result"]) for x in records("g.jsonl")] == [
        ("21313", "p1win"),
        ("111313", "p2win"),
    ]
    for source in ("g.jsonl", f"{players} --positions 4"):
        run(f"grade {source} --json r --html page.html")
        shares = [player["kept_share"] for player in json.loads(Path("r").read_text())["players"]]
        assert shares[0] == 1 > shares[1]


@pytest.mark.parametrize(
    ("behaviour", "reason", "last_words"),
    [
        ("family", "timeout", "> go"),
        ("mute", "timeout", "> ugi"),
        ("crash", "crash", "out of cheese"),
        ("illegal", "illegal", "< bestmove 9"),
        ("two-moves", "illegal", "< bestmove 33"),
        ("no-move", "illegal", "< bestmove"),
        ("flood", "flood", "< info string thinking"),
        ("flood-stderr", "flood", "! thinking"),
        ("long-line", "flood", "< xxx"),
    ],
)
def test_a_misbehaving_player_forfeits_and_the_match_goes_on(behaviour, reason, last_words):
    limit = {"family": "--movetime 1 --grace 1500", "mute": "--timeout 1.5"}.get(behaviour, "")
    player = mock(behaviour)
    line = f"match --games 2 --depth 1 {limit} --out g.jsonl --player '{STRONG}' --player"
    done = run(line, player)
    games = records("g.jsonl")
    assert [game["result"] for game in games] == ["p1win", "p2win"]
    for game in games:
        assert (game["reason"], game["forfeit"]["player"]) == (reason, player)
        assert game["forfeit"]["position"].count("/") == 5
        assert last_words in "\n".join(game["forfeit"]["last_lines"])
    assert f"forfeits ({reason})" in done.stderr
    assert "\x1b" not in done.stderr


def test_noise_is_ignored_and_a_players_word_on_the_result_is_not_asked():
    players = ("--player", mock("noisy"), "--player", mock("plain"))
    run("match --games 2 --opening-plies 0 --out g.jsonl", *players)
    for game in records("g.jsonl"):
        assert (game["result"], game["reason"], len(game["moves"])) == ("p1win", "line", 19)


def test_a_clock_runs_down():
    players = ("--player", mock("slow"), "--player", mock("plain"))
    run("match --games 1 --clock 1.4+0.01 --opening-plies 0 --out g.jsonl", *players)
    (game,) = records("g.jsonl")
    assert (game["result"], game["reason"]) == ("p2win", "timeout")
    assert len(game["moves"]) <= 4


def test_python_functions_play_in_processes_of_their_own():
    Path("bots.py").write_text(
        "import os, random\n"
        "print('bestmove 9')\n"
        "def chance(turn):\n"
        "    os.write(1, b'bestmove 9\\n')\n"
        "    assert turn.options['Mood'] == 'good' and turn.limit.depth == 2\n"
        "    assert len(turn.board.rows) == turn.game.rows == 3\n"
        "    return random.choice(turn.legal_moves)\n"
        "def broken(turn):\n"
        "    return 1 / 0\n"
    )
    line = (
        "match --game 'checkers 3' --games 2 --depth 2 --opening-plies 0 --player "
        f"'py:bots.py:chance Mood=good' --player py:bots.py:broken --player '{STRONG}'"
    )
    run(line, "--out", "g.jsonl")
    for game in records("g.jsonl"):
        assert ("forfeit" in game) == (1 in game["seats"])
        if "forfeit" in game:
            assert game["forfeit"]["player"] == "py:bots.py:broken"
            assert "ZeroDivisionError" in game["forfeit"]["last_lines"][-1]


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        ("--player ./nothing", "can't start ./nothing"),
        ("--player 'plyline Depht=3'", "Depht"),
        ("--player py:none.py:move", "no file none.py"),
        ("--player plyline --game chess", "chess"),
        ("--player plyline --sprt 5 0", "ELO0 below ELO1"),
        ("--player plyline --out g --json g", "named twice"),
        ("", "at least twice"),
    ],
)
def test_a_mistake_in_the_command_stops_it(mistake, words):
    assert words in run(f"match --player plyline {mistake}", status=2).stderr


def test_the_sprt_stops_the_match():
    assert "H1 accepted" in run(f"{MATCH} --sprt 0 100 --out g.jsonl").stdout
    played = line_count("g.jsonl")
    assert "H1 accepted" in run(f"{MATCH} --sprt 0 100 --out g.jsonl").stdout
    assert 4 < played == line_count("g.jsonl") < 100


def test_openings_come_from_a_file():
    Path("book.txt").write_bytes(b"\xef\xbb\xbf# mine\r\n\r\n3,3\r\n7/7/7/7/7/X6 X # odd\r\n")
    run(f"{MATCH} --games 6 --openings book.txt --out g.jsonl")
    games = records("g.jsonl")
    openings = [(game["start"], game["moves"][: game["opening_plies"]]) for game in games[::2]]
    assert openings == [("startpos", ["3", "3"]), ("7/7/7/7/7/X6 X", []), ("startpos", ["3", "3"])]
    Path("book.txt").write_text("33\n0101010\n")
    assert "line 2: the game is already" in run(f"{MATCH} --openings book.txt", status=2).stderr


def test_a_file_cut_anywhere_is_resumed():
    line = f"{MATCH} --games 5 --out g.jsonl"
    table, whole = run(line).stdout, Path("g.jsonl").read_bytes()
    second = whole.index(b"\n") + 1
    for cut in (3, second - 1, second + 20, len(whole) - 5):
        Path("g.jsonl").write_bytes(whole[:cut])
        assert run(line).stdout == table
        assert Path("g.jsonl").read_bytes() == whole


def test_a_file_with_nul_bytes_from_a_power_cut_is_resumed():
    line = f"{MATCH} --games 3 --out g.jsonl"
    run(line)
    whole, hole = Path("g.jsonl").read_bytes(), bytes(4096)
    second = whole.index(b"\n") + 1
    gap = whole[: second + 30] + hole + whole[-50:]
    for spoiled in (hole, whole[:second] + bytes(17 << 20), whole[:-1] + hole, whole + hole, gap):
        assert not Path("g.jsonl.old").exists()
        Path("g.jsonl").write_bytes(spoiled)
        run(line)
        assert Path("g.jsonl").read_bytes() == whole
    assert Path("g.jsonl.old").read_bytes() == gap[second:]
    assert sorted(os.listdir()) == ["g.jsonl", "g.jsonl.old"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs a device that is always full")
@pytest.mark.parametrize(
    "line",
    [
        *(f"{MATCH} --games 1 --{kind}" for kind in ("out", "json", "csv", "html")),
        "grade --game 'checkers 3' --player plyline --positions 1 --depth 1 --html",
        "label --generate 1 --plies 30 --out",
    ],
)
def test_a_full_disk_is_reported_with_the_files_name(line):
    assert "No space left on device: '/dev/full'" in run(line, "/dev/full", status=2).stderr


def test_the_elo_of_an_odd_number_of_games_agrees_with_the_points():
    line = "match --opening-plies 0 --depth 1 --games 3"
    shown = run(line, *("--player", mock("plain")) * 2).stdout
    # Whoever moves first wins, and 400 log10(2) is 120.
    assert re.search(r"66\.7% +\+120 .*\n.* 33\.3% +-120 ", shown)
    assert "1 game had no return game" in shown


@pytest.mark.parametrize("sample", ["match-v1.jsonl", "match-v1-named.jsonl"])
def test_a_file_of_any_release_is_resumed_extended_and_read(sample):
    kept = (HERE.parent / "data" / sample).read_text()
    Path("g.jsonl").write_text(kept)
    line = f"{MATCH} --player 'plyline Level=1' --games 2 --changed keep --out g.jsonl"
    assert "resuming after 2 games" in run(line).stderr
    assert Path("g.jsonl").read_text().startswith(kept)
    assert "resuming after 6 games" in run(line).stderr
    run("grade g.jsonl --proof-nodes 1 --estimate-nodes 0 --hash 1 --json r")
    assert json.loads(Path("r").read_text())["settings"]["games"] == 6


def test_a_line_of_the_file_is_no_longer_for_more_players():
    lines = []
    for count in (2, 9):
        players = "--player 'plyline Level=1 Hash=1' " * count
        run(f"match --game '{naive.Small.GAME}' --games 1 --depth 1 {players} --out {count}")
        lines.append(Path(str(count)).read_text().splitlines()[0])
    assert len(lines[0]) == len(lines[1])


@pytest.mark.parametrize("victim", ["all", "referee", "worker"])
def test_a_kill_loses_no_game_and_leaves_no_process(victim):
    # Games stall while the file `hold` exists, so the signal always finds some under way.
    Path("bot.py").write_text(
        "import os, time\n"
        "def move(turn):\n"
        "    while os.path.exists('hold') and os.path.getsize('g.jsonl'):\n"
        "        time.sleep(0.02)\n"
        "    return turn.legal_moves[0]\n"
    )
    Path("hold").touch()
    line = f"match --player '{STRONG}' --player py:bot.py:move --depth 2 --games 12 --out g.jsonl"
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with running(command(line, "--jobs", 2), **quiet) as referee:
        wait_until(lambda: line_count("g.jsonl"))
        if victim == "worker":
            assert "another run is writing" in run(line, status=2).stderr
            next(p for p in own_processes() if "spawn_main" in str(p.cmdline())).kill()
            Path("hold").unlink()
        else:
            interrupt(referee) if victim == "all" else referee.kill()
        killed = 1 if WINDOWS else -9
        assert referee.wait() == {"all": 130, "referee": killed, "worker": 0}[victim]
    wait_until(lambda: not own_processes())
    Path("hold").unlink(missing_ok=True)
    kept = Path("g.jsonl").read_text()
    run(line)
    assert Path("g.jsonl").read_text().startswith(kept)
    assert [game["number"] for game in by_number("g.jsonl")] == list(range(1, 13))
    assert list(Path().glob("g.*")) == [Path("g.jsonl")]


def test_a_death_in_the_midst_of_starting_an_engine_leaves_no_process():
    Path("dying.py").write_text(
        "import os, sys\n"
        "from plyline.__main__ import main\n"
        "from plyline.client import system\n"
        "system.Family = lambda pid: os._exit(9)\n"
        "main(sys.argv[1:])\n"
    )
    line = "dying.py match --player plyline --player plyline --depth 1 --games 1"
    assert subprocess.run([sys.executable, *line.split()], check=False).returncode == 9
    wait_until(lambda: not own_processes())


def test_another_runs_file_is_refused_and_left_alone():
    run(f"{MATCH} --games 1 --out g.jsonl")
    ours = Path("g.jsonl").read_text()
    for content, words in [
        (ours, "seed 1, now 2"),
        (ours.replace('"version":1', '"version":2'), "version 2"),
        ("my notes", "not a record"),
        ("\0\0\0 a film", "not a record"),
        ('{"a": 1}\n', "not written by"),
    ]:
        Path("g.jsonl").write_text(content)
        assert words in run(f"{MATCH} --games 1 --seed 2 --out g.jsonl", status=2).stderr
        assert Path("g.jsonl").read_text() == content
    Path("g.jsonl").write_text(ours)
    other = MATCH.replace("Lookahead=1", "Lookahead=2")
    assert "other settings (player 2 was" in run(f"{other} --out g.jsonl", status=2).stderr


def test_a_match_resumes_after_an_update_of_plyline_and_with_a_longer_log(monkeypatch):
    engine = Path(shutil.copy(engine_path(), ".")).resolve()
    monkeypatch.setenv("PLYLINE_ENGINE", str(engine))
    Path("mock.log").write_text("started\n")
    line = "match --depth 1 --out g --player 'plyline Hash=1' --player"
    run(line, f"{mock('plain')} mock.log", "--games", 2)
    Path("mock.log").write_text("started\nagain\n")
    with engine.open("ab") as file:
        file.write(b"another build")
    said = run(line, f"{mock('plain')} mock.log", "--games", 4).stderr
    assert "plyline Hash=1 has changed" in said and "--changed replay" in said
    assert line_count("g") == 4


def test_a_build_that_cannot_describe_its_game_still_plays():
    Path("older.py").write_text(
        "import subprocess, sys\n"
        f"engine = subprocess.Popen([{str(engine_path())!r}], stdin=subprocess.PIPE, text=True)\n"
        "for line in sys.stdin:\n"
        "    line = line.replace('query description', 'query nonsense')\n"
        "    print(line, end='', file=engine.stdin, flush=True)\n"
    )
    older = f'"{Path(sys.executable).as_posix()}" older.py'
    run(f"match --player '{STRONG}' --player '{older}' --depth 2 --games 2 --out g.jsonl")
    assert {game["reason"] for game in records("g.jsonl")} <= {"line", "full"}
