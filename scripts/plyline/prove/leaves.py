"""Solves the leaves of a proof again, with this engine or with another solver."""

import functools
from collections.abc import Sequence

from plyline.client.errors import InputError, PlylineError
from plyline.jobs.executor import Executor
from plyline.jobs.kit import Kit
from plyline.prove.audit import Leaf
from plyline.prove.claims import CLAIMS, Question, holds
from plyline.prove.file import Flaw
from plyline.prove.outside import OutsideSolver
from plyline.prove.prover import Prover, Setting
from plyline.terminal import progress

# Long runs of neighbours share most in a solver's table.
_BATCHES_A_WORKER = 16


def solve_leaves(
    leaves: Sequence[Leaf], setting: Setting, command: tuple[str, ...] | None, executor: Executor
) -> None:
    """Raises a `Flaw` for the first that is found to be false."""
    if command and any(leaf.columns is None for leaf in leaves):
        raise InputError("Pons's format needs a proof of plain Connect Four that starts from moves")
    size = len(leaves) // (_BATCHES_A_WORKER * max(len(executor.workers()), 1)) + 1
    batches = (leaves[at : at + size] for at in range(0, len(leaves), size))
    work = functools.partial(_find_false, setting, command)
    with progress("leaves", len(leaves)) as advance:
        for done, false in executor.map(work, batches, ordered=False):
            if false:
                line, board, claim, _ = false.step
                raise Flaw(f"line {line} says '{claim}' of {board}, and the solver disagrees")
            advance(done, "")


def _find_false(
    setting: Setting, command: tuple[str, ...] | None, kit: Kit, leaves: Sequence[Leaf]
) -> tuple[int, Leaf | None]:
    if not command:
        prover = Prover.kept(kit, setting)
        return len(leaves), next((leaf for leaf in leaves if not _is_true(leaf, prover)), None)
    # By each worker, since the same command may be another program on another machine.
    if command not in kit.notes:
        kit.notes[command] = OutsideSolver(command, setting.game).examined()
    answers = kit.notes[command].outcomes([leaf.columns for leaf in leaves])
    for leaf, meanings in zip(leaves, answers, strict=True):
        if not all(holds(leaf.step.claim, outcome) for outcome in meanings):
            return len(leaves), leaf
    return len(leaves), None


def _is_true(leaf: Leaf, prover: Prover) -> bool:
    aim, claimed = CLAIMS[leaf.step.claim]
    if (answer := prover.ask(Question(leaf.step.board, aim), None).answer) is None:
        raise PlylineError(f"the leaf of line {leaf.step.line} needs a larger --hash")
    return answer == claimed
