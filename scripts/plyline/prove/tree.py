"""The top of a proof while it grows: all that is proved, and the open questions with their costs.

Transpositions meet in one node, and where positions can repeat the nodes form circles.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field

from plyline.client.errors import PlylineError
from plyline.prove.claims import Fact, Outcome, Question
from plyline.prove.pattern import Pattern
from plyline.prove.prover import Prospect

# A move is left when it looks this many times as dear as another.
PATIENCE = 1.5
# A node looks set to fail if a yes costs more than this share of a no.
FAILING = 0.25
# A move of the pattern counts as this many times cheaper.
_FAVOUR = 64


@dataclass(eq=False, slots=True)
class Node:
    """`yes` and `no` are the nodes that either answer should still take."""

    question: Question
    depth: int
    forecast: tuple[float, float]
    yes: float
    no: float
    favour: float = 1
    answer: bool | None = None
    boards: tuple[str, ...] = ()
    """After every move, once its job has run out."""
    children: dict[Node, str] | None = None
    """From then on, those that were open, each with a move that leads there."""
    parents: list[Node] = field(default_factory=list)
    choice: Node | None = None
    """The child through which a yes is sought."""
    visits: dict[Hashable, int] = field(default_factory=dict)
    """When each worker last had a job below it."""
    spent: int = 0
    """The nodes of the jobs at it and below it."""

    @property
    def is_failing(self) -> bool:
        return self.no * FAILING * (self.choice.favour if self.choice else 1) < self.yes

    def open_children(self) -> list[Node]:
        return [child for child in self.children or () if child.answer is None]

    def costs_of(self, child: Node) -> tuple[float, float]:
        """The child's yes and no. Sums would grow for ever round a circle, so none goes back up."""
        return (child.yes, child.no) if child.depth > self.depth else child.forecast


class Tree:
    def __init__(self, board: str, pattern: Pattern | None = None) -> None:
        self.pattern = pattern or Pattern()
        self.facts: dict[Question, Fact] = {}
        self._nodes: dict[Question, Node] = {}
        self.win = self._node(Question(board, "win"), 0, 1, 1)
        self.draw = self._node(Question(board, "draw"), 0, 1, 1)

    @property
    def outcome(self) -> Outcome | None:
        if self.win.answer:
            return "win"
        if self.draw.answer is False:
            return "loss"
        return "draw" if self.draw.answer and self.win.answer is False else None

    @property
    def is_wide_open(self) -> bool:
        """Whether either side may still turn out to win."""
        return self.win.answer is None and self.draw.answer is None

    def learn(self, facts: Iterable[tuple[Question, Fact]]) -> None:
        changed: list[Node] = []
        for question, fact in facts:
            changed += self._note(question, fact)
        self._refresh(changed)

    def split(self, question: Question, moves: list[Prospect]) -> None:
        node = self._nodes.get(question)
        if not node or node.answer is not None or node.children is not None:
            return
        node.boards = tuple(dict.fromkeys(it.board for it in moves if it.board))
        node.children, changed = {}, [node]
        for move, board, answer, yes, no in moves:
            if answer:
                changed += self._note(question, Fact(True, move, (board,) if board else ()))
            elif board and answer is False:
                changed += self._note(question.after(board), Fact(True))
            elif board:
                child = self._node(question.after(board), node.depth + 1, no, yes)
                node.children.setdefault(child, move)
                child.parents.append(node)
        self._refresh(changed)

    def charge(self, question: Question, nodes: int) -> None:
        """Books a job on one line of questions up to the start, an open one if it can."""
        node = self._nodes.get(question)
        while node:
            node.spent += nodes
            above = (parent for parent in node.parents if parent.depth < node.depth)
            node = min(above, key=lambda parent: parent.answer is not None, default=None)

    def close(self, nodes: Iterable[Node]) -> None:
        """Settles a closed set, in which the side that seeks a draw stays whatever is played."""
        self.learn([(node.question, self._held(node)) for node in nodes])

    def matters(self, node: Node) -> bool:
        """Whether a line of open questions leads from the start to this one."""
        waiting, seen = [node], {node}
        while waiting:
            if (node := waiting.pop()).answer is None:
                if node in (self.win, self.draw):
                    return True
                waiting += (parent for parent in node.parents if parent not in seen)
                seen.update(node.parents)
        return False

    def _held(self, node: Node) -> Fact:
        if node.question.aim == "win":
            return Fact(False, None, node.boards)
        assert node.children and node.choice
        return Fact(True, node.children[node.choice], (node.choice.question.board,))

    def _node(self, question: Question, depth: int, yes: float, no: float) -> Node:
        if not (node := self._nodes.get(question)):
            node = self._nodes[question] = Node(question, depth, (yes, no), yes, no)
            node.favour = _FAVOUR if self.pattern.refutes(question) else 1
            if fact := self.facts.get(question):
                _settle(node, fact.answer)
        return node

    def _note(self, question: Question, fact: Fact) -> list[Node]:
        """Keeps a fact and those that it implies. Returns the nodes to look at again."""
        implied = [(question.after(board), Fact(not fact.answer)) for board in fact.boards or ()]
        changed = []
        for asked, found in ((question, fact), *implied):
            known = self.facts.setdefault(asked, found)
            if known.answer != found.answer:
                raise PlylineError(
                    f"two jobs disagree on {asked.board}; a worker's machine may be faulty"
                )
            if known.boards is None:
                self.facts[asked] = found
            if (node := self._nodes.get(asked)) and node.answer is None:
                _settle(node, found.answer)
                changed += node.parents
        return changed

    def _refresh(self, changed: list[Node]) -> None:
        """Passes answers and costs up, the deepest first."""
        waiting: list[tuple[int, Question]] = []
        queued: set[Node] = set()
        while True:
            for node in changed:
                if node.answer is None and node not in queued:
                    queued.add(node)
                    heapq.heappush(waiting, (-node.depth, node.question))
            if not waiting:
                return
            queued.remove(node := self._nodes[heapq.heappop(waiting)[1]])
            changed = self._judge(node)

    def _judge(self, node: Node) -> list[Node]:
        for child, move in (node.children or {}).items():
            if child.answer is False:
                return self._note(node.question, Fact(True, move, (child.question.board,)))
        if not (costs := {child: node.costs_of(child) for child in node.open_children()}):
            return self._note(node.question, Fact(False, None, node.boards))
        prices = {child: no / child.favour for child, (_, no) in costs.items()}
        cheapest = min(prices, key=prices.__getitem__)
        node.yes, node.no = costs[cheapest][1], sum(yes for yes, _ in costs.values())
        if node.choice not in costs or prices[node.choice] > PATIENCE * prices[cheapest]:
            node.choice = cheapest
        return [parent for parent in node.parents if parent.depth < node.depth]


def _settle(node: Node, answer: bool) -> None:
    node.answer = answer
    node.yes, node.no = (0, math.inf) if answer else (math.inf, 0)
