import json
from collections import Counter
from pathlib import Path

import pytest

from naive import Small
from plyline.grade.marks import Marks
from plyline.grade.text_report import phase_table
from support import HERE, Page, mock, records, run

SMALL = f"grade --game '{Small.GAME}'"


def grade(line, *more):
    run(f"{line} --json report.json", *more)
    return json.loads(Path("report.json").read_text())["players"]


def count_by_brute_force(choices):
    counts = Counter()
    for before, move in choices:
        values, best = Small.moves(before), Small.best(before)
        if len({outcome for outcome, _ in values.values()}) > 1:
            counts.update(graded=1, best=values[move] == best, kept=values[move][0] == best[0])
    return [counts[name] for name in ("graded", "best", "kept")]


def test_players_get_one_seeded_test_and_the_marks_that_brute_force_gives():
    Path("bot.py").write_text(
        "def left(turn):\n"
        "    with open('asked.txt', 'a') as log:\n"
        "        print(*turn.moves, turn.legal_moves[0], file=log)\n"
        "    return turn.legal_moves[0]\n"
    )
    line = f"{SMALL} --positions 30 --depth 12 --player py:bot.py:left --player 'plyline Hash=1'"
    left, perfect = grade(line)
    asked = [line.split() for line in Path("asked.txt").read_text().splitlines()]
    expected = count_by_brute_force((moves[:-1], moves[-1]) for moves in asked)
    assert [left["graded"], left["best"], left["kept"]] == expected
    assert 30 == len(asked) == left["graded"] > left["kept"]
    assert all(phase["graded"] > 0 for phase in left["phases"].values())
    assert (perfect["best_share"], perfect["blunders"]) == (1, [])

    for blunder in left["blunders"]:
        before = blunder["position"].removeprefix("startpos").split()
        values = Small.moves(before)
        assert blunder["played_verdict"] == Small.spell(values[blunder["played"]])
        assert blunder["best"] == [move for move in values if values[move] == Small.best(before)]
    assert left["blunders"][0]["played_verdict"].startswith("loss")
    assert grade(f"{line} --jobs 2") == [left, perfect]


def test_recorded_move_lists():
    games = ["0011332", "1200213"]
    Path("games.txt").write_text("\n".join(games))
    for side, marks in enumerate(grade(f"{SMALL} games.txt")):
        choices = [(game[:ply], game[ply]) for game in games for ply in range(side, len(game), 2)]
        assert [marks["graded"], marks["best"], marks["kept"]] == count_by_brute_force(choices)
        assert marks["graded"] + marks["no_choice"] == len(choices)


def test_a_match_file_is_graded_without_its_openings():
    players = "--player 'plyline Hash=1' --player 'plyline Player=lookahead Lookahead=0'"
    run(f"match --game '{Small.GAME}' {players} --depth 12 --games 6 --opening-plies 2 --out g")
    with Path("g").open("a") as games:
        games.write('{"format":"plyl')
    perfect, careless = grade("grade g")
    assert (perfect["name"], perfect["best_share"]) == ("plyline Hash=1", 1)
    assert careless["kept_share"] < 1
    assert (perfect["rank"], careless["rank"]) == (None, None)
    shown = run("grade g --html r.html --csv r.csv").stdout + Page.read("r.html").text
    assert "Rank" not in shown and shown.count("met different positions") == 2
    assert grade(
        "grade --proof-nodes 1000 --estimate-nodes 0", HERE.parent / "data" / "match-v1.jsonl"
    )


def test_what_cannot_be_proved_is_reported_and_not_graded():
    line = "grade --game 'connect4 14x14' --proof-nodes 50 --estimate-nodes 0 --hash 1"
    Path("game.txt").write_text("6 7 6 7")
    assert [(x["graded"], x["unproved"]) for x in grade(f"{line} game.txt")] == [(0, 2), (0, 2)]
    (marks,) = grade(f"{line} --positions 24 --depth 1 --player 'plyline Hash=1'")
    assert marks["unproved"] == len(marks["unproved_positions"]) > 0
    assert marks["graded"] + marks["unproved"] == 24


def test_the_html_report_stands_alone_and_keeps_names_and_output_as_text():
    name = "py:bot.py:left 'Name=<script>alert(1)</script>[red]'"
    Path("bot.py").write_text("def left(turn):\n    return turn.legal_moves[0]\n")
    line = "grade --game 'checkers 3' --positions 6 --html r.html --player"
    assert name in run(line, name, "--player", mock("crash")).stdout
    page = Page.read("r.html")
    assert name in page.text
    assert "<b>out of cheese</b>" in page.text
    assert page.tags["svg"] == page.tags["figure"] > 0
    assert not {"script", "b", "link", "img"} & set(page.tags)
    assert not {"src", "href"} & page.attributes


def test_a_share_is_rounded_once():
    marks = Marks(0)
    # 14 of 17 is 82.353%, which becomes 82.3% by way of 0.8235.
    marks._counts["all"].update(graded=17, best=14, kept=17)
    assert phase_table(marks.report(), {"players": []})[1][2:4] == [
        "100.0% (82-100)",
        "82.4% (59-94)",
    ]


def test_the_hint_to_build_tables_comes_only_where_they_are_missing():
    line = (
        "grade --positions 1 --proof-nodes 100 --estimate-nodes 0 --depth 1 --player plyline --game"
    )
    assert "plyline tables build 5" in run(line, "checkers 5").stderr
    assert "tables" not in run(line, "checkers 3").stderr + run(line, "connect4").stderr


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        ("2311", "--notation one --format moves"),
        ("b c a a", "--notation letter"),
        ("moves,played\n3,2311", "--notation one --column played"),
    ],
)
def test_each_flag_that_spells_a_position_converts_it_once(text, flags):
    Path("plain").write_text("1 2 0 0")
    Path("spelled").write_text(text)
    found, expected = grade(f"{SMALL} spelled {flags}"), grade(f"{SMALL} plain --notation zero")
    for marks in (*found, *expected):
        marks["blunders"] = [x["position"] for x in marks["blunders"]]
    assert found == expected
    players = "--player 'plyline Hash=1' " * 2
    run(f"match --game '{Small.GAME}' {players} --games 1 --openings spelled {flags} --out g")
    (game,) = records("g")
    assert (game["game"], game["moves"][: game["opening_plies"]]) == (Small.GAME, list("1200"))
    assert "4x3" in run("grade g --game 'connect4 5x4'", status=2).stderr


def test_a_file_is_the_players_test_and_a_blunder_can_be_pasted_into_one():
    left = "--player 'plyline Player=lookahead Lookahead=0 Hash=1'"
    shown = run(f"{SMALL} --positions 12 {left} --blunders 3 --json r").stdout
    blunders = json.loads(Path("r").read_text())["players"][0]["blunders"]
    pasted = [line for line in shown.splitlines() if line.startswith("position ")]
    Path("mine.txt").write_text("\n".join(pasted))
    (again,) = grade(f"{SMALL} mine.txt {left}")
    assert (again["graded"], again["kept"]) == (3, 0)
    assert [x["board"] for x in again["blunders"]] == [x["board"] for x in blunders]
    assert [x["source"] for x in again["blunders"]] == ["line 1", "line 2", "line 3"]
    assert grade(f"{SMALL} mine.txt {left} --scores 1")[0]["levels"][1]["scores_right"] == 3


def test_a_position_without_a_proof_is_judged_by_a_search_and_counted_apart():
    # X has two in the bottom row with room on both sides, so O must play next to them.
    Path("mine.txt").write_text("position startpos moves 4 4 5\n")
    Path("bots.py").write_text("def block(turn): return 3\ndef stray(turn): return 0\n")
    players = "--player py:bots.py:block --player py:bots.py:stray"
    line = (
        f"grade mine.txt --game 'connect4 9x7' --proof-nodes 100 --estimate-nodes 20000 {players}"
    )
    block, stray = grade(f"{line} --html r.html")
    for marks, good in ((block, 1), (stray, 0)):
        counts = [marks[x] for x in ("graded", "unproved", "estimated", "estimated_good", "rank")]
        assert (counts, marks["blunders"]) == ([0, 1, 1, good, 2 - good], [])
    assert stray["estimated_blunders"][0]["best"] in (["3"], ["6"])
    assert "played 0 (about 0% of the points)" in Page.read("r.html").text
