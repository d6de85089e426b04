"""The files that make up a player, and fingerprints that show when they have changed."""

import ast
import functools
import hashlib
import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from plyline.reports.files import digest

Fingerprints = dict[str, str]

_CLUTTER = {"__pycache__", "__MACOSX", "Thumbs.db", "desktop.ini"}
_MOST_NAMED = 12
_DIGITS = 10
_REST = "other files"


def is_clutter(path: Path) -> bool:
    """What editors, archivers and interpreters leave in a folder, and virtual environments."""
    if path.name.startswith(".") or path.name.endswith(("~", ".log")) or path.name in _CLUTTER:
        return True
    return os.path.exists(path / "pyvenv.cfg")


def own_files(place: Path) -> list[Path]:
    """The file `place`, or those in and below that folder, the shallowest first."""
    found = [place]
    for folder, folders, names in os.walk(place):
        folders[:] = [name for name in folders if not is_clutter(Path(folder, name))]
        found += [path for name in names if not is_clutter(path := Path(folder, name))]
    return sorted(filter(os.path.isfile, found), key=lambda path: (len(path.parts), path.parts))


def copy_into(place: Path, folder: Path) -> Path:
    """Copies a file, or what a folder holds, and returns `folder`."""
    if place.is_dir():
        return shutil.copytree(place, folder, symlinks=True, dirs_exist_ok=True)
    return Path(shutil.copy(place, folder)).parent


def with_imports(file: Path) -> list[Path]:
    """A Python file, and the modules and packages beside it that it imports, directly or not."""
    found = [file]
    for source in found:
        for name in _imported(source) if source.suffix == ".py" else ():
            places = (file.parent / f"{name}.py", file.parent / name)
            files = (path for place in places for path in own_files(place))
            found += [path for path in files if path.suffix == ".py" and path not in found]
    return found


def fingerprints(files: Mapping[str, Path]) -> Fingerprints:
    """A digest under each file's name. Past a dozen they share one, to keep records short."""
    digests = [(name, _digest(path)) for name, path in files.items() if os.path.isfile(path)]
    named = dict(digests[:_MOST_NAMED])
    if rest := digests[_MOST_NAMED:]:
        named[_REST] = hashlib.sha256(ascii(rest).encode()).hexdigest()[:_DIGITS]
    return named


def _imported(source: Path) -> set[str]:
    try:
        nodes = list(ast.walk(ast.parse(source.read_bytes())))
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        return set()
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module for node in nodes if isinstance(node, ast.ImportFrom) and node.module]
    return {name.partition(".")[0] for name in names}


@functools.cache
def _digest(path: Path) -> str:
    try:
        return digest(path)[:_DIGITS]
    except OSError:
        return "unreadable"
