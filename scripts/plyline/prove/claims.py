"""What a proof asks and says of a position."""

from __future__ import annotations

import functools
import re
from typing import Literal, NamedTuple

from plyline.client.positions import Game

Aim = Literal["win", "draw"]
Outcome = Literal["win", "draw", "loss"]


class Question(NamedTuple):
    """Can the side to move on `board` be sure of `aim` or better?"""

    board: str
    aim: Aim

    def after(self, board: str) -> Question:
        """The other side's question after a move. The move reaches the aim if the answer is no."""
        return Question(board, "draw" if self.aim == "win" else "win")


class Fact(NamedTuple):
    """An answer with its reason: the `move` behind a yes, and the `boards` that it rests on.

    Those are the unfinished positions after that move, or after every move for a no. A leaf, which
    only a solver vouches for, has None.
    """

    answer: bool
    move: str | None = None
    boards: tuple[str, ...] | None = None


CLAIMS: dict[str, tuple[Aim, bool]] = {
    "win": ("win", True),
    "nowin": ("win", False),
    "noloss": ("draw", True),
    "loss": ("draw", False),
}
CLAIM_NAMES = {meaning: name for name, meaning in CLAIMS.items()}
CLAIMS_BEHIND: dict[Outcome, tuple[str, ...]] = {
    "win": ("win",),
    "draw": ("noloss", "nowin"),
    "loss": ("loss",),
}


def holds(claim: str, outcome: Outcome) -> bool:
    aim, answer = CLAIMS[claim]
    return (outcome in ("win", aim)) == answer


def must_end(claim: str) -> bool:
    """Whether endless play would make the claim false."""
    return not holds(claim, "draw")


def mirrored(board: str) -> str:
    rows, _, side = board.partition(" ")
    return f"{'/'.join(map(_mirrored_row, rows.split('/')))} {side}"


def canonical(board: str, game: Game) -> str:
    """The one of a board and its mirror image that stands for both, if they are worth the same."""
    return min(board, mirrored(board)) if game.mirror else board


@functools.lru_cache(maxsize=1 << 16)
def _mirrored_row(row: str) -> str:
    return "".join(reversed(re.findall(r"[0-9]+|.", row)))
