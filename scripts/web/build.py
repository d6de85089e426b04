"""Writes the board as static files, which any web host can serve without special headers.

It needs Rust's WebAssembly target: rustup target add wasm32-unknown-unknown
"""

import argparse
import gzip
import hashlib
import json
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
PAGE = ROOT / "scripts" / "plyline" / "board" / "page"
TARGET = "wasm32-unknown-unknown"
MANIFEST = "downloads.js"
POLICY = """<meta http-equiv="Content-Security-Policy" content="default-src 'self' blob:">"""

# The built-in data that is fetched after the engine's code, by the names that the engine asks for.
PARTS = {
    "connect4": "src/games/connect4/**/*.weights",
    "checkers": "src/games/checkers/fitted/network.weights",
    "book": "src/games/connect4/book/*.book",
}
# The header of a file of weights is checked by the compiler, and left out of the module.
HEADER_BYTES = {".weights": 64}
DATA_SECTION = 11


def compile_engine() -> bytes:
    command = ["cargo", "rustc", "--locked", "--lib", "--crate-type=cdylib", "--profile=web"]
    command += [f"--target={TARGET}", "--no-default-features", "--features=worker"]
    command += ["--message-format=json-render-diagnostics"]
    done = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=False)
    if done.returncode:
        sys.exit(f"the engine did not build; it needs `rustup target add {TARGET}`")
    files = (json.loads(line).get("filenames", []) for line in done.stdout.splitlines())
    (module,) = (name for names in files for name in names if name.endswith(".wasm"))
    return Path(module).read_bytes()


def read_number(module: bytes, at: int) -> tuple[int, int]:
    """An unsigned LEB128 number, and where it ends."""
    end = next(index for index in range(at, len(module)) if module[index] < 0x80) + 1
    return sum((byte & 0x7F) << 7 * place for place, byte in enumerate(module[at:end])), end


def data_segments(module: bytes) -> Iterator[tuple[range, int]]:
    """Where each lies in the module, and its address in memory."""
    at = 8
    while module[at] != DATA_SECTION:
        at = sum(read_number(module, at + 1))
    count, at = read_number(module, read_number(module, at + 1)[1])
    for _ in range(count):
        if module[at : at + 2] != b"\x00\x41":
            sys.exit("the module has a data segment that is not at a fixed address")
        address, at = read_number(module, at + 2)
        length, at = read_number(module, at + 1)
        yield range(at, at + length), address
        at += length


def cut_out(module: bytes, file: Path) -> tuple[bytes, bytes, int]:
    """The module with zeros in place of a built-in file, what stood there, and its address.

    The worker puts it back before the engine reads it, so the engine is compiled as for any target.
    """
    piece = file.read_bytes()[HEADER_BYTES.get(file.suffix, 0) :]
    if module.count(piece) != 1:
        sys.exit(f"the module does not hold {file} exactly once")
    at = module.index(piece)
    (address,) = (base + at - span.start for span, base in data_segments(module) if at in span)
    return module[:at] + bytes(len(piece)) + module[at + len(piece) :], piece, address


def write_download(folder: Path, name: str, content: bytes) -> dict[str, object]:
    """Compressed here, since a host may not do it. Named by its content, so that no cache can mix
    two builds, and not `.gz`, which some hosts would have the browser unpack."""
    packed = gzip.compress(content, mtime=0)
    file = folder / f"{name}-{hashlib.sha256(content).hexdigest()[:12]}.bin"
    file.write_bytes(packed)
    return {"file": file.name, "bytes": len(packed)}


def write_engine(folder: Path, module: bytes) -> None:
    for name in ("engine", *PARTS):
        for old in folder.glob(f"{name}-{'[0-9a-f]' * 12}.bin"):
            old.unlink()
    parts = {}
    for name, pattern in PARTS.items():
        content, pieces = b"", []
        for file in sorted(ROOT.glob(pattern)):
            module, piece, address = cut_out(module, file)
            content += piece
            pieces.append({"address": address, "length": len(piece)})
        parts[name] = write_download(folder, name, content) | {"pieces": pieces}
    exports = {"ENGINE": write_download(folder, "engine", module), "PARTS": parts}
    lines = (f"export const {name} = {json.dumps(value)};\n" for name, value in exports.items())
    (folder / MANIFEST).write_text("".join(lines), encoding="utf-8")


def write_page(folder: Path) -> None:
    """The files here come last, so that their transport.js replaces the server's."""
    for file in [*PAGE.iterdir(), *HERE.glob("*.js")]:
        shutil.copyfile(file, folder / file.name)
    index = (PAGE / "index.html").read_text(encoding="utf-8")
    (folder / "index.html").write_text(index.replace("<title>", f"{POLICY}\n  <title>"), "utf-8")


def describe(folder: Path) -> None:
    def megabytes(*patterns: str) -> str:
        files = (file for pattern in patterns for file in folder.glob(pattern))
        return f"{sum(file.stat().st_size for file in files) / 1e6:.2f} MB"

    print(f"The page and the engine: {megabytes('*.html', '*.css', '*.js', '*.svg', 'engine-*')}")
    for name in PARTS:
        print(f"Then {name}: {megabytes(f'{name}-*.bin')}")
    print(f"To try it: python3 -m http.server --bind 127.0.0.1 --directory {folder}")


def main() -> None:
    parser = argparse.ArgumentParser("scripts/site", description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DIR", help="new, empty, or an earlier site")
    folder = parser.parse_args().folder
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if not (folder / MANIFEST).exists() and any(
            not file.name.startswith(".") for file in folder.iterdir()
        ):
            sys.exit(f"{folder} holds other files; choose a new or empty folder")
        write_engine(folder, compile_engine())
        write_page(folder)
    except OSError as error:
        sys.exit(str(error))
    describe(folder)


if __name__ == "__main__":
    main()
