"""Estimates a checkers proof from those of the same position with fewer pieces.

Its lines meet again so often that none stands for others. But a closed set must answer every
placement of the attacker's pieces, so it grows as a power of their number.
"""

import math
import random
import time
from typing import NamedTuple

from plyline.client.positions import EMPTY, Board
from plyline.jobs.executor import Executor
from plyline.jobs.kit import Kit
from plyline.prove.claims import Question
from plyline.prove.forecast import Forecast
from plyline.prove.prover import Prover, Setting

_SAMPLES = 4
_FIRST_NODES = 200_000
# The usual power, and how far a measured one may be out.
_POWER = 1.5
_DOUBT = 0.35


class _Trial(NamedTuple):
    nodes: int
    seconds: float
    is_proved: bool


def by_thinning(
    board: str, setting: Setting, executor: Executor, seconds: float, seed: int
) -> Forecast:
    # With fewer pieces there may be none for a fortress, and then the proof is the larger one.
    (whole,) = executor.map(_try, [(setting, board, _FIRST_NODES)])
    if whole.is_proved:
        return Forecast.exactly(whole.nodes, whole.seconds)
    full = max(board.partition(" ")[0].count(side) for side in "HC")
    cells, chance = setting.game.rows**2, random.Random(seed)
    deadline, budget, rate = time.monotonic() + seconds, _FIRST_NODES, 1.0
    rungs: list[tuple[float, float]] = []
    for pieces in range(1, full + 1):
        samples = 1 if pieces == full else _SAMPLES
        tasks = [(setting, _thinned(board, pieces, chance), budget) for _ in range(samples)]
        trials = list(executor.map(_try, tasks))
        nodes, spent = sum(it.nodes for it in trials), sum(it.seconds for it in trials)
        is_proved, rate = all(it.is_proved for it in trials), nodes / spent
        if is_proved and pieces == full:
            return Forecast.exactly(nodes, spent)
        if rungs and not is_proved:
            break
        rungs.append((math.log(math.comb(cells, pieces)), math.log(max(nodes / samples, 1))))
        left = (deadline - time.monotonic()) * min(len(executor.workers()), _SAMPLES)
        budget = max(int(left * rate / _SAMPLES), _FIRST_NODES)

    # A single piece can capture nothing, so its cost says nothing of the growth.
    (placements, cost), before = rungs[-1], rungs[1:][-2:-1]
    power = (cost - before[0][1]) / (placements - before[0][0]) if before else _POWER
    further = math.log(math.comb(cells, full)) - placements
    likely, doubt = math.exp(cost + max(power, 1) * further), 2 * math.exp(_DOUBT * further)
    basis = f"proofs with up to {len(rungs)} of the {full} pieces a side (--seed {seed})"
    return Forecast(likely, likely / doubt, likely * doubt, rate, basis)


def _thinned(board: str, pieces: int, chance: random.Random) -> str:
    parsed = Board.parse(board)
    squares = list("/".join(parsed.rows))
    for side in "HC":
        own = [at for at, square in enumerate(squares) if square == side]
        for at in chance.sample(own, max(len(own) - pieces, 0)):
            squares[at] = EMPTY
    return str(Board(tuple("".join(squares).split("/")), parsed.side))


def _try(kit: Kit, task: tuple[Setting, str, int]) -> _Trial:
    setting, board, budget = task
    prover = Prover.kept(kit, setting)
    prover.forget()
    began = time.perf_counter()
    reply = prover.ask(Question(board, "draw"), budget)
    nodes = reply.nodes
    if reply.answer:
        reply = prover.ask(Question(board, "win"), budget - nodes)
        nodes += reply.nodes
    return _Trial(nodes, time.perf_counter() - began, reply.answer is not None)
