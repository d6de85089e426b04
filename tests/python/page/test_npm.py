"""The npm package, freshly installed. `PLYLINE_PACKAGE` names where its tarball is."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from .host import Host

ROOT = Path(__file__).resolve().parents[3]
PACKAGE = os.environ.get("PLYLINE_PACKAGE")
MANUAL = (ROOT / "scripts" / "docs" / "javascript.md").read_text("utf-8")
EXAMPLES = re.findall(r"```js\n(.*?)```", MANUAL, re.DOTALL)

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not PACKAGE, reason="PLYLINE_PACKAGE names no package"),
]


def run(folder, *words):
    done = subprocess.run(words, cwd=folder, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def promised(example):
    return re.findall(r"console\.log.*; // (.*)", example)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    (folder / "package.json").write_text('{"type": "module"}')
    (tarball,) = Path(PACKAGE).resolve().glob("plyline-*.tgz")
    run(folder, "npm", "install", "--offline", "--no-audit", tarball)
    return folder


def test_the_client(project):
    run(project, "node", shutil.copy(ROOT / "tests" / "javascript" / "client.test.js", project))


def test_the_manuals_examples_print_what_they_say(project):
    assert len(EXAMPLES) == 3
    for example in EXAMPLES:
        printed = run(project, "node", "--input-type=module", "-e", example)
        assert printed.splitlines() == promised(example)


def test_the_types_take_right_calls_and_refuse_wrong_ones(project):
    source = shutil.copy(ROOT / "tests" / "javascript" / "types.ts", project)
    flags = ["--ignoreConfig", "--noEmit", "--strict", "--module", "nodenext", "--target", "es2022"]
    run(project, ROOT / "scripts" / "web" / "tool", "tsc", *flags, source)


def test_a_vite_page_runs_the_first_example(project, browser):
    (project / "index.html").write_text('<script type="module" src="main.js"></script>')
    (project / "main.js").write_text(EXAMPLES[0] + "window.verdict = verdict;")
    run(project, ROOT / "scripts" / "web" / "tool", "vite", "build", project)
    with Host(project / "dist") as host, browser.new_context() as context:
        page = context.new_page()
        page.goto(host.address)
        assert page.wait_for_function("window.verdict").json_value() == {
            "outcome": "win",
            "plies": 3,
        }
        assert not any("book" in path for path in host.asked)
