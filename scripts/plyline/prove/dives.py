"""Estimates a Connect Four proof from random lines down its tree, by Knuth's method.

Each outcome has a proof of its own. The side that must reach its aim in it takes the best move, and
the other a random one, which stands for them all. A dive ends where a small budget gives an answer.
"""

import itertools
import math
import random
import statistics
import time
from typing import NamedTuple

from plyline.jobs.executor import Executor
from plyline.jobs.kit import Kit
from plyline.prove.claims import CLAIMS, CLAIMS_BEHIND, Outcome, Question, holds
from plyline.prove.forecast import Forecast
from plyline.prove.prover import Prover, Reply, Setting
from plyline.reports.wording import count

_STEP_NODES = 10_000
_ROOT_NODES = 200_000
_FEWEST_DIVES = 8
# After n random moves, a position is taken to have 1 + n * _TRANSPOSITIONS parents in the proof.
_TRANSPOSITIONS = 0.15
# All nodes count this often, for the wrong turns. It is the mean over ten boards that were proved.
_SCALE = 1.5
# How far the model may be out at a million nodes. It grows with the proof.
_DOUBT = 2.0


class Sample(NamedTuple):
    """The nodes that each claim seems to need, and what it cost to find that out."""

    sizes: dict[str, float]
    nodes: int
    seconds: float


def by_diving(
    board: str, setting: Setting, executor: Executor, seconds: float, seed: int
) -> Forecast:
    # Every dive starts from an empty table, and a small one is quick to clear.
    setting = Setting(setting.game, (("Hash", "16"),))
    ((outcomes, first),) = executor.map(_find_open_outcomes, [(setting, board)])
    if len(outcomes) == 1:
        return Forecast.exactly(first.nodes, first.seconds)
    deadline = time.monotonic() + seconds
    numbers = itertools.takewhile(
        lambda number: number < _FEWEST_DIVES or time.monotonic() < deadline, itertools.count()
    )
    tasks = ((setting, board, f"{seed} {number}") for number in numbers)
    samples = list(executor.map(_sample, tasks, ordered=False))

    def costs(drawn: list[Sample]) -> dict[Outcome, float]:
        means = {claim: statistics.fmean(it.sizes[claim] for it in drawn) for claim in CLAIMS}
        return {it: first.nodes + sum(map(means.__getitem__, CLAIMS_BEHIND[it])) for it in outcomes}

    chance = random.Random(seed)
    redrawn = [costs(chance.choices(samples, k=len(samples))).values() for _ in range(200)]
    low, high = sorted(map(min, redrawn))[10], sorted(map(max, redrawn))[-10]
    by_outcome = costs(samples)
    likely = statistics.geometric_mean(by_outcome.values())
    doubt = _DOUBT * max(likely / 1e6, 1) ** 0.1
    rate = sum(it.nodes for it in (first, *samples)) / sum(it.seconds for it in (first, *samples))
    basis = f"{count(len(samples) * len(CLAIMS), 'random line')} (--seed {seed})"
    return Forecast(likely, low / doubt, high * doubt, rate, basis, tuple(by_outcome.items()))


def _find_open_outcomes(kit: Kit, task: tuple[Setting, str]) -> tuple[list[Outcome], Sample]:
    """Those that a quick search does not rule out."""
    setting, board = task
    prover, nodes, began = Prover.kept(kit, setting), 0, time.perf_counter()
    outcomes = list(CLAIMS_BEHIND)
    for claim in ("win", "noloss"):
        if len(outcomes) > 1:
            reply = prover.ask(Question(board, CLAIMS[claim][0]), _ROOT_NODES)
            nodes += reply.nodes
            outcomes = [it for it in outcomes if reply.answer in (None, holds(claim, it))]
    return outcomes, Sample({}, nodes, time.perf_counter() - began)


def _sample(kit: Kit, task: tuple[Setting, str, str]) -> Sample:
    setting, board, seed = task
    prover, chance = Prover.kept(kit, setting), random.Random(seed)
    replies: dict[Question, Reply] = kit.notes.setdefault("replies", {})
    nodes, began = 0, time.perf_counter()

    def dive(question: Question, must_succeed: bool) -> float:
        nonlocal nodes
        prover.forget()
        size, turns, lines = 0.0, 0, 1.0
        while True:
            if question not in replies:
                replies[question] = prover.ask(question, _STEP_NODES)
                nodes += replies[question].nodes
            reply = replies[question]
            size += lines * reply.nodes
            moves = {it.board: it for it in reply.moves if it.board and it.answer is None}
            if reply.answer is not None or not moves:
                return _SCALE * size
            after = min(moves, key=lambda after: moves[after].yes)
            if len(moves) > 1 and not must_succeed:
                # The dearer a move looks, the more often it is taken, and the fewer it stands for.
                weights = {after: math.sqrt(it.no) for after, it in moves.items()}
                (after,) = chance.choices(list(weights), list(weights.values()))
                lines *= sum(weights.values()) / weights[after] / (1 + _TRANSPOSITIONS * turns)
                turns += 1
            question, must_succeed = question.after(after), not must_succeed

    sizes = {claim: dive(Question(board, aim), answer) for claim, (aim, answer) in CLAIMS.items()}
    return Sample(sizes, nodes, time.perf_counter() - began)
