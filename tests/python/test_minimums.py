"""The oldest release of each package that pyproject.toml allows is installed, and put to use."""

import re
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from support import HERE, ROOT, run
from test_dask import LABEL, scheduler, worker

pytestmark = pytest.mark.slow

# One test for each use of each package.
USES = [
    "test_board_server.py",
    "test_minimums.py::test_a_cluster_labels",
    "test_grids.py",
    "test_gymnasium.py::test_vector_environments_agree",
    "test_frameworks.py::test_the_openspiel_bot_beats_a_random_one",
    "test_label.py::test_a_file_of_the_first_format_version_is_resumed_but_not_with_other_input",
    "test_training.py::test_arrays_keep_the_names_and_types_of_their_first_version",
    "test_training.py::test_a_policy_gets_the_marks_that_grade_gives_its_player",
]


def call(*words, **options):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_cluster_labels():
    with scheduler() as address, worker(address):
        assert run(LABEL, address).stdout.count("\n") == 3


@pytest.mark.skipif(sys.version_info >= (3, 13), reason="the oldest have no wheels for this Python")
def test_the_stated_minimums_work(tmp_path):
    stated = re.findall(r'"([\w-]+)>=([\d.]+)', (ROOT / "scripts" / "pyproject.toml").read_text())
    assert {"maturin", "open_spiel", "rich"} <= dict(stated).keys()
    call(sys.executable, "-m", "venv", "--without-pip", "oldest")
    python = tmp_path / "oldest" / "bin" / "python"
    install = [sys.executable, "-m", "pip", "--python", python, "install", "--no-compile"]
    call(*install, "--only-binary=:all:", "pytest", "psutil", *map("==".join, stated))

    call(python.with_name("maturin"), "sdist", "--out", tmp_path, cwd=ROOT / "scripts")
    (sdist,) = Path().glob("plyline-*.tar.gz")
    with tarfile.open(sdist) as archive:
        names = {name.partition("/")[2] for name in archive.getnames()}
    assert {"Cargo.lock", "src/main.rs", "plyline/__init__.py"} <= names

    call(python, "-m", "pytest", "-m", "", "-p", "no:cacheprovider", *USES, cwd=HERE)
