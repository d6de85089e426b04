"""Turns a proof into a book for the engine's `BookPath`."""

import contextlib
from pathlib import Path

from plyline.client.binary import engine_path
from plyline.client.errors import PlylineError
from plyline.client.process import Process
from plyline.prove.file import Proof

_BOUNDS = {"win": "win", "loss": "loss", "noloss": "atleast draw", "nowin": "atmost draw"}


def claims(proof: Proof) -> list[str]:
    """As lines for `plyline book import`."""
    return [f"{step.board}\t{_BOUNDS[step.claim]}" for step in proof.steps.values()]


def write_book(proof: Proof, path: Path, is_proved: bool, cut: int | None) -> None:
    """Unless every claim `is_proved` by now, the engine first proves each itself."""
    command = [str(engine_path()), "book", "import", "--game", str(proof.game), f"--out={path}"]
    command += ["--trust"] * is_proved + [f"--cut={cut}"] * bool(cut)
    with contextlib.closing(Process(command)) as process:
        process.send(claims(proof))
        process.end_input()
        list(process.lines())
        if process.status:
            cause = process.last_lines()[-1].removeprefix("! error: ")
            raise PlylineError(f"no book was written: {cause}")
