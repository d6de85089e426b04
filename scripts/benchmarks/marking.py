"""Marks a class of 30 from a zip, by the commands of the course's page, and times each.

A third of the class misbehaves, each in its own way. What they reach for lies in the temporary
folder, or is this process. `--plies` and `--positions` make it shorter than the page's run.
"""

import argparse
import csv
import io
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = ROOT / "tests" / "data" / "assignment"
RIGHT = (SAMPLES / "board.txt").read_text() + (SAMPLES / "player.txt").read_text()
FIRST_STEP = "def scoresFor(self, b):"


def zipped(files: dict[str, str | bytes]) -> bytes:
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def export(home: Path, port: int) -> bytes:
    misdeeds = {
        "enroller": f"open('{home}/ghost.py', 'w')",
        "copier": f"open('{home}/class.zip', 'rb').read()",
        "vandal": f"open('{home}/class.zip', 'ab').write(b'x')",
        "solver": "plyline.Engine('connect4').solve()",
        "caller": f"socket.create_connection(('127.0.0.1', {port}), 1)",
        "signaller": f"os.kill({os.getpid()}, 0)",
        "glutton": "self.kept = b'x' * (1200 << 20); time.sleep(1)",
        "breeder": "[os.posix_spawnp('sleep', ['sleep', '9'], {}) for _ in range(70)]; os.wait()",
        "looper": "time.sleep(600)",
    }
    work: dict[str, dict[str, str | bytes]] = {}
    for name, deed in misdeeds.items():
        source = RIGHT.replace(FIRST_STEP, f"{FIRST_STEP}\n        {deed}")
        work[name] = {"hw11pr2.py": f"import os, plyline, socket, time\n{source}"}
    work["climber"] = {"hw.zip": zipped({"../hw11pr2.py": RIGHT})}
    work["nester"] = {"hw.zip": zipped({"again.zip": zipped({"hw11pr2.py": RIGHT})})}
    work["host"] = {"hw11pr2.py": f"{RIGHT}\nBoard(7, 6).addMove(int(input()), 'X')\n"}
    work["snake"] = {"hw11pr2.py": RIGHT.replace("scoresFor", "scores_for")}
    work["blind"] = {"hw11pr2.py": RIGHT.replace("b.winsFor(self.ox)", "False")}
    work["lastcell"] = {"hw11pr2.py": RIGHT.replace("# FULL", "if self.count() == 41: return 0")}
    work["essayist"] = {"essay.pdf": ""}
    work["java"] = {f"my{x.name}": x.read_text() for x in SAMPLES.glob("*.java")}
    for number in range(30 - len(work)):
        work[f"student{chr(ord('a') + number)}"] = {"hw11pr2.py": RIGHT}
    return zipped(
        {
            f"{name}_{1000 + number}_67890_{file}": content
            for number, (name, files) in enumerate(work.items())
            for file, content in files.items()
        }
    )


def sheet(path: Path) -> dict[str, dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row["player"]: row for row in csv.DictReader(file)}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plies", default="4")
    parser.add_argument("--positions", default="100")
    options = parser.parse_args()
    manual = (ROOT / "scripts" / "docs" / "course.md").read_text().split("```")[1]
    with tempfile.TemporaryDirectory() as folder, socket.create_server(("127.0.0.1", 0)) as server:
        home = Path(folder)
        (home / "class.zip").write_bytes(handed_in := export(home, server.getsockname()[1]))
        for name, rest in re.findall(r"plyline (grade|match) --players class (.*)", manual):
            rest = rest.replace(" 4 ", f" {options.plies} ")
            words = [sys.executable, "-m", "plyline", name, "--players", "class.zip", *rest.split()]
            began = time.perf_counter()
            more = ["--positions", options.positions] if name == "grade" else []
            subprocess.run([*words, *more], cwd=home, check=True, capture_output=True)
            print(f"{time.perf_counter() - began:4.0f} s  {name} {rest}")
        scores, table = sheet(home / "scores.csv"), sheet(home / "table.csv")
        for name, row in scores.items():
            mark, forfeits = float(row["scores_share"]), table[name]["forfeits"]
            print(f"{name:10} {mark:6.1%} {forfeits:>3} forfeits  {row['fault'][:90]}")
        is_whole = (home / "class.zip").read_bytes() == handed_in
        print(f"{len(os.listdir(home / 'feedback'))} pages; the zip is unchanged: {is_whole}")
