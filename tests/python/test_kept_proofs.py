"""The proofs in scripts/proofs: each is walked, and a few of its latest leaves are solved."""

import pytest

from plyline.prove.audit import audit
from plyline.prove.claims import CLAIMS, Question
from plyline.prove.file import read_proof
from plyline.prove.prover import Prover, Setting
from support import ROOT

PROOFS = ROOT / "scripts" / "proofs"


@pytest.mark.parametrize("path", sorted(PROOFS.glob("*.proof.xz")), ids=lambda path: path.name)
def test_it_holds_by_the_rules_and_at_some_leaves(path):
    proof = read_proof(path)
    assert path.name.startswith(f"{proof.game.columns}x{proof.game.rows}")
    steps = [leaf.step for leaf in sorted(audit(proof), key=lambda leaf: -len(leaf.columns))]
    prover = Prover(Setting(proof.game, (("Hash", "8"),)))
    try:
        answers = {
            it: prover.ask(Question(it.board, CLAIMS[it.claim][0]), 20_000).answer
            for it in steps[:5]
        }
    finally:
        prover.close()
    solved = {step: answer for step, answer in answers.items() if answer is not None}
    assert solved and all(answer == CLAIMS[step.claim][1] for step, answer in solved.items())
