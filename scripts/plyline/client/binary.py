"""Finds the engine's binary."""

import functools
import os
import shutil
from pathlib import Path

from plyline.client.errors import EngineNotFound
from plyline.client.system import PROGRAM_SUFFIX

_NAME = f"plyline{PROGRAM_SUFFIX}"


def engine_path() -> Path:
    """The binary that `Engine()` starts.

    It is the first of: `PLYLINE_ENGINE`, the newest build in the checkout that this package
    runs from, the one installed with the package, and `plyline` on `PATH`.
    """
    if chosen := os.environ.get("PLYLINE_ENGINE"):
        return Path(chosen)
    if found := _built() or _installed() or shutil.which("plyline"):
        return Path(found)
    raise EngineNotFound(
        "the plyline engine was not found: install the package with pip, run `cargo build` "
        "in the checkout, or set PLYLINE_ENGINE to the binary"
    )


def _built() -> Path | None:
    package = Path(__file__).resolve().parents[1]
    if not (package.parent / "pyproject.toml").is_file():
        return None
    builds = (package.parents[1] / "target" / kind / _NAME for kind in ("release", "debug"))
    return max(filter(Path.is_file, builds), key=os.path.getmtime, default=None)


@functools.cache
def _installed() -> Path | None:
    from importlib import metadata  # Slow to import, and often not needed.

    try:
        files = metadata.files("plyline") or []
    except metadata.PackageNotFoundError:
        return None
    recorded = [Path(file.locate()).resolve() for file in files if file.name == _NAME]
    # `pip install --target` records a path that it then moves the binary away from.
    beside = Path(__file__).resolve().parents[2] / "bin" / _NAME
    return next(filter(Path.is_file, [*recorded, beside]), None)
