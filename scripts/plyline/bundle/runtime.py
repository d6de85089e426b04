"""Makes an engine independent of the libraries of the Linux that it will run on."""

import re
import struct
import subprocess
from pathlib import Path

from plyline.client.errors import InputError

_X86_64 = 62
_NAMES_A_LOADER = 3
_RECIPE = (
    "build one there with RUSTFLAGS='-C target-feature=+crt-static' cargo build --release "
    "--target x86_64-unknown-linux-gnu, and give it as --engine"
)


def portable_engine(engine: Path) -> tuple[dict[str, Path], list[str]]:
    """The files to pack, by their names in the bundle, and the command that runs them there.

    An engine that is linked dynamically takes its loader and libraries along.
    """
    files = {"engine/plyline": engine}
    if (loader := _loader_of(engine)) is None:
        return files, ["engine/plyline"]
    files |= {f"engine/{name}": path for name, path in _libraries_of(engine).items()}
    files["engine/loader"] = Path(loader)
    return files, ["engine/loader", "--library-path", "engine", "engine/plyline"]


def _loader_of(engine: Path) -> str | None:
    """Reads the ELF program headers."""
    data = engine.read_bytes()
    try:
        if data.startswith(b"\x7fELF\x02\x01"):
            machine, table, size, count = struct.unpack_from("<18xH12xQ14xHH", data)
            if machine == _X86_64:
                for at in range(table, table + size * count, size):
                    kind, offset, length = struct.unpack_from("<I4xQ16xQ", data, at)
                    if kind == _NAMES_A_LOADER:
                        return data[offset : offset + length].rstrip(b"\0").decode()
                return None
    except (struct.error, ValueError):
        pass
    raise InputError(f"Kaggle runs Linux on x86-64, which {engine} is not for: {_RECIPE}")


def _libraries_of(engine: Path) -> dict[str, Path]:
    try:
        listed = subprocess.check_output(
            ["ldd", str(engine.resolve())], text=True, stderr=subprocess.DEVNULL
        )
    except (OSError, subprocess.CalledProcessError):
        listed = "not found"
    if "not found" in listed:
        raise InputError(f"{engine} needs libraries of an x86-64 Linux: {_RECIPE}")
    found = re.findall(r"(?m)^\s*([^/\s]+) => (.+) \(0x", listed)
    return {name: Path(path) for name, path in found}
