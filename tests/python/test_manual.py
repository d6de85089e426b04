"""The examples in the manual's pages on Python run, and print what their comments say."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from support import ROOT, run

slow = pytest.mark.slow
SOONER = {
    "--generate 5000": "--generate 200",
    "--generate 1000": "--generate 20",
    "--plies 8-36": "--plies 24-36",
    "positions=100": "positions=6",
    "range(4000)": "range(30)",
}


@pytest.mark.parametrize(
    "page",
    ["client", "label", "play", *(pytest.param(x, marks=slow) for x in ("training", "frameworks"))],
)
def test_the_examples_run(page):
    text = (ROOT / "scripts" / "docs" / f"{page}.md").read_text(encoding="utf-8")
    for usual, quick in SOONER.items():
        text = text.replace(usual, quick)
    blocks = re.findall(r"```(sh|python)\n(.*?)```", text, re.S)
    assert blocks
    for language, code in blocks:
        if language == "python":
            printed = subprocess.check_output([sys.executable, "-c", code], text=True)
            promised = re.findall(r"print\(.*\)  # (.*)", code)
            assert printed and set(promised) <= set(printed.splitlines())
            continue
        for lines, name in re.findall(r"(?m)^printf '(.*)' > (\S+)", code):
            Path(name).write_text(lines.replace("\\n", "\n"))
        for line in re.findall(r"(?m)^python -m plyline ([^#\n]*)", code):
            run(line, typed="q\n")
