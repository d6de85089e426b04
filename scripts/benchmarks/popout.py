"""PopOut's solver beside Four-The-Win's, in CPU time on one thread and with equal memory.

    popout.py ENGINE FOUR_THE_WIN

Both solve the empty 7x6 board and 50 random wins in 13 to 19 plies, each with an empty table.
"""

import itertools
import os
import random
import re
import subprocess
import sys
from collections.abc import Iterator

from plyline import Engine, Limit

GAME = "connect4 popout"
POSITIONS = 50
PEER_ENTRY_BYTES = 16


def long_wins(program: str) -> Iterator[tuple[str, ...]]:
    chance = random.Random(1)
    with Engine(GAME, command=[program]) as engine:
        while True:
            dice = chance.randbytes(200).hex()
            walk = engine.command(f"query walk {chance.randint(3, 20)} {dice}")[-1].split()[1:]
            found = engine.solve(Limit(nodes=1_000_000), position=walk).verdict
            engine.set_position(())
            if found.outcome == "win" and found.plies in range(13, 20):
                yield tuple(walk)


def ours(program: str, moves: tuple[str, ...], megabytes: int) -> tuple[int, float]:
    """The plies of the win, and the CPU seconds of the whole process."""
    commands = f"setoption name Hash value {megabytes}\nnewgame {GAME}\n"
    commands += f"position moves {' '.join(moves)}\nsolve\n"
    before = sum(os.times()[2:4])
    done = subprocess.run([program], input=commands, capture_output=True, text=True, check=True)
    return int(done.stdout.split("solution win ")[1].split()[0]), sum(os.times()[2:4]) - before


def theirs(program: str, moves: tuple[str, ...]) -> tuple[int, float, int]:
    """The plies, the CPU seconds that it reports of its search, and the megabytes of its table."""
    line = "".join("ABCDEFG"[int(x[1])] if x[0] == "p" else str(int(x) + 1) for x in moves)
    command, output = [program, "-v", "popout", "-t", "1"], ""
    # It takes the empty board only from its input, and then goes on to solve every move.
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as run:
        assert run.stdin and run.stdout
        print(line, file=run.stdin, flush=True)
        while not (found := re.search(r"W(\d+)\S* \d+ \d+ ([\d.]+)\n", output)):
            output += run.stdout.readline() or sys.exit(f"no win after {line}: {output[-200:]}")
        run.kill()
    entries = int(output.split("Hash table of ")[1].split()[0])
    return int(found[1]) + 1, float(found[2]), round(entries * PEER_ENTRY_BYTES / 2**20)


def main(program: str, peer: str) -> None:
    wins = list(itertools.islice(long_wins(program), POSITIONS))
    for name, positions in ((f"{POSITIONS} wins", wins), ("The empty board", [()])):
        own = usual = other = 0.0
        for moves in positions:
            plies, seconds, megabytes = theirs(peer, moves)
            (found, equal), (again, small) = (ours(program, moves, x) for x in (megabytes, 64))
            if not plies == found == again:
                sys.exit(f"after {moves} the peer wins in {plies}, and plyline in {found}, {again}")
            own, usual, other = own + equal, usual + small, other + seconds
        print(
            f"{name}, {megabytes} MB: plyline {own:.2f} s, Four-The-Win {other:.1f} s, "
            f"{other / own:.0f}x. With 64 MB plyline takes {usual:.2f} s.",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
