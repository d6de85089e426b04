"""Grows a proof: hands out jobs, keeps each report in the journal, and stops needless jobs."""

from collections.abc import Hashable, Iterator
from concurrent import futures
from dataclasses import dataclass
from typing import Any

from plyline.client.errors import EngineDied, PlylineError
from plyline.jobs.executor import Executor
from plyline.jobs.journal import Journal, Record, encode
from plyline.jobs.kit import WorkerLost
from plyline.prove.claims import CLAIMS, CLAIMS_BEHIND, Fact, Outcome, Question
from plyline.prove.guide import Guide
from plyline.prove.outlook import nodes_left
from plyline.prove.pattern import Pattern
from plyline.prove.prover import Prospect, Setting
from plyline.prove.tree import Node, Tree
from plyline.prove.trials import Vote, play_trial
from plyline.prove.work import Job, Report, do_job

# A job gets this share of a worker's nodes so far. So a short proof is soon shared out, a long one
# keeps a small top, and a kill loses little of either.
JOB_SHARE = 1 / 128
FEWEST_NODES = 20_000
MOST_NODES = 200_000_000
LEAVES_A_JOB = 8
SMALLEST_LEAF = 20_000
PLIES_SPELLED_OUT = 4

_GLANCE = 2_000
_FACTS_A_RECORD = 5_000
_MOST_LOSSES_IN_A_ROW = 3


@dataclass(frozen=True)
class Sizes:
    """The nodes of a job and of a leaf. None lets them grow with the proof."""

    job: int | None
    leaf: int | None


@dataclass
class Effort:
    jobs: int = 0
    answers: int = 0
    nodes: int = 0
    seconds: float = 0

    @property
    def is_telling(self) -> bool:
        """Until some jobs end within their budget, little shows how deep the proof goes."""
        return self.answers >= 20 or self.jobs >= 200


@dataclass
class _Running:
    worker: Hashable
    node: Node | None
    """None for a trial game."""
    is_stopped: bool = False


class Growth:
    def __init__(
        self,
        board: str,
        setting: Setting,
        sizes: Sizes,
        journal: Journal | None,
        expected: Outcome | None = None,
        pattern: Pattern | None = None,
    ) -> None:
        self.tree = Tree(board, pattern)
        self.guide = Guide(self.tree, expected)
        self.effort = Effort()
        self.running: dict[futures.Future[Any], _Running] = {}
        self._setting = setting
        self._sizes = sizes
        self._journal = journal
        self._losses: dict[Hashable, int] = {}
        if journal:
            self._recover(journal)

    def nodes_left(self) -> float:
        """If the outcome is the one that the guide hopes for."""
        if self.tree.outcome:
            return 0
        claims = (CLAIMS[claim] for claim in CLAIMS_BEHIND[self.guide.hope()[0]])
        roots = {"win": self.tree.win, "draw": self.tree.draw}
        return sum(nodes_left(roots[aim], answer) for aim, answer in claims)

    def steps(self, executor: Executor) -> Iterator[None]:
        """Goes on until the tree has its outcome, and yields after each report or short wait."""
        while True:
            self._hand_out(executor)
            if self.tree.outcome:
                return
            for future in executor.wait(list(self.running)):
                self._receive(future)
            for job in self.running.values():
                if job.node and not job.is_stopped and not self.tree.matters(job.node):
                    job.is_stopped = True
                    executor.stop(job.worker)
            yield

    def _recover(self, journal: Journal) -> None:
        for number, record in enumerate(journal.recover(), 1):
            try:
                self._take(record)
            except (LookupError, TypeError, ValueError, AttributeError):
                raise journal.refusal(f"record {number} is damaged") from None

    def _hand_out(self, executor: Executor) -> None:
        workers, busy = executor.workers(), {job.worker for job in self.running.values()}
        taken = {job.node for job in self.running.values() if job.node}
        share = int(self.effort.nodes * JOB_SHARE / max(len(workers), 1))
        nodes = self._sizes.job or min(max(share, FEWEST_NODES), MOST_NODES)
        leaf = self._sizes.leaf
        leaf = max(nodes // LEAVES_A_JOB, SMALLEST_LEAF) if leaf is None else leaf
        for worker in (worker for worker in workers if worker not in busy):
            if budget := self._trial_budget():
                trial = self._setting.game, self.tree.win.question.board, budget
                self.running[executor.start(worker, play_trial, trial)] = _Running(worker, None)
                continue
            if not (node := self.guide.next_for(worker, taken)):
                return
            taken.add(node)
            # The engine knows nothing of the pattern, so it only lists the moves there.
            budget = min(nodes, _GLANCE) if self.tree.pattern.spells_out(node.question) else nodes
            job = Job(self._setting, node.question, budget, leaf, PLIES_SPELLED_OUT - node.depth)
            self.running[executor.start(worker, do_job, job)] = _Running(worker, node)

    def _trial_budget(self) -> int | None:
        """One game at a time. Where positions repeat, games drag on and tell little."""
        is_playing = any(not job.node for job in self.running.values())
        is_in_doubt = self.tree.is_wide_open and not self.guide.expected
        if is_playing or self._setting.game.repeats or not is_in_doubt:
            return None
        return self.guide.poll.next_budget(self.effort.nodes)

    def _receive(self, future: futures.Future[Any]) -> None:
        job = self.running.pop(future)
        try:
            report = future.result()
        except (WorkerLost, EngineDied) as error:
            self._losses[job.worker] = self._losses.get(job.worker, 0) + 1
            if self._losses[job.worker] > _MOST_LOSSES_IN_A_ROW:
                raise PlylineError(f"a worker keeps dying: {error}") from None
            return
        self._losses.pop(job.worker, None)
        for record in _records(report):
            self._take(record)
            if self._journal:
                self._journal.append(encode(self._journal.prefix, record))

    def _take(self, record: Record) -> None:
        self.tree.learn(
            (Question(board, aim), Fact(answer, move, None if boards is None else tuple(boards)))
            for board, aim, answer, move, boards in record["facts"]
        )
        if trial := record.get("trial"):
            self.guide.poll.add(vote := Vote(*trial))
            self.effort.seconds += vote.seconds
        if job := record.get("job"):
            if moves := record["moves"]:
                self.tree.split(Question(*job), [Prospect(*move) for move in moves])
            self.tree.charge(Question(*job), record["nodes"])
            self.effort.jobs += 1
            self.effort.answers += not moves
            self.effort.nodes += record["nodes"]
            self.effort.seconds += record["seconds"]


def _records(report: Report | Vote) -> list[Record]:
    if isinstance(report, Vote):
        return [{"facts": [], "trial": report}]
    facts = [(*question, *fact) for question, fact in report.facts]
    starts = range(0, len(facts) or 1, _FACTS_A_RECORD)
    records: list[Record] = [{"facts": facts[at : at + _FACTS_A_RECORD]} for at in starts]
    records[-1] |= {"job": report.question, "moves": report.moves, "nodes": report.nodes}
    records[-1]["seconds"] = round(report.seconds, 4)
    return records
