"""The proof of a board of another height, whose moves are mostly good on this one too.

It only sets the order of the work. No answer rests on it.
"""

import re

from plyline.prove.claims import CLAIMS, Question
from plyline.prove.file import LEAF, Proof


class Pattern:
    def __init__(self, proof: Proof | None = None) -> None:
        self._refuted: set[Question] = set()
        self._spelled_out: set[Question] = set()
        for (board, claim), step in proof.steps.items() if proof else ():
            aim, answer = CLAIMS[claim]
            question = _without_empty_rows(Question(board, aim))
            if not answer:
                self._refuted.add(question)
            if step.reason != LEAF:
                self._spelled_out.add(question)

    def refutes(self, question: Question) -> bool:
        """Then a move that leads there is likely to reach its aim."""
        return _without_empty_rows(question) in self._refuted

    def spells_out(self, question: Question) -> bool:
        return _without_empty_rows(question) in self._spelled_out


def _without_empty_rows(question: Question) -> Question:
    return question._replace(board=re.sub(r"^([0-9]+/)+", "", question.board))
