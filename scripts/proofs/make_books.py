"""Makes the built-in books from the proofs in this folder, and first finds any that is missing."""

import argparse
import lzma
import os
import subprocess
import sys
import time
from pathlib import Path

from plyline.client.binary import engine_path
from plyline.prove.audit import audit
from plyline.prove.book import claims
from plyline.prove.file import read_proof

PROOFS = Path(__file__).resolve().parent
BOOKS = PROOFS.parents[1] / "src" / "games" / "connect4" / "book" / "proved"
# A thirtieth of a second on a slow core, which leaves room at 100 ms a move. Play repeats the
# search of a leaf, so book/cold.rs has the same number.
LEAF_NODES = 20_000
# Boards whose books also have these first moves. The others follow by symmetry, or from the
# board's own proof.
FIRST_MOVES = {"8x7": "012"}


def proof_of(size: str, moves: str, options: argparse.Namespace) -> Path:
    plain = PROOFS / f"{size}{moves and '-after-'}{moves}.proof"
    if not (packed := plain.with_suffix(".proof.xz")).exists():
        command = [sys.executable, "-m", "plyline", "prove", f"--game=connect4 {size}"]
        command += [f"--position={moves}", f"--out={plain}", f"--jobs={options.jobs}"]
        subprocess.run([*command, f"--hash={options.hash // options.jobs}"], check=True)
        packed.write_bytes(lzma.compress(plain.read_bytes()))
        plain.unlink()
    return packed


def make_book(size: str, options: argparse.Namespace) -> None:
    """It checks each proof as `prove --check` does, and the cut then uses the same table."""
    lines = []
    for moves in ["", *FIRST_MOVES.get(size, "")]:
        audit(proof := read_proof(proof_of(size, moves, options)))
        lines += claims(proof)
    command = [str(engine_path()), "book", "import", f"--game=connect4 {size}"]
    command += [f"--cut={LEAF_NODES}", f"--out={BOOKS / size}.book"]
    command += [f"--hash={options.hash}", f"--threads={options.jobs}"]
    began = time.monotonic()
    subprocess.run(command, input="\n".join(lines), text=True, check=True)
    print(f"{size}: checked and cut in {time.monotonic() - began:.1f} s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser("scripts/books", description=__doc__)
    parser.add_argument("sizes", nargs="*", help="such as 8x7 (default: each that has a book)")
    parser.add_argument("--hash", type=int, default=4000, metavar="MB", help="in all")
    parser.add_argument("--jobs", type=int, default=os.cpu_count() or 1, metavar="N")
    options = parser.parse_args()
    books = sorted(BOOKS.glob("*.book"), key=lambda book: book.stat().st_size)
    try:
        for size in options.sizes or [book.stem for book in books]:
            make_book(size, options)
    except subprocess.CalledProcessError as error:
        sys.exit(error.returncode)


if __name__ == "__main__":
    main()
