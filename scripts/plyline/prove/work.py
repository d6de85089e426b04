"""A job, as a worker does it: one question within a budget, then the top of what that proved."""

import heapq
import time
from dataclasses import dataclass

from plyline.jobs.kit import Kit
from plyline.prove.claims import Fact, Question
from plyline.prove.prover import Prospect, Prover, Reply, Setting

# Bounds a job's report, however small its leaves are to be.
_MOST_STEPS = 200_000
# For proving again what the table has lost.
_FEWEST_STEP_NODES = 20_000


@dataclass(frozen=True)
class Job:
    """What is proved is spelled out for `plies` at least, and on to positions of `leaf` nodes."""

    setting: Setting
    question: Question
    nodes: int
    leaf: int
    plies: int


@dataclass(frozen=True)
class Report:
    """`moves` is there if the job ran out, or was stopped. The deepest `facts` come first."""

    question: Question
    moves: list[Prospect] | None
    facts: list[tuple[Question, Fact]]
    nodes: int
    seconds: float


def do_job(kit: Kit, job: Job) -> Report:
    prover, began = Prover.kept(kit, job.setting), time.perf_counter()
    prover.begin(job.question, job.nodes)
    with kit.stoppable(prover.stop):
        reply = prover.reply()
    top = _Top(job, kit.notes.setdefault("reported", set()))
    top.add(job.question, reply, 0)
    nodes = reply.nodes
    while top.waiting and len(top.facts) < _MOST_STEPS and not kit.is_stopped:
        _, plies, question = heapq.heappop(top.waiting)
        step = prover.ask(question, max(job.nodes, _FEWEST_STEP_NODES))
        nodes += step.nodes
        if step.answer is not None:
            top.add(question, step, plies)
    moves = reply.moves if reply.answer is None else None
    return Report(job.question, moves, top.facts[::-1], nodes, time.perf_counter() - began)


class _Top:
    """The top of a proof, read back from the engine's table, the dearest positions first."""

    def __init__(self, job: Job, reported: set[Question]) -> None:
        self._job = job
        self._reported = reported
        self.facts: list[tuple[Question, Fact]] = []
        self.waiting: list[tuple[float, int, Question]] = []

    def add(self, question: Question, reply: Reply, plies: int) -> None:
        if reply.answer is None:
            needed = [it for it in reply.moves if it.answer is not None]
        elif not reply.answer:
            needed = reply.moves
            self.facts.append((question, Fact(False, None, _boards(needed))))
        else:
            good = [it for it in reply.moves if it.answer]
            # A move to a position that is spelled out already adds nothing to the proof.
            good.sort(key=lambda it: (not self._is_free(question, it), it.yes))
            needed = good[:1]
            fact = Fact(True, good[0].move, _boards(needed)) if good else Fact(True)
            self.facts.append((question, fact))
        for prospect in needed:
            is_wanted = prospect.no > self._job.leaf or plies + 1 < self._job.plies
            if prospect.board and is_wanted and not self._is_free(question, prospect):
                self._reported.add(following := question.after(prospect.board))
                heapq.heappush(self.waiting, (-prospect.no, plies + 1, following))

    def _is_free(self, question: Question, prospect: Prospect) -> bool:
        return not prospect.board or question.after(prospect.board) in self._reported


def _boards(moves: list[Prospect]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(it.board for it in moves if it.board))
