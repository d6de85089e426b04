"""Counts a proof's nodes with and without its trial games, and scores its forecast of the rest."""

import argparse
import math
import statistics

from plyline import Engine
from plyline.jobs.executor import open_executor
from plyline.prove.growth import Growth, Sizes
from plyline.prove.prover import Setting
from plyline.prove.trials import Poll


class NoPoll(Poll):
    def next_budget(self, proof_nodes: int) -> None:
        return None


def measure(board: str, setting: Setting, poll: Poll) -> str:
    growth = Growth(board, setting, Sizes(None, None), None)
    growth.guide.poll, effort, foretold = poll, growth.effort, {}
    with open_executor(1, None) as executor:
        for _ in growth.steps(executor):
            if effort.is_telling:
                foretold[effort.nodes] = max(growth.nodes_left(), 1)
    errors = sorted(
        math.exp(abs(math.log(left / (effort.nodes - done))))
        for done, left in foretold.items()
        if done < effort.nodes
    ) or [math.nan]
    return (
        f"{growth.tree.outcome}, {(effort.nodes + poll.nodes) / 1e6:.1f} million nodes; the nodes "
        f"left were off by a median factor of {statistics.median(errors):.1f}, and nine times in "
        f"ten by under {errors[len(errors) * 9 // 10]:.1f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("starts", nargs="+", help="such as 10x4, or 10x4:45 after two moves")
    parser.add_argument("--paired", action="store_true", help="also prove without trial games")
    options = parser.parse_args()
    for start in options.starts:
        size, _, moves = start.partition(":")
        with Engine(f"connect4 {size}") as engine:
            engine.set_position(moves)
            board, setting = str(engine.board()), Setting(engine.game, (("Hash", "256"),))
        print(f"{start}: {measure(board, setting, Poll())}", flush=True)
        if options.paired:
            print(f"{start} without trials: {measure(board, setting, NoPoll())}", flush=True)


if __name__ == "__main__":
    main()
