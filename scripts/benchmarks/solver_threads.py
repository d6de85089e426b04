"""The engine's `solve` command as a peer that speaks Pons's format.

`plyline solve --threads` gives each thread a position of its own. This puts all threads on one
position at a time instead, as the protocol does.
"""

import argparse
import sys

from plyline import Engine


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("threads", type=int)
    threads = parser.parse_args().threads
    nodes = 0
    with Engine("connect4 7x6", options={"Threads": threads, "Book": False}) as engine:
        for line in sys.stdin:
            moves = line.partition(" ")[0].strip()
            engine.set_position([str(int(column) - 1) for column in moves])
            solution = engine.solve()
            nodes += solution.nodes
            sign, _ = solution.verdict.rank()
            print(moves, sign * (1 + (42 - len(moves) - (solution.verdict.plies or 0)) // 2))
    print("nodes", nodes, file=sys.stderr)


if __name__ == "__main__":
    main()
