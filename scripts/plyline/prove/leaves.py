"""Solves the leaves of a proof again, with this engine or with a solver in Pons's format."""

import functools
import re
import subprocess
from collections.abc import Sequence

from plyline.client.errors import EngineNotFound, InputError, PlylineError
from plyline.client.positions import Game
from plyline.jobs.executor import Executor
from plyline.jobs.kit import Kit
from plyline.prove.audit import Leaf
from plyline.prove.claims import CLAIMS, Outcome, Question, holds
from plyline.prove.file import Flaw
from plyline.prove.prover import Prover, Setting
from plyline.terminal import progress

# Long runs of neighbours share most in a solver's table.
_BATCHES_A_WORKER = 16
_PONS_COLUMNS = "123456789jklmnopqrst"


def solve_leaves(
    leaves: Sequence[Leaf], setting: Setting, solver: Sequence[str] | None, executor: Executor
) -> None:
    """Raises a `Flaw` for the first that is found to be false."""
    if solver and any(leaf.columns is None for leaf in leaves):
        raise InputError("Pons's format is for Connect Four positions that are given as moves")
    size = len(leaves) // (_BATCHES_A_WORKER * max(len(executor.workers()), 1)) + 1
    batches = (leaves[at : at + size] for at in range(0, len(leaves), size))
    work = functools.partial(_by_other, setting.game, solver) if solver else None
    with progress("leaves", len(leaves)) as advance:
        for done, false in executor.map(
            work or functools.partial(_by_engine, setting), batches, ordered=False
        ):
            if false:
                line, board, claim, _ = false.step
                raise Flaw(f"line {line} says '{claim}' of {board}, and the solver disagrees")
            advance(done, "")


def _by_engine(setting: Setting, kit: Kit, leaves: Sequence[Leaf]) -> tuple[int, Leaf | None]:
    prover = Prover.kept(kit, setting)
    for leaf in leaves:
        aim, claimed = CLAIMS[leaf.step.claim]
        if (answer := prover.ask(Question(leaf.step.board, aim), None).answer) is None:
            raise PlylineError(f"the leaf of line {leaf.step.line} needs a larger --hash")
        if answer != claimed:
            return len(leaves), leaf
    return len(leaves), None


def _by_other(
    game: Game, command: Sequence[str], _: Kit, leaves: Sequence[Leaf]
) -> tuple[int, Leaf | None]:
    """The input is closed, since such a solver may answer a line that it refuses with silence."""
    asked = ["".join(_PONS_COLUMNS[column] for column in leaf.columns or b"") for leaf in leaves]
    try:
        done = subprocess.run(
            command, input="".join(f"{it}\n" for it in asked).encode(), capture_output=True
        )
    except OSError as error:
        raise EngineNotFound(f"can't start {command[0]}: {error.strerror}") from None
    outcomes = _outcomes(done.stdout.decode(errors="replace"), game)
    for leaf, moves in zip(leaves, asked, strict=True):
        if moves not in outcomes:
            said = "".join(done.stderr.decode(errors="replace").strip().splitlines()[-1:])
            raise PlylineError(
                f"{command[0]} gave no score for {moves or 'the empty board'}. "
                f"Is it a solver of {game}? {said[:200]}".rstrip()
            )
        if not holds(leaf.step.claim, outcomes[moves]):
            return len(leaves), leaf
    return len(leaves), None


def _outcomes(output: str, game: Game) -> dict[str, Outcome]:
    """A line is the moves and then the score, perhaps with counts, or a score for each column."""
    found: dict[str, Outcome] = {}
    for moves, numbers in re.findall(r"^(\w*)((?:[ \t]+-?[0-9]{1,18})+)\s*?$", output, re.M):
        scores = [int(word) for word in numbers.split()]
        score = max(scores) if len(scores) == game.columns > 3 else scores[0]
        found[moves] = "win" if score > 0 else "loss" if score < 0 else "draw"
    return found
