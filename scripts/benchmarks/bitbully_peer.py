"""BitBully (`pip install bitbully`) without its book, as a peer that speaks Pons's format."""

import sys

from bitbully.bitbully_core import BitBullyCore, BoardCore


def main() -> None:
    solver = BitBullyCore()
    for line in sys.stdin:
        moves = line.partition(" ")[0].strip()
        board = BoardCore()
        for column in moves:
            board.play(int(column) - 1)
        print(moves, solver.mtdf(board, 0))
    print("nodes", solver.getNodeCounter(), file=sys.stderr)


if __name__ == "__main__":
    main()
