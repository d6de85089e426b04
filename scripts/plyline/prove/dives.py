"""Estimates a Connect Four proof from random lines down its tree, by Knuth's method.

Where the mover looks set to succeed, a dive takes the best move. Elsewhere it takes a random one,
which stands for them all. It ends at a position that a small budget proves.
"""

import itertools
import math
import random
import statistics
import time
from typing import NamedTuple

from plyline.jobs.executor import Executor, Kit
from plyline.prove.claims import Fact, Question
from plyline.prove.forecast import Forecast
from plyline.prove.guide import Guide
from plyline.prove.prover import Prover, Reply, Setting
from plyline.prove.tree import Tree
from plyline.reports.wording import count

_STEP_NODES = 10_000
_ROOT_NODES = 200_000
_FEWEST_DIVES = 8
# These three are fitted to boards that were proved. After n random moves, a position is taken to
# have 1 + n * _TRANSPOSITIONS parents in the proof. All nodes count _SCALE times, for the wrong
# turns. The model may be out by _DOUBT at a million nodes, and by more as the proof grows.
_TRANSPOSITIONS = 0.15
_SCALE = 1.0
_DOUBT = 2.0


class Dive(NamedTuple):
    """A step has the random moves before it, and its nodes times the lines it stands for."""

    steps: list[tuple[int, float]]
    nodes: int
    seconds: float


def by_diving(
    board: str, setting: Setting, executor: Executor, seconds: float, seed: int
) -> Forecast:
    # Every dive starts from an empty table, and a small one is quick to clear.
    setting = Setting(setting.game, (("Hash", "16"),))
    ((roots, first),) = executor.map(_find_roots, [(setting, board)])
    if not roots:
        return Forecast.exactly(first.nodes, first.seconds)
    deadline = time.monotonic() + seconds
    numbers = itertools.takewhile(
        lambda number: number < _FEWEST_DIVES or time.monotonic() < deadline, itertools.count()
    )
    tasks = ((setting, roots, f"{seed} {number}") for number in numbers)
    dives = list(executor.map(dive, tasks, ordered=False))

    sizes, chance = [first.nodes + size_of(it) for it in dives], random.Random(seed)
    means = sorted(statistics.fmean(chance.choices(sizes, k=len(sizes))) for _ in range(200))
    likely = statistics.fmean(sizes)
    doubt = _DOUBT * max(likely / 1e6, 1) ** 0.1
    rate = sum(it.nodes for it in (first, *dives)) / sum(it.seconds for it in (first, *dives))
    basis = f"{count(len(dives), 'random line')} (--seed {seed})"
    return Forecast(likely, means[10] / doubt, means[-10] * doubt, rate, basis)


def size_of(dive: Dive) -> float:
    def parents(turns: int) -> float:
        return math.prod(1 + _TRANSPOSITIONS * turn for turn in range(turns))

    return _SCALE * sum(nodes / parents(turns) for turns, nodes in dive.steps)


def _find_roots(kit: Kit, task: tuple[Setting, str]) -> tuple[list[Question], Dive]:
    """The open questions behind the likeliest outcome."""
    setting, board = task
    prover, tree, nodes, began = Prover.kept(kit, setting), Tree(board), 0, time.perf_counter()
    for question in (tree.win.question, tree.draw.question):
        if not tree.outcome:
            reply = prover.ask(question, _ROOT_NODES)
            nodes += reply.nodes
            if reply.answer is None:
                tree.split(question, reply.moves)
            else:
                tree.learn([(question, Fact(reply.answer))])
    roots = [] if tree.outcome else [root.question for root in Guide(tree).hope()[1]]
    return roots, Dive([], nodes, time.perf_counter() - began)


def dive(kit: Kit, task: tuple[Setting, list[Question], str]) -> Dive:
    setting, roots, seed = task
    prover, chance = Prover.kept(kit, setting), random.Random(seed)
    replies: dict[Question, Reply] = kit.notes.setdefault("replies", {})
    prover.forget()
    steps, nodes, began = [], 0, time.perf_counter()
    for question in roots:
        turns, lines = 0, 1.0
        while True:
            if question not in replies:
                replies[question] = prover.ask(question, _STEP_NODES)
                nodes += replies[question].nodes
            reply = replies[question]
            steps.append((turns, lines * reply.nodes))
            moves = {it.board: it for it in reply.moves if it.board and it.answer is None}
            if reply.answer is not None or not moves:
                break
            board = min(moves, key=lambda board: moves[board].yes)
            if len(moves) > 1 and sum(it.no for it in moves.values()) < moves[board].yes:
                # The dearer a move looks, the more often it is taken, and the fewer it stands for.
                weights = {board: math.sqrt(it.no) for board, it in moves.items()}
                (board,) = chance.choices(list(weights), list(weights.values()))
                turns, lines = turns + 1, lines * sum(weights.values()) / weights[board]
            question = question.after(board)
    return Dive(steps, nodes, time.perf_counter() - began)
