"""Turns a proof into a book for the engine's `BookPath`."""

import subprocess
from pathlib import Path

from plyline.client.binary import engine_path
from plyline.client.errors import PlylineError
from plyline.prove.file import Proof

_BOUNDS = {"win": "win", "loss": "loss", "noloss": "atleast draw", "nowin": "atmost draw"}


def write_book(proof: Proof, path: Path, is_proved: bool) -> None:
    """Unless every claim `is_proved` by now, the engine first proves each itself."""
    claims = "".join(f"{step.board}\t{_BOUNDS[step.claim]}\n" for step in proof.steps.values())
    command = [str(engine_path()), "book", "import", "--game", str(proof.game), f"--out={path}"]
    command += ["--trust"] if is_proved else []
    done = subprocess.run(command, input=claims, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise PlylineError(f"no book was written: {done.stderr.strip().removeprefix('error: ')}")
