"""Runs a submission under bubblewrap, where nothing exists but a copy of it and the runtimes."""

import contextlib
import functools
import glob
import os
import shutil
import site
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from plyline.client.binary import engine_path
from plyline.client.errors import PlylineError
from plyline.client.process import Process
from plyline.players import warden

_PACKAGE = Path(__file__).resolve().parents[1]
# Never a whole prefix: a class may lie in /usr/src, or beside a virtual environment's folders.
_RUNTIME_PARTS = ("bin", "lib", "lib32", "lib64", "libexec", "conf", "pyvenv.cfg")
_SYSTEM_PARTS = ("/usr/share", "/usr/include", "/etc/ld.so.cache", "/etc/alternatives")
_JAVA_SETTINGS = ("/etc/java*", "/etc/crypto-policies")
_APART = ("--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts", "--as-pid-1")
_SECONDS_TO_END = 120


class NoConfinement(PlylineError):
    def __str__(self) -> str:
        return (
            f"submissions can't be confined here: {self.args[0]}. "
            "--unconfined runs them with your own rights, so use it only where nothing can be lost."
        )


def confine(
    words: Sequence[str],
    place: Path,
    folder: str,
    megabytes: int,
    *,
    reads: Path | None = None,
    writes: Path | None = None,
) -> list[str]:
    """What runs `words` in `folder` of a scratch copy of `place`. It can have two more folders."""
    inside = warden.HANDED_IN if place.is_dir() else f"{warden.HANDED_IN}/{place.name}"
    command = [*_sandbox(), "--ro-bind", str(place.resolve()), inside]
    for option, shared in (("--ro-bind", reads), ("--bind", writes)):
        if shared:
            shared.chmod(0o777)  # Under root, a submission runs as nobody.
            command += _mount(option, shared)
    command += ["--remount-ro", "/dev", "--remount-ro", "/", "--"]
    command += [sys.executable, "-I", "-S", "-X", "utf8", str(_PACKAGE / "players" / "warden.py")]
    return [*command, str(megabytes), folder, *words]


@functools.cache
def check(submissions: Path) -> None:
    """Tries the sandbox first, so that no student forfeits for a fault of this machine."""
    if sys.platform != "linux":
        raise NoConfinement("that needs Linux, which WSL 2 or a virtual machine can supply")
    if not shutil.which("bwrap"):
        raise NoConfinement("install bubblewrap, such as with `sudo apt install bubblewrap`")
    for runtime in _runtimes():
        if submissions.resolve().is_relative_to(runtime.resolve()):
            raise NoConfinement(f"they lie in {runtime}, which they may all read, so move them")
    trial = [sys.executable, "-c", "import plyline, threading; threading.Thread().start()"]
    if complaint := run_to_end(confine(trial, Path(warden.__file__), ".", 1024)):
        needs = "it needs bubblewrap 0.5, Linux 5.14 and user namespaces"
        raise NoConfinement(f"{complaint[-1].removeprefix('! ')} ({needs})")


def run_to_end(command: Sequence[str], cwd: str | None = None) -> tuple[str, ...]:
    """Its last lines, if it fails."""
    with contextlib.closing(Process(command, cwd)) as process:
        for _ in process.lines(time.monotonic() + _SECONDS_TO_END):
            pass
        return (process.last_lines() or (f"! status {process.status}",)) if process.status else ()


def _mount(option: str, path: Path) -> list[str]:
    # Left to itself, bubblewrap would make the folders above as private as they are outside.
    above = [word for folder in reversed(path.parents) for word in ("--dir", str(folder))]
    return [*above, option, str(path), str(path)]


@functools.cache
def _sandbox() -> list[str]:
    words = ["bwrap", *_APART, "--proc", "/proc", "--dev", "/dev", "--chdir", "/", "--clearenv"]
    for folder in warden.WRITABLE:
        words += ["--perms", "1777", "--tmpfs", folder]
    for path in (visible := _runtimes()):
        words += _mount("--ro-bind", path)
    for engine in _engines_in(visible):
        words += ["--ro-bind", os.devnull, str(engine)]

    environment = {
        "PATH": os.pathsep.join(map(str, _programs())),
        "PYTHONPATH": os.pathsep.join(map(str, [_PACKAGE.parent, *_user_libraries()])),
        "HOME": "/tmp",
        "LANG": "C.UTF-8",
        # Or NumPy starts a thread for each core, which can pass the cap.
        "OMP_NUM_THREADS": "1",
    }
    return words + [word for pair in environment.items() for word in ("--setenv", *pair)]


def _programs() -> list[Path]:
    jdk = [Path(javac).resolve().parent for javac in [shutil.which("javac")] if javac]
    return [Path(sys.executable).parent, *jdk, *map(Path, ("/usr/local/bin", "/usr/bin", "/bin"))]


def _user_libraries() -> list[Path]:
    return [Path(site.getusersitepackages())] if site.ENABLE_USER_SITE else []


def _runtimes() -> list[Path]:
    """What a submission may read, without those that lie inside another."""
    prefixes = {Path(sys.base_prefix), Path(sys.executable).resolve().parents[1]}
    prefixes |= {folder.parent for folder in _programs()}
    paths = {prefix / part for prefix in prefixes for part in _RUNTIME_PARTS}
    paths |= {_PACKAGE, *_user_libraries(), *map(Path, _SYSTEM_PARTS)}
    paths |= {Path(path) for pattern in _JAVA_SETTINGS for path in glob.glob(pattern)}
    return sorted(x for x in paths if os.path.exists(x) and paths.isdisjoint(x.parents))


def _engines_in(visible: list[Path]) -> set[Path]:
    """Every name under which an engine would be seen there, since pip puts it beside Python."""
    found = [Path(shutil.which(engine_path()) or engine_path()), *(x / "plyline" for x in visible)]
    return {
        path / engine.relative_to(path.resolve())
        for engine in (engine.resolve() for engine in found if os.path.isfile(engine))
        for path in visible
        if engine.is_relative_to(path.resolve())
    }
