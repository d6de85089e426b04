"""What the rest of a proof should cost, judged by what its parts have cost so far.

The engine's forecasts are no help here: on a large board they are far too low.
"""

from statistics import fmean

from plyline.prove.tree import Node

# The moves of a position share their proofs, so the second costs this part of the first, the third
# half of that, and so on. It is fitted to the records of finished proofs.
_SECOND_MOVE = 0.33


def nodes_left(root: Node, answer: bool) -> float:
    """To prove that answer. A question that is not begun is priced by the others of its depth."""
    levels = [[root]]
    while below := {child: None for node in levels[-1] for child in _below(node)}:
        levels.append(list(below))
    left: dict[Node, float] = {}
    price = 0.0
    for level in reversed(levels):
        for node in level:
            seeks_yes = answer == (node.depth % 2 == 0)
            left[node] = _left_at(node, seeks_yes, left, price or node.spent)
        price = fmean([node.spent + left[node] for node in level if node.spent] or [0])
    return left[root]


def _below(node: Node) -> list[Node]:
    return [child for child in node.children or () if child.depth > node.depth]


def _left_at(node: Node, seeks_yes: bool, left: dict[Node, float], price: float) -> float:
    if node.answer is not None or not node.choice:
        return 0
    if seeks_yes:
        return left.get(node.choice) or price
    done = sum(child.answer is not None and child.spent > 0 for child in _below(node))
    return sum(
        (left[child] or price * _SECOND_MOVE / (1 + done)) / len(child.parents)
        for child in _below(node)
        if child.answer is None
    )
