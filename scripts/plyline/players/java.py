"""Compiles a Java player, leaving its folder as it is."""

import os
import re
import subprocess
from pathlib import Path

from plyline.client.errors import EngineDied, EngineNotFound, EngineTimeout, InputError
from plyline.jobs.kit import Kit
from plyline.players.files import own_files

_COMPILE_SECONDS = 120
_LINES_SHOWN = 12
_MAIN = re.compile(rb"\bstatic\s+(?:public\s+)?void\s+main\s*\(")
_PACKAGE = re.compile(rb"^\s*package\s+([\w.]+)\s*;", re.M)
# Dozens of players wait at once, so each starts small and with no threads for its garbage.
_SMALL = ("-XX:+UseSerialGC", "-Xms16m", "-XX:-UsePerfData")


def command(kit: Kit, place: Path) -> list[str]:
    """What runs the sources at `place`, a file or a folder. A worker compiles them once."""
    if ("java", place) not in kit.notes:
        kit.notes["java", place] = _compile(place, kit.new_folder())
    return list(kit.notes["java", place])


def _compile(place: Path, classes: Path) -> list[str]:
    place = place.resolve()
    files = own_files(place)
    if not (sources := [file for file in files if file.suffix == ".java"]):
        raise InputError(f"there is no .java file at {place}")
    main_class = _main_class(sources)
    path = os.pathsep.join(map(str, [classes, *(file for file in files if file.suffix == ".jar")]))
    home = place if place.is_dir() else place.parent
    words = ["javac", "-J-XX:TieredStopAtLevel=1", "-encoding", "UTF-8", "-proc:none", "-nowarn"]
    words += ["-cp", path, "-d", str(classes)]
    words += [os.path.join(os.curdir, source.relative_to(home)) for source in sources]
    try:
        done = subprocess.run(
            words, cwd=home, stdin=subprocess.DEVNULL, capture_output=True, timeout=_COMPILE_SECONDS
        )
    except FileNotFoundError:
        raise EngineNotFound("Java players need javac and java on PATH: install a JDK") from None
    except subprocess.TimeoutExpired:
        raise EngineTimeout(f"javac took over {_COMPILE_SECONDS} s") from None
    if done.returncode:
        lines = done.stderr.decode(errors="replace").splitlines()[:_LINES_SHOWN]
        raise EngineDied("it does not compile", tuple(f"! {line[:300]}" for line in lines))
    return ["java", *_SMALL, "-cp", path, main_class]


def _main_class(sources: list[Path]) -> str:
    found = [source for source in sources if _MAIN.search(source.read_bytes())]
    found = [source for source in found if source.stem == "Main"] or found
    if len(found) != 1:
        names = ", ".join(source.name for source in found) or "none"
        raise InputError(f"one class, or else Main, must have a main method; found: {names}")
    package = _PACKAGE.search(found[0].read_bytes())
    return f"{package[1].decode()}.{found[0].stem}" if package else found[0].stem
