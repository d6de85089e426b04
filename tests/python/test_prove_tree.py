"""The top of a proof on random games with circles, against retrograde analysis."""

import random

import pytest

from plyline.client.errors import PlylineError
from plyline.client.positions import Game
from plyline.prove.claims import Fact, Question, canonical, mirrored
from plyline.prove.guide import Guide
from plyline.prove.prover import Prospect
from plyline.prove.tree import Tree


def random_game(chance):
    """Each position's successors. One without any is lost."""
    size = chance.randint(2, 25)
    return {
        f"{number} {side}": [f"{it} {other}" for it in chance.sample(range(size), moves)]
        for side, other in ("HC", "CH")
        for number in range(size)
        for moves in [min(chance.choice((0, 1, 2, 2, 3, 4)), size) or (number == 0)]
    }


def outcomes(game):
    known = {}
    for _ in game:
        for board, following in game.items():
            if any(known.get(it) == "loss" for it in following):
                known[board] = "win"
            elif all(known.get(it) == "win" for it in following):
                known[board] = "loss"
    return {board: known.get(board, "draw") for board in game}


def splitting(game, question, chance):
    return [
        Prospect(board, board, None, 10 ** chance.uniform(0, 4), 10 ** chance.uniform(0, 4))
        if game[board]
        else Prospect(board, None, True, 0, 0)
        for board in game[question.board]
    ]


def test_any_forecasts_any_favourite_and_any_order_of_reports_give_the_true_outcome():
    found = set()
    for seed in range(300):
        chance = random.Random(seed)
        truth = outcomes(game := random_game(chance))
        guide, running, asked = Guide(tree := Tree("0 H")), {}, set()
        while True:
            guide.poll.favourite = chance.choice((-1, 0, 1)) if seed % 5 == 0 else seed % 5 // 2 - 1
            for worker in {*range(1 + seed % 3)} - running.keys():
                if node := guide.next_for(worker, set(running.values())):
                    assert node.question not in asked and tree.matters(node)
                    asked.add(node.question)
                    running[worker] = node
            if tree.outcome:
                break
            board, aim = question = running.pop(chance.choice(list(running))).question
            if chance.random() < seed % 2 / 4:
                tree.learn([(question, Fact(truth[board] in ("win", aim)))])
            else:
                tree.split(question, splitting(game, question, chance))
        assert tree.outcome == truth["0 H"]
        for (board, aim), fact in tree.facts.items():
            assert fact.answer == (truth[board] in ("win", aim))
        found.add(tree.outcome)
    assert found == {"win", "draw", "loss"}


def test_workers_keep_to_their_own_branches_and_a_refutation_ends_the_others():
    guide = Guide(tree := Tree("root X"))
    tree.learn([(tree.win.question, Fact(False))])

    def split(node, yes, no):
        boards = [f"{node.question.board}{move}" for move in "abc"]
        tree.split(node.question, [Prospect(it, it, None, yes, no) for it in boards])

    split(tree.draw, 1e6, 10)
    first = guide.next_for("one", set())
    second = guide.next_for("two", {first})
    for node in (first, second):
        split(node, 10, 1e6)
    below_second = guide.next_for("two", set())
    assert below_second.parents == [second]
    assert guide.next_for("one", {below_second}).parents == [first]
    sibling = next(it for it in second.children if it is not below_second)
    tree.learn([(sibling.question, Fact(False))])
    assert second.answer and not tree.matters(below_second)


def test_jobs_that_disagree_end_the_proof():
    tree, question = Tree("root X"), Question("a O", "win")
    with pytest.raises(PlylineError, match="disagree"):
        tree.learn([(question, Fact(True)), (question, Fact(False))])


def test_a_mirror_image_keeps_runs_of_two_digits():
    assert mirrored("12/10XO O") == "12/OX10 O"
    game = Game.parse("connect4 12x2")
    assert canonical("12/OX10 O", game) == canonical("12/10XO O", game)
