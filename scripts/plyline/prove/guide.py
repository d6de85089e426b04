"""Which open question a free worker gets next."""

import itertools
import math
from collections.abc import Callable, Collection, Hashable

from plyline.prove.claims import Outcome
from plyline.prove.tree import PATIENCE, Node, Tree
from plyline.prove.trials import Poll

# Whether a walk goes into every child of a node, or only into its choice.
_Spread = Callable[[Node], bool]
# A worker leaves the move of its last job for one that looks this many times as promising.
_LOYALTY = 4


class Guide:
    """A proof-number search, in which each worker stays near its earlier jobs."""

    def __init__(self, tree: Tree, expected: Outcome | None = None) -> None:
        self._tree = tree
        self.expected = expected
        self._clock = itertools.count(1)
        self._hope: Outcome = "draw"
        self.poll = Poll()

    def hope(self) -> tuple[Outcome, list[Node]]:
        """The outcome to try for, and the open questions to work on.

        A favourite's win is put to the test first. If that ends in a no, half of a draw is proved.
        """
        win, draw = self._tree.win, self._tree.draw
        if self.poll.favourite and self._tree.is_wide_open and not self.expected:
            return ("win", [win]) if self.poll.favourite > 0 else ("loss", [draw])
        costs: dict[Outcome, float] = {"win": win.yes, "draw": win.no + draw.yes, "loss": draw.no}
        cheapest = min(costs, key=costs.__getitem__)
        if self.expected and costs[self.expected] < math.inf:
            self._hope = self.expected
        elif costs[self._hope] > PATIENCE * costs[cheapest]:
            self._hope = cheapest
        roots = {"win": [win], "draw": [win, draw], "loss": [draw]}[self._hope]
        return self._hope, [root for root in roots if root.answer is None]

    def next_for(self, worker: Hashable, running: Collection[Node]) -> Node | None:
        """None if every open question is being worked on, or the proof is complete."""
        tree = self._tree
        while not tree.outcome:
            both = [root for root in (tree.win, tree.draw) if root.answer is None]
            roots = [root for root in both if root.children is None] or self.hope()[1]
            if found := self._walk(roots, worker, running, lambda node: node.is_failing)[0]:
                return found
            # Every move of the side that seeks a win, and one of the other's, may lead only to
            # nodes that were met before. Then that side never wins.
            for root in roots:
                found, met = self._walk([root], worker, running, lambda x: x.question.aim == "win")
                if found:
                    return found
                if not any(node in met for node in running):
                    tree.close(met)
                    break
            else:
                # A second-best move is better than an idle worker.
                return self._walk(both, worker, running, lambda node: True)[0]
        return None

    def _walk(
        self, roots: list[Node], worker: Hashable, running: Collection[Node], spreads: _Spread
    ) -> tuple[Node | None, Collection[Node]]:
        """The first leaf that is free, depth first, and the nodes met on the way."""
        came_from: dict[Node, Node | None] = {}
        waiting: list[tuple[Node, Node | None]] = [(it, None) for it in _in_turn(roots, worker)]
        while waiting:
            node, parent = waiting.pop()
            if node in came_from:
                continue
            came_from[node] = parent
            if node.choice:
                children = node.open_children() if spreads(node) else [node.choice]
                waiting += ((child, node) for child in _in_turn(children, worker))
            elif node not in running:
                now, step = next(self._clock), node
                step.visits[worker] = now
                while earlier := came_from[step]:
                    (step := earlier).visits[worker] = now
                return node, came_from
        return None, came_from


def _in_turn(nodes: list[Node], worker: Hashable) -> list[Node]:
    """The last comes first: those that are not left to other workers, then where most is left.

    Of the former, the one likeliest to make the others needless is first. It also has the largest
    proof if it fails, which the others then run into in the worker's table.
    """
    latest = max((node.visits.get(worker, 0) for node in nodes), default=0)

    def urgency(node: Node) -> tuple[int, float]:
        if node.visits and worker not in node.visits:
            return 0, node.yes / len(node.visits)
        return 1, -node.no / (_LOYALTY if node.visits.get(worker) == latest else 1)

    return sorted(nodes, key=urgency)
