"""Sorts what a class has handed in, a folder or a learning system's zip, by student."""

import re
import shutil
import stat
import zipfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from plyline.client.errors import InputError
from plyline.players.files import is_clutter, own_files
from plyline.terminal import note

# How Moodle, Blackboard and Canvas name what they export. Canvas exports no folders.
_FILE_OR_FOLDER = (
    r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)",
    r".*_(?P<name>(?P<id>[^_]+))_attempt_(?P<time>[\d-]{19})_?(?P<file>.*)",
)
_FILE = r"(?P<name>[^_]+(?:_[^\W\d_]+)*?)(?:_LATE|_late)?_(?P<id>\d{3,})_\d{3,}_(?P<file>.+)"
# Canvas numbers a file that is handed in again, and a browser one that is downloaded again.
_COPY_NUMBER = re.compile(r"(?:-\d+| ?\(\d+\))+(?=\.\w+$)")
_ENTERED_ALONE = (".py", ".java", ".zip")
_MOST_ZIPS_DEEP = 3
_MOST_FOLDERS_DEEP = 30
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)


@dataclass
class _Allowance:
    """What may be unpacked, in all."""

    megabytes: int = 128
    files: int = 5000
    _used_bytes: int = 0
    _used_files: int = 0

    def spend(self, archive: Path, members: list[zipfile.ZipInfo]) -> None:
        self._used_bytes += sum(member.file_size for member in members)
        self._used_files += len(members)
        if self._used_bytes > self.megabytes << 20 or self._used_files > self.files:
            limit = f"{self.megabytes:,} MB or {self.files:,} files"
            raise InputError(f"{archive.name} unpacks to more than {limit}")


class _Part(NamedTuple):
    """A file or folder that a student handed in, and its name before it was exported."""

    time: str
    path: Path
    name: str


@dataclass(frozen=True)
class Work:
    name: str
    parts: list[_Part]

    def assemble(self, target: Path) -> Path:
        """Where it lies as plain files under their own names: in `target`, if not where it is."""
        (_, first, name), *others = self.parts
        is_plain = not any(_is_zip(x) or x.is_symlink() for x in own_files(first))
        if is_plain and not others and (first.is_dir() or name == first.name):
            return first
        target.mkdir()
        for _, path, name in self.parts:
            # A link within the work might lead to a neighbour's.
            for file in (x for x in own_files(path) if x == path or not x.is_symlink()):
                copy = target / (file.relative_to(path) if path.is_dir() else name)
                if copy.exists():
                    raise InputError(f"{copy.name} was handed in twice")
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(file, copy)
        allowance = _Allowance()
        for _ in range(_MOST_ZIPS_DEEP):
            for archive in filter(_is_zip, own_files(target)):
                _unpack(packed := archive.rename(target.with_suffix(".zip")), archive, allowance)
                packed.unlink()
        if any(map(_is_zip, own_files(target))):
            raise InputError(f"it has zips within zips more than {_MOST_ZIPS_DEEP} deep")
        return target


def by_student(source: Path, scratch: Path) -> Iterator[Work]:
    """In the order of their names."""
    if source.is_file():
        scratch.mkdir()
        _unpack(source, scratch / source.name, _Allowance(2048, 100_000))
        source = scratch
        if len(inside := _entries(source)) == 1 and inside[0].is_dir() and not _read(inside[0]):
            source = inside[0]
    elif not source.is_dir():
        raise InputError(f"{source} is neither a folder nor a zip")

    students: dict[tuple[str, str], list[_Part]] = defaultdict(list)
    others = []
    for entry in _entries(source):
        if found := _read(entry):
            name = _COPY_NUMBER.sub("", found["file"]) if found["file"].strip(".") else "text"
            part = _Part(found.get("time", ""), entry, name)
            students[found["name"], found["id"]].append(part)
        elif entry.is_dir() or entry.suffix.lower() in _ENTERED_ALONE:
            name = entry.name if entry.is_dir() else entry.stem
            students[name, entry.name].append(_Part("", entry, entry.name))
        else:
            others.append(entry.name)
    if others:
        note(f"Not entered, being no folders or .py, .java or .zip files: {', '.join(others)}")

    namesakes = Counter(name for name, _ in students)
    for (name, key), parts in sorted(students.items()):
        if namesakes[name] > 1:
            name = key if key == parts[0].path.name else f"{name} ({key})"
        yield Work(name, [part for part in parts if part.time == max(parts).time])


def _unpack(file: Path, archive: Path, allowance: _Allowance) -> None:
    """Unpacks `file` as if it lay at `archive`. It makes plain files only, and replaces none."""
    try:
        with zipfile.ZipFile(file) as packed:
            members = [member for member in packed.infolist() if not _is_left_packed(member)]
            allowance.spend(archive, members)
            for member in members:
                path = archive.parent.joinpath(*_steps(archive, member))
                # The other methods can't be unpacked in bounded memory.
                if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise InputError(f"{archive.name} has an unusual compression: zip it again")
                path.parent.mkdir(parents=True, exist_ok=True)
                if path.exists() and zlib.crc32(path.read_bytes()) != member.CRC:
                    raise InputError(f"{path.name} was handed in twice, and differs")
                with packed.open(member) as data, path.open("wb") as copy:
                    shutil.copyfileobj(data, copy)
                path.chmod(0o644 | member.external_attr >> 16 & 0o111)
    except InputError:
        raise
    except _DAMAGE as error:
        cause = getattr(error, "strerror", error)
        raise InputError(f"{archive.name} can't be unpacked: {cause}") from None


def _steps(archive: Path, member: zipfile.ZipInfo) -> list[str]:
    """The folders down to a member, and its name. Some Windows tools part them by backslashes."""
    steps = re.split(r"[/\\]", member.filename)
    if not steps[0] or ".." in steps or any(Path(step).drive for step in steps):
        raise InputError(f"{archive.name} holds {member.filename!r}, which lies outside it")
    if len(steps) > _MOST_FOLDERS_DEEP:
        raise InputError(f"{archive.name} has folders more than {_MOST_FOLDERS_DEEP} deep")
    return steps


def _is_left_packed(member: zipfile.ZipInfo) -> bool:
    is_link = stat.S_ISLNK(member.external_attr >> 16)
    is_clutter = re.search(
        r"(^|[/\\])(__MACOSX|\.git|\.?venv|\.DS_Store)([/\\]|$)", member.filename
    )
    return is_link or bool(is_clutter) or member.filename.endswith(("/", "\\"))


def _read(entry: Path) -> dict[str, str] | None:
    patterns = _FILE_OR_FOLDER if entry.is_dir() else (*_FILE_OR_FOLDER, _FILE)
    matches = (re.fullmatch(pattern, entry.name, re.S) for pattern in patterns)
    return next((found.groupdict() for found in matches if found), None)


def _entries(folder: Path) -> list[Path]:
    return [entry for entry in sorted(folder.iterdir()) if not is_clutter(entry)]


def _is_zip(path: Path) -> bool:
    """Whether it is one to unpack. One with no code, such as a trained model, is the player's."""
    if path.suffix.lower() != ".zip":
        return False
    try:
        with zipfile.ZipFile(path) as packed:
            return any(
                x.lower().endswith((*_ENTERED_ALONE, "command.txt")) for x in packed.namelist()
            )
    except _DAMAGE:
        return True
