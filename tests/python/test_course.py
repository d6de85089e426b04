"""A teacher's job: starters, a folder of submissions, their scores, and the reports."""

import csv
import json
import os
import re
import shutil
import sys
from collections import Counter
from pathlib import Path

import pytest

import naive
from plyline.jobs.kit import MOST_PLAYERS_KEPT
from plyline.match.schedule import pairings
from plyline.reports.files import write_csv
from support import HERE, PATIENCE, ROOT, WINDOWS, Page, command, records, run, running

FIRST = "def move(turn):\n    return turn.legal_moves[0]\n"
LAST = FIRST.replace("0", "-1")
FREELY = "" if sys.platform == "linux" else "--unconfined"
CLASS = f"--players class {FREELY}"
MATCH = f"match {CLASS} --depth 1 --out g.jsonl"
FULL_AT_THREE = "plies) for move in ('0123' if plies == 3 else turn.legal_moves)}"
SEARCHES = {
    "python": ("player.py", "return WIN - max(scores(after, plies - 1).values())"),
    "java": ("Player.java", "return WIN - Collections.max(scores(after, plies - 1).values());"),
}


def submit(files):
    for name, text in files.items():
        Path("class", name).parent.mkdir(parents=True, exist_ok=True)
        Path("class", name).write_text(text, encoding="utf-8")


def solved(language, folder):
    """The starter, with the search that a student should write."""
    run("starter", language, folder)
    name, search = SEARCHES[language]
    source = Path(folder, name)
    source.write_text(re.sub(r"(#|//) YOUR SEARCH.*\n.*", search, source.read_text()))
    return source.read_text()


def report(line):
    run(f"{line} --json report.json")
    return {x["name"]: x for x in json.loads(Path("report.json").read_text())["players"]}


def sheet(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_manuals_commands_for_a_course_and_for_a_contest_run():
    Path("submission.py").write_text("def agent(obs, config):\n    return obs.board.index(0)\n")
    sooner = {"grade": f"--positions 3 --proof-nodes 10000 --estimate-nodes 0 {FREELY}"}
    sooner["match"] = f"--games 2 --nodes 100 {FREELY}"
    for page in ("course", "contests"):
        block = (ROOT / "scripts/docs" / f"{page}.md").read_text(encoding="utf-8").split("```")[1]
        for name, rest in re.findall(r"python -m plyline (\w+) ([^#\n]*)", block):
            assert "forfeit" not in run(f"{name} {rest} {sooner.get(name, '')}", typed="3\n").stderr
    for name in ("scores", "grades", "table"):
        assert {row["player"] for row in sheet(f"{name}.csv")} == {"ann", "bob"}
    assert "kaggle:submission.py" in Page.read("report.html").text


def test_every_submission_plays_in_its_own_folder_and_the_broken_ones_forfeit():
    column_from_file = "def move(turn):\n    return turn.legal_moves[int(open('pick').read())]\n"
    submit(
        {
            "ann/player.py": column_from_file,
            "ann/pick": "0",
            "Zoë O'Neil/hw3/bot.py": column_from_file,
            "Zoë O'Neil/hw3/pick": "-1",
            "loose.py": FIRST,
            "agent/main.py": "def agent(obs, config):\n    return obs.board.index(0)\n",
            "other/command.txt": f"\ufeff# mine\r\n\r\n'{sys.executable}' bot.py plain\r\n",
            "other/bot.py": (HERE / "mock_player.py").read_text(),
            "typo/player.py": "import nowhere\n",
            "empty/essay.pdf": "",
            "__MACOSX/player.py": "",
            "late.rar": "",
        }
    )
    done = run(f"{MATCH} --opening-plies 0 --csv table.csv")
    assert "late.rar" in done.stderr and "No module named 'nowhere'" in done.stderr
    games = records("g.jsonl")
    assert len(games) == 7 * 6
    points = Counter()
    for game in games:
        broken = {game["p1"], game["p2"]} & {"typo", "empty"}
        assert (game["reason"] == "load") == bool(broken)
        if not broken:
            assert game["moves"][0] == ("6" if game["p1"] == "Zoë O'Neil" else "0")
            assert game["result"] == naive.winner(game["moves"])
        if len(broken) < 2:
            winner, loser = (game["p1"], game["p2"])[:: 1 if game["result"] == "p1win" else -1]
            assert winner not in broken
            points.update([winner, (winner, loser)])

    rows = sheet("table.csv")
    assert [(row["rank"], row["points"]) for row in rows[-2:]] == [("6", "0.0")] * 2
    for row in rows:
        name = row["player"]
        assert float(row["points"]) == points[name]
        assert int(row["rank"]) == 1 + sum(points[x["player"]] > points[name] for x in rows)
        for other in {x["player"] for x in rows} - {name}:
            assert float(row[f"vs {other}"]) == points[name, other]
    crosstable = done.stdout.partition("each column's:\n")[2].splitlines()
    assert crosstable[1].split()[-6:] == [rows[0][f"vs {x['player']}"][0] for x in rows[1:]]

    graded = report("grade g.jsonl --proof-nodes 1 --estimate-nodes 0 --hash 1 --html page.html")
    assert [graded[name]["forfeits"] for name in ("ann", "typo", "empty")] == [0, 12, 12]
    assert "forfeited 12 games (load)" in Page.read("page.html").text


def test_a_late_entrant_plays_only_its_own_games_and_gets_the_same_table():
    chance = "import random\ndef move(turn):\n    return random.choice(turn.legal_moves)\n"
    # What a player writes doesn't make it another player.
    submit({"bob/player.py": chance + "open('out.txt', 'a').write('x')\n", "cy.py": chance})
    line = f"{MATCH} --player 'plyline Hash=1' --games 4"
    run(line)
    before = Path("g.jsonl").read_text()
    submit({"ann.py": chance})
    table = run(line).stdout
    assert Path("g.jsonl").read_text().startswith(before)
    games = records("g.jsonl")
    assert [game["number"] for game in games] == list(range(1, 25))
    assert ["ann" in (game["p1"], game["p2"]) for game in games] == [False] * 12 + [True] * 12
    assert run(line.replace("g.jsonl", "fresh.jsonl")).stdout == table

    Path("class/cy.py").unlink()
    assert "not counted: cy" in run(f"{line} --json table.json").stderr
    assert json.loads(Path("table.json").read_text())["games"] == 12
    assert records("g.jsonl") == games


def test_a_changed_player_is_named_and_only_its_games_are_replayed():
    submit({"ann/player.py": FIRST, "ann/weights": "1", "bob.py": FIRST})
    Path("bot.py").write_text("from helper import move\n")
    Path("helper.py").write_text(FIRST)
    Path("unrelated.py").write_text(FIRST)
    line = f"{MATCH} --player py:bot.py:move --opening-plies 0"
    run(line)
    before = Path("g.jsonl").read_text()
    for file, news in [
        ("helper.py", "py:bot.py:move has changed: helper.py"),
        ("class/ann/weights", "ann has changed: weights"),
        ("class/bob.py", "bob has changed: bob.py"),
    ]:
        kept = Path(file).read_text()
        Path(file).write_text(LAST)
        refusal = run(line, status=2).stderr
        assert news in refusal and refusal.count("has changed") == 1
        assert "--changed replay" in refusal
        Path(file).write_text(kept)

    Path("unrelated.py").write_text(LAST)
    submit({"bob.py": LAST})
    run(f"{line} --changed keep")
    assert Path("g.jsonl").read_text() == before
    assert "replaying 4 games" in run(f"{line} --changed replay").stderr
    lines = before.splitlines(keepends=True)
    assert Path("g.jsonl").read_text().startswith("".join(lines[:2]))
    assert Path("g.jsonl.old").read_text() == "".join(lines[2:])
    assert [x["moves"][0] for x in records("g.jsonl") if x["p1"] == "bob"] == ["6", "6"]
    assert run(line).stderr == "resuming after 6 games\n"


def test_at_a_terminal_it_asks_before_it_replays():
    pty = pytest.importorskip("pty")
    submit({"ann.py": FIRST, "bob.py": FIRST})
    run(MATCH)
    submit({"bob.py": LAST})
    ours, theirs = pty.openpty()
    for answer, status in ((b"\n", 2), (b"y\n", 0)):
        os.write(ours, answer)
        with running(command(MATCH), stdin=theirs, stdout=theirs, stderr=theirs) as match:
            assert match.wait(PATIENCE) == status
        assert b"Replay only those? [y/N]" in os.read(ours, 4096)
        assert Path("g.jsonl.old").exists() == (status == 0)
    os.close(ours)
    os.close(theirs)


def test_a_round_robin_starts_each_player_once_and_a_broken_one_twice():
    counted = f"open({os.path.abspath('starts')!r}, 'a').write('x')\n"
    submit({f"p{number}.py": counted + FIRST for number in range(13)})
    submit({"typo/player.py": f"{counted}import nowhere"})
    few_files = [] if WINDOWS else ["sh", "-c", 'ulimit -Sn 64; exec "$@"', "sh"]
    with running([*few_files, *command(f"{MATCH} --opening-plies 12 --unconfined")]) as match:
        assert match.wait(PATIENCE) == 0
    assert len(records("g.jsonl")) == 14 * 13
    assert Path("starts").read_text() == "x" * (13 + 2)


def test_no_student_forfeits_for_a_missing_jdk(monkeypatch):
    submit({"ann/Main.java": "static void main(String[] words)", "b.py": FIRST})
    monkeypatch.setenv("PATH", "")
    assert "install a JDK" in run(MATCH, "--unconfined", status=2).stderr


def test_a_field_too_large_to_keep_running_is_seldom_restarted():
    order = pairings(200)
    assert sorted(order) == [(a, b) for a in range(200) for b in range(a + 1, 200)]
    running, starts = [], 0
    for player in (player for pair in order for player in pair):
        starts += player not in running
        running = [*(x for x in running if x != player), player][-MOST_PLAYERS_KEPT - 2 :]
    assert starts < 5 * 200


def test_names_stay_text_in_pages_and_spreadsheets():
    names = ["=1+1", markup := "&lt;img&gt;" if WINDOWS else "<img src=x>", "007"]
    submit({f"{name}/player.py": FIRST for name in names})
    for line in (MATCH, *(f"grade {CLASS} --positions 2 {x}" for x in ("", "--scores 0"))):
        run(f"{line} --game 'checkers 3' --html page.html --csv sheet.csv")
        page = Page.read("page.html")
        assert all(name in page.text for name in [*names, "Ranking", "Terms", "Ply"])
        assert not {"img", "script"} & set(page.tags)
        assert {row["player"] for row in sheet("sheet.csv")} == {"'=1+1", markup, "'007"}

    altered = ["+1", "-x", "@a", " =a", "1e5", "3-4", "1/2", "TRUE", "Mar-1", "123456789012345678"]
    plain = ["ann", "20231234", "team 7", "e", "Marie", "a,b"]
    write_csv(Path("sheet.csv"), [["name"], *zip(altered + plain)])
    assert [row["name"] for row in sheet("sheet.csv")] == [f"'{x}" for x in altered] + plain


def test_scores_finds_each_classic_fault_on_a_small_board():
    right = solved("python", "class/right")
    run("starter python class/untouched")
    submit(
        {
            "far.py": right.replace("plies == 0", "plies < 0"),
            "lefty.py": right.replace("top[-1]", "top[0]"),
            "stuck.py": right.replace("random.choice(top)", "top[0]"),
            "full.py": right.replace("plies) for move in turn.legal_moves}", FULL_AT_THREE),
            "silent.py": FIRST,
        }
    )
    line = f"grade --game '{naive.Small.GAME}' --scores 3 --positions 20 {CLASS}"
    found = report(f"{line} --player 'plyline Hash=1'")
    assert {name: x["right_to"] for name, x in found.items() if x["right_to"] is not None} == {
        "plyline Hash=1": 3,
        "right": 3,
        "untouched": 1,
        "full": 2,
    }
    assert [found[name]["rank"] for name in ("right", "plyline Hash=1", "silent")] == [1, 1, 8]
    faults = {name: x["differences"][0] for name, x in found.items() if x["differences"]}
    discs = {
        name: len(x["position"].removeprefix("startpos").split()) for name, x in faults.items()
    }
    # The fewest for a win in one, for a threat, and for a full column, with three in a line.
    assert discs == {"far": 4, "untouched": 3, "full": 3, "lefty": 0, "stuck": 0, "silent": 0}
    assert (faults["lefty"]["played"], faults["lefty"]["right"]) == ("0", ["3"])
    assert faults["stuck"]["always"]
    assert "no function scores" in faults["silent"]["failure"]
    assert "can't be played" in faults["full"]["last_lines"][-1]

    fault = faults["untouched"]
    values = naive.Small.moves(fault["position"].split())
    expected = {x: 50 + 50 * outcome * (plies <= 2) for x, (outcome, plies) in values.items()}
    assert fault["expected"] == dict.fromkeys("0123", -1) | expected != fault["given"]


def fields(value, path=""):
    if isinstance(value, dict):
        return {field for key, x in value.items() for field in fields(x, f"{path}/{key}")}
    return {path} | (fields(value[0], path) if isinstance(value, list) and value else set())


@pytest.mark.parametrize(
    ("kind", "line"),
    [
        ("standings", "match --games 2 --opening-plies 0 --player py:player.py:move"),
        ("grade", "grade --positions 6 --depth 0"),
        ("scores", "grade --positions 8 --scores 2"),
    ],
)
def test_a_report_still_has_the_fields_of_its_first_format_version(kind, line):
    kept = json.loads((HERE.parent / "data" / f"{kind}-v1.json").read_text())
    run("starter python .")
    run(f"{line} --player py:player.py:move --game '{naive.Small.GAME}' --json r")
    now = json.loads(Path("r").read_text())
    assert (now["format"], now["version"]) == (kept["format"], kept["version"])
    assert fields(kept) <= fields(now)


@pytest.mark.parametrize("language", ["python", pytest.param("java", marks=pytest.mark.slow)])
def test_a_solved_starter_has_our_scores_in_both_games_and_plays(language):
    solved(language, "class/ann")
    assert "nothing was written" in run(f"starter {language} class/ann", status=2).stderr
    for game in ("connect4", "checkers 4"):
        (ann,) = report(f"grade --game '{game}' --scores 3 --positions 25 {CLASS}").values()
        assert (ann["right_to"], ann["differences"]) == (3, [])

    shutil.copytree("class/ann", "class/broken")
    Path("class/broken", SEARCHES[language][0]).write_text("class {")
    weak = "--player 'plyline Player=lookahead Lookahead=0 Hash=1'"
    table = report(f"match {CLASS} {weak} --depth 3 --out g.jsonl")
    assert [(table[x]["rank"], table[x]["forfeits"]) for x in ("ann", "broken")] == [(1, 0), (3, 4)]
    last_words = "\n".join(records("g.jsonl")[-1]["forfeit"]["last_lines"])
    assert SEARCHES[language][0] in last_words
    assert not list(Path("class").rglob("*.class"))


def test_a_module_named_as_one_of_pythons_does_not_keep_a_player_from_trying_moves():
    submit({"ann/queue.py": "", "ann/select.py": "", "bob.py": FIRST})
    submit({"ann/player.py": "def move(t):\n    return t.play(t.legal_moves[0]).moves[-1]\n"})
    assert "forfeit" not in run(MATCH).stderr


def test_player_py_is_the_player_even_if_it_imports_its_move():
    submit(
        {
            "ann/player.py": "from search import best as move\n",
            "ann/search.py": FIRST.replace("move(", "best("),
            "ann/board.py": "def move(board, column):\n    pass\n",
            "bob.py": FIRST,
        }
    )
    assert "forfeit" not in run(MATCH).stderr


def test_an_agent_that_imports_numpy_as_it_moves_is_seeded_from_its_first_game():
    Path("agent.py").write_text(
        "def agent(obs, config):\n"
        "    import numpy as np\n"
        "    return int(np.random.choice(np.flatnonzero(np.array(obs.board[:7]) == 0)))\n"
    )
    for out in "ab":
        run(f"match --games 1 --out {out}" + " --player kaggle:agent.py" * 2)
    assert records("a") == records("b")
    assert "forfeit" not in records("a")[0]
