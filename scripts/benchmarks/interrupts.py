"""Presses Ctrl-C at random moments of a program that uses one `Engine`, and then goes on with it.

After each interrupt the engine's board must be the one that `moves` leads to, and a `solve` must
be right and prompt. The right values come from another engine, which is never interrupted.
It needs `setitimer`, which Windows lacks.
"""

import argparse
import contextlib
import itertools
import random
import signal
import sys
import time

from plyline import Engine, Limit

POSITIONS = ["010101", "3344", "0101012", "26262", "3434", "223344"]
# Short waits strike the client's own code, and long ones the engine's work.
LONGEST_WAITS = (0.0002, 0.002, 0.02)
STALL_SECONDS = 10


def work(engine: Engine, chance: random.Random) -> None:
    for step in itertools.count():
        engine.set_position(chance.choice(POSITIONS))
        engine.solve(Limit(nodes=10_000))
        match chance.randrange(12):
            case 0:
                engine.move(5)
                engine.undo()
            case 1:
                engine.set_option("Level", 1 + step % 10)
            case 2:
                engine.solve(position="1, 1, 2, 2")
            case 3:
                engine.solve_many(POSITIONS[:2])
            case 4:
                with engine.analyse() as analysis:
                    next(iter(analysis))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--interrupts", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    chance, wrong, slowest, pids = random.Random(options.seed), 0, 0.0, set()
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    with Engine("connect4") as judge, Engine("connect4", options={"Hash": 1}) as engine:
        for _ in range(options.interrupts):
            wait = chance.uniform(1e-6, chance.choice(LONGEST_WAITS))
            choices = random.Random(chance.random())
            with contextlib.suppress(KeyboardInterrupt):
                # Again after a second, since Python drops one that strikes in a finalizer.
                signal.setitimer(signal.ITIMER_REAL, wait, 1)
                work(engine, choices)
            signal.setitimer(signal.ITIMER_REAL, 0)

            began = time.monotonic()
            found = engine.board(), engine.solve().verdict
            slowest = max(slowest, time.monotonic() - began)
            judge.set_position(engine.moves)
            wrong += found != (judge.board(), judge.solve().verdict)
            pids.add(engine.pid)
    print(
        f"{options.interrupts:,} interrupts: {wrong} wrong; the slowest recovery took "
        f"{slowest:.3f} s; {len(pids) - 1:,} needed a new process"
    )
    return 1 if wrong or slowest > STALL_SECONDS else 0


if __name__ == "__main__":
    sys.exit(main())
