"""The ways to install, used outside the checkout and with no environment activated."""

import os
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

from support import ROOT, TAG

pytestmark = pytest.mark.slow


def call(*words, **options):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def snapshot(folder):
    """A git repository of the files as they are now, committed or not."""
    for name in call("git", "ls-files", "-coz", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(ROOT / name, folder / name)
    identity = ["-c", "user.name=test", "-c", "user.email=test@localhost"]
    for step in (["init"], ["add", "."], [*identity, "commit", "--no-gpg-sign", "-m", "Snapshot"]):
        call("git", *step, cwd=folder)
    return folder


def install_and_use(folder, requirement):
    call(sys.executable, "-m", "venv", "--without-pip", folder)
    python = folder / "bin" / "python"
    call(sys.executable, "-m", "pip", "--python", python, "install", "--no-compile", requirement)
    bare = {"env": {"PATH": os.defpath, TAG: os.environ[TAG]}}
    found = call(python, "-c", "import plyline; print(plyline.engine_path())", **bare)
    assert Path(found.strip()) == (folder / "bin" / "plyline").resolve()

    Path("bot.py").write_text("def left(turn):\n    return turn.legal_moves[0]\n")
    match = [python, "-m", "plyline", "match", "--player", "plyline", "--player", "py:bot.py:left"]
    assert "100.0%" in call(*match, "--games", 2, "--depth", 6, "--jobs", 2, **bare)
    for words, extra in [
        ([python, "-m", "plyline", "board"], "plyline[board]"),
        ([*match, "--scheduler", "unused"], "plyline[dask]"),
    ]:
        assert extra in subprocess.run(words, capture_output=True, text=True, **bare).stderr


def test_from_git_and_from_the_wheel_of_an_sdist(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH")
    # With one target folder, the dependencies are compiled once. Packing doesn't depend on the
    # optimiser, which would take most of the time.
    target = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"), "install-test")
    monkeypatch.setenv("CARGO_TARGET_DIR", str(target))
    monkeypatch.setenv("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0")
    source = snapshot(tmp_path / "source")
    install_and_use(tmp_path / "from-git", f"git+{source.as_uri()}#subdirectory=scripts")

    call(sys.executable, "-m", "maturin", "sdist", "--out", tmp_path, cwd=source / "scripts")
    (sdist,) = tmp_path.glob("plyline-*.tar.gz")
    with tarfile.open(sdist) as archive:
        assert not [
            name for name in archive.getnames() if "src/train" in name or ".proof.xz" in name
        ]
    call(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", "dist", sdist)
    (wheel,) = Path("dist").glob("plyline-*.whl")
    package = source / "scripts" / "plyline"
    files = {str(p.relative_to(package.parent)) for p in package.rglob("*") if p.is_file()}
    assert {"plyline/py.typed", "plyline/board/page/main.js"} <= files
    assert files <= set(zipfile.ZipFile(wheel).namelist())
    install_and_use(tmp_path / "from-wheel", wheel.resolve())
