"""Work as it is handed in: a learning system's zip, and the assignment's own classes."""

import io
import os
import zipfile
from pathlib import Path

import pytest

import naive
from plyline import InputError
from plyline.players.files import own_files
from plyline.players.handed_in import by_student
from support import HERE, Page, records, run
from test_course import FREELY, report, submit

SAMPLES = HERE.parent / "data" / "assignment"
BOARD, PLAYER = ((SAMPLES / name).read_text() for name in ("board.txt", "player.txt"))
SMALL = f"--game 'connect4 4x4' --players class.zip {FREELY}"
STARTS_A_GAME = "\nb = Board(7, 6)\nwhile True:\n    b.addMove(int(input('Column? ')), 'X')\n"


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def unpacked(files):
    """Each student's files, or why there are none."""
    Path("class.zip").write_bytes(zipped(files))
    found = {}
    for number, work in enumerate(by_student(Path("class.zip"), Path("scratch"))):
        try:
            place = work.assemble(Path(f"work{number}"))
            found[work.name] = [x.name for x in own_files(place)]
        except InputError as error:
            found[work.name] = str(error)
    return found


def test_each_systems_export_is_sorted_by_student_under_clean_names():
    assert unpacked(
        {
            "doejane_12345_67890_hw11pr2.py": "",
            "doejane_12345_67891_board-1.py": "",
            "doejane_54321_67892_hw11pr2.py": "",
            "leekim_LATE_22222_67893_hw.zip": zipped({"hw\\in.zip": zipped({"a.py": ""})}),
            "Zoë O'Neil_731_assignsubmission_file_/b.py": "",
            "HW 11_rsmith_attempt_2024-03-01-10-00-00_old.py": "",
            "HW 11_rsmith_attempt_2024-03-02-09-00-00_new.py": "",
            "HW 11_rsmith_attempt_2024-03-02-09-00-00.txt": "",
            "team_2024_001_a/c.py": "",
            "team_2024_002_b/d.py": "",
            "team_2024_002_b/model.zip": zipped({"weights": ""}),
            "__MACOSX/._x.py": "",
        }
    ) == {
        "doejane (12345)": ["board.py", "hw11pr2.py"],
        "doejane (54321)": ["hw11pr2.py"],
        "leekim": ["a.py"],
        "Zoë O'Neil": ["b.py"],
        "rsmith": ["new.py"],
        "team_2024_001_a": ["c.py"],
        "team_2024_002_b": ["d.py", "model.zip"],
    }


def test_unpacking_has_limits_and_stays_in_its_folder():
    deep = zipped({"a.py": ""})
    for _ in range(3):
        deep = zipped({"again.zip": deep})
    found = unpacked(
        {
            "climber.zip": zipped({"../escaped.py": ""}),
            "rooted.zip": zipped({os.path.abspath("escaped.py"): ""}),
            "large.zip": zipped({"a.py": bytes(129 << 20)}),
            "many.zip": zipped(dict.fromkeys(map("{}.py".format, range(5001)), "")),
            "deep.zip": deep,
            "cut.zip": deep[:40],
        }
    )
    words = {"climber": "outside", "rooted": "outside", "large": "128 MB", "many": "5,000 files"}
    for name, cause in (words | {"deep": "3 deep", "cut": "can't be unpacked"}).items():
        assert cause in found[name]
    assert not list(Path().rglob("escaped.py"))


def test_the_assignments_classes_are_marked_and_each_student_gets_a_page():
    snake = (BOARD + PLAYER).replace("scoresFor", "scores_for").replace("nextMove", "next_move")
    work = {
        "right_1001_2001_hw11pr2.py": BOARD + PLAYER + STARTS_A_GAME,
        "snake_1002_2002_hw11pr2.py": snake.replace("addMove", "add_move"),
        "parted_1003_2003_hw10.py": BOARD + STARTS_A_GAME,
        "parted_1003_2004_hw11.py": f"from hw10 import *\n{PLAYER}",
        "blind_1004_2005_hw.py": BOARD + PLAYER.replace("b.winsFor(self.ox)", "False"),
        "fussy_1005_2006_hw.py": BOARD.replace("# FULL", "if self.count() == 15: return False")
        + PLAYER,
        "boardless_1006_2007_hw.py": PLAYER,
        "swapped_1007_2008_hw.py": BOARD + PLAYER.replace("ox, tbt, ply):", "ox, ply):"),
    }
    Path("class.zip").write_bytes(zipped(work))
    found = report(f"grade {SMALL} --scores 2 --positions 30 --hash 1 --pages pages")
    marks = {name: player["scores_share"] for name, player in found.items()}
    assert [marks[name] for name in ("right", "snake", "parted")] == [1, 1, 1]
    assert found["right"]["tiebreaks_share"] == 1
    assert 1 > marks["fussy"] > marks["blind"] > 0

    pages = {path.stem: Page.read(path).text for path in Path("pages").iterdir()}
    assert pages.keys() == found.keys()
    for name in pages.keys() - {"right"}:
        assert {other for other, text in pages.items() if name in text} == {name}
    assert f"{marks['blind']:.1%}" in pages["blind"] and "Worst blunders" in pages["blind"]
    assert found["blind"]["differences"][0]["position"] in pages["blind"]
    assert "has no class Board" in pages["boardless"]
    assert "it must be Player(ox, tbt, ply)" in pages["swapped"]


@pytest.mark.slow
def test_the_assignments_java_classes_are_seated_whatever_their_files_are_called():
    board, player = ((SAMPLES / f"{name}.java").read_text() for name in ("Board", "Player"))
    work = {"ann_1001_2001_Board-2.java": board, "ann_1001_2002_hw11.java": f"\ufeff{player}"}
    work["bob_1002_2003_hw.zip"] = zipped(
        {"B.java": board, "P.java": player.replace("ktie", "kOff")}
    )
    Path("class.zip").write_bytes(zipped(work))
    found = report(f"grade {SMALL} --scores 3 --positions 15")
    assert (found["ann"]["right_to"], found["ann"]["tiebreaks_share"]) == (3, 1)
    assert "needs int breaktie(double[] scores)" in found["bob"]["differences"][0]["failure"]


def test_a_student_who_loops_costs_three_time_outs():
    submit({"ann.py": "import time\ndef move(turn):\n    time.sleep(600)\n"})
    line = f"--game '{naive.Small.GAME}' --players class {FREELY} --movetime 1"
    run(f"match {line} --games 6 --grace 700 --out g --player 'plyline Hash=1'")
    asked = ["not asked" not in game["forfeit"]["detail"] for game in records("g")]
    assert asked == [True] * 3 + [False] * 3
    (ann,) = report(f"grade {line} --positions 8 --timeout 1.5").values()
    assert ["not asked" not in x["failure"] for x in ann["failures"]] == [True] * 3 + [False] * 5
