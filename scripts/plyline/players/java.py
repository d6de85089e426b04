"""Compiles a Java player, leaving its folder as it is."""

import os
import re
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from plyline.client.errors import EngineDied, EngineNotFound, InputError
from plyline.players import confinement
from plyline.players.files import own_files

_ADAPTER = Path(__file__).with_name("PlylineAssignment.java")
_TOKEN = re.compile(
    r"""//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|([\w$.]+|[{}(;])""",
    re.S,
)
# Dozens of players wait at once, so each starts small and with no threads for its garbage.
_SMALL = ("-XX:+UseSerialGC", "-Xms16m", "-XX:-UsePerfData")
_JAVAC = ("javac", "-J-XX:TieredStopAtLevel=1", *(f"-J{option}" for option in _SMALL))
_FLAGS = ("-encoding", "UTF-8", "-proc:none", "-nowarn", "-Xmaxerrs", "2")
_JAVAC_MB = 1024


@dataclass
class _Outline:
    """What a source declares. `methods` pairs the name of each with the full name of its class."""

    public_class: str | None = None
    methods: set[tuple[str, str]] = field(default_factory=set)

    @classmethod
    def of(cls, text: str) -> "_Outline":
        outline, package, owner, depth, words = cls(), "", "", 0, [""]
        for token in filter(None, _TOKEN.findall(text)):
            if words[-1] == "package":
                package = f"{token}."
            elif depth == 0 and words[-1] in ("class", "interface", "enum", "record"):
                owner = package + token
                outline.public_class = token if "public" in words else outline.public_class
            elif depth == 1 and token == "(":
                outline.methods.add((words[-1], owner))
            depth += (token == "{") - (token == "}")
            words = [""] if token in "{};" else [*words[-8:], token]
        return outline


def compile_player(place: Path, build: Path, is_confined: bool) -> list[str]:
    """What runs the sources at `place`, a file or a folder. It needs only `build / "classes"`."""
    if not (shutil.which("javac") and shutil.which("java")):
        raise EngineNotFound("Java players need javac and java on PATH: install a JDK")
    sources, classes = build / "sources", build / "classes"
    sources.mkdir()
    classes.mkdir()
    files = [x for x in own_files(place) if not (is_confined and x.is_symlink())]
    methods = _copy_sources([file for file in files if file.suffix == ".java"], sources)
    if not any(sources.iterdir()):
        raise InputError(f"there is no .java file at {place}")
    players = sorted(owner for name, owner in methods if name == "findScores")
    if players and not any(b"ugiok" in file.read_bytes() for file in own_files(sources)):
        entry = [Path(shutil.copy(_ADAPTER, sources)).stem, players[0]]
    else:
        entry = [_main_class(sorted(owner for name, owner in methods if name == "main"))]
    jars = [shutil.copyfile(x, classes / x.name) for x in files if x.suffix == ".jar"]
    path = os.pathsep.join(map(str, [classes, *jars]))
    words = [*_JAVAC, *_FLAGS, "-cp", path, "-d", str(classes)]
    words += [os.path.join(os.curdir, file.relative_to(sources)) for file in own_files(sources)]
    if is_confined:
        words = confinement.confine(words, sources, ".", _JAVAC_MB, writes=classes)
    if complaints := confinement.run_to_end(words, str(sources)):
        raise EngineDied("it does not compile", complaints)
    return ["java", *_SMALL, "-cp", path, *entry]


def _copy_sources(files: list[Path], target: Path) -> set[tuple[str, str]]:
    """Names each as javac demands, whatever it was renamed to. Returns all their methods."""
    methods: set[tuple[str, str]] = set()
    for number, file in enumerate(files):
        text = file.read_text(encoding="utf-8-sig", errors="replace")
        if re.search(r"^import (static )?(org\.)?junit\b", text, re.M):
            continue
        outline = _Outline.of(text)
        copy = target / f"{outline.public_class or file.stem}.java"
        if copy.exists():
            copy = target / str(number) / copy.name
            copy.parent.mkdir()
        copy.write_text(text, encoding="utf-8")
        methods |= outline.methods
    return methods


def _main_class(found: list[str]) -> str:
    found = [name for name in found if name.rpartition(".")[2] == "Main"] or found
    if len(found) != 1:
        raise InputError(
            "it needs a class Player with double[] findScores(Board b), or else one class with "
            f"a main method; those that have one: {', '.join(found) or 'none'}"
        )
    return found[0]
