"""Grades a model in memory, on the test that `grade` sets."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from plyline.client.errors import InputError
from plyline.client.grids import plain
from plyline.client.positions import Game
from plyline.client.values import Limit
from plyline.grade.marks import Marks
from plyline.grade.questions import Answer, Oracle, Question, set_test
from plyline.jobs.executor import open_executor

if TYPE_CHECKING:
    from plyline.training.arrays import Encoder

_BLUNDERS = 8


def grade_policy(
    function: Callable[[Any, Any], Any],
    game: str | Game = "connect4",
    *,
    positions: int = 300,
    seed: int = 1,
    batch_size: int = 256,
    proof_nodes: int = 20_000_000,
) -> dict[str, Any]:
    """A player's entry in the report of `grade`, for the moves that `function` picks.

    `function(boards, side)` gets arrays as `label` writes them. For each board it returns a
    score for every move, of which the best legal one counts, or else one move. The first call
    proves the positions, and later ones with the same arguments reuse them.
    """
    if min(positions, batch_size, proof_nodes) < 1:
        raise InputError("positions, batch_size and proof_nodes must be 1 or more")
    encoder, test = _test(str(game), positions, seed, proof_nodes)
    marks = Marks(_BLUNDERS)
    for question in test:
        if question.verdicts is None:
            marks.add_unproved(question)
    proved = [(number, asked) for number, asked in enumerate(test, 1) if asked.verdicts]
    for start in range(0, len(proved), batch_size):
        batch = proved[start : start + batch_size]
        boards, side = encoder.unpack(b"".join(encoder.pack(asked.board) for _, asked in batch))
        replies = _replies(function(boards, side), len(batch), encoder)
        for (number, asked), reply in zip(batch, replies, strict=True):
            move, failure = _choose(reply, asked, encoder)
            marks.add(Answer("policy", asked, move, f"position {number}", failure))
    return marks.report()


@functools.lru_cache(maxsize=8)
def _test(game: str, size: int, seed: int, proof_nodes: int) -> tuple[Encoder, list[Question]]:
    from plyline.training.arrays import Encoder  # So that only a call needs NumPy.

    oracle = Oracle(Game.parse(game), (), Limit(nodes=proof_nodes))
    with open_executor(1, None) as executor:
        return Encoder(oracle.game), set_test(oracle, executor, size, seed)


def _replies(returned: Any, count: int, encoder: Encoder) -> list[Any]:
    """One move, or one flat list of scores, for each board."""
    import numpy as np

    try:
        replies = np.asarray(plain(returned))  # A tensor may be on another device.
    except ValueError:
        replies = np.asarray(None)
    if replies.shape == (count,) and replies.dtype.kind in "iuU":
        return list(replies.tolist())
    shapes = ((count, *encoder.move_shape), (count, encoder.move_count))
    if replies.shape in shapes and replies.dtype.kind in "biuf":
        return list(replies.reshape(count, -1).tolist())
    raise InputError(
        f"the policy must return scores of shape {shapes[0]}, or {count} moves as whole numbers, "
        f"not {replies.dtype} of shape {replies.shape}"
    )


def _choose(reply: Any, asked: Question, encoder: Encoder) -> tuple[str | None, str | None]:
    """The move, or why there is none."""
    legal = {encoder.place(move): move for move in asked.verdicts or ()}
    if isinstance(reply, list):
        if any(math.isnan(reply[place]) for place in legal):
            return None, "illegal: a legal move's score is NaN"
        return legal[max(legal, key=reply.__getitem__)], None
    if (move := legal.get(reply, reply)) in legal.values():
        return move, None
    return None, f"illegal: played {reply!r}, which is not legal"
