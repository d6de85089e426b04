"""Plays checkers against one kind of opponent, in pairs of games with the colours swapped.

Unlike `match`, it gives each side its own limit, and the simple opponents none.
"""

import argparse
import os
import random
import subprocess
import tempfile
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass

from plyline.grade.marks import wilson_interval
from plyline.match.statistics import Rating, share_of

PLAYERS = {
    "material2": ("material", 2),
    "material4": ("material", 4),
    "material6": ("material", 6),
    "mobility": ("mobility", 3),
    "montecarlo": ("montecarlo", 4),
}
# With --odds, the peer opens with up to so many random moves.
MOST_RANDOM_MOVES = 3


class Program:
    """Speaks only what every release understands, so that it can drive an old one."""

    def __init__(self, path: str, tables: str) -> None:
        self.process = subprocess.Popen(
            [path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | {"PLYLINE_TABLES": tables},
        )
        self.send("setoption name Hash value 16")

    def send(self, commands: str) -> None:
        print(commands, file=self.process.stdin, flush=True)

    def ask(self, commands: str, closing: str = "response") -> list[str]:
        self.send(commands)
        for line in self.process.stdout or ():
            if line.startswith(closing):
                return line.split()[1:]
            if line.startswith("info string error"):
                raise SystemExit(line)
        raise SystemExit("an engine has stopped")

    def go(self, limit: str) -> str:
        return self.ask(f"go {limit}", "bestmove")[0]

    def close(self) -> None:
        self.process.communicate("quit\n")


@dataclass
class Shuffler:
    """Steps forward only when it must, and into a capture only if nothing else is left."""

    judge: Program
    chance: random.Random
    rocks: bool
    """Whether it steps out at a corner, and then to and fro behind that piece. To do so further
    from the corner would be a fortress."""
    last: str = ""

    def __call__(self) -> str:
        left, _, reached = self.last.partition("-") if self.rocks else ("", "", "")

        def reluctance(move: str) -> tuple[bool, bool, bool, float]:
            origin, to = move.split("-")
            is_forward = origin.split(",")[0] != to.split(",")[0]
            return is_forward, move != f"{reached}-{left}", to != left, self.chance.random()

        moves = self.judge.ask("query moves")
        if self.rocks and not self.last:
            moves = [moves[0], moves[-1]]
        moves.sort(key=reluctance)
        safe = (m for m in moves if m.split("-")[1] not in self.judge.ask(f"query removed {m}"))
        self.last = next(safe, moves[0])
        return self.last


class Match:
    def __init__(self, arguments: argparse.Namespace, engine: Program, other: Program) -> None:
        self.arguments, self.engine, self.other = arguments, engine, other
        self.chance = random.Random(arguments.seed)
        self.games: set[tuple[str, ...]] = set()
        if arguments.opponent in PLAYERS:
            values = (*PLAYERS[arguments.opponent], "random")
            for name, value in zip(("Player", "Lookahead", "Tiebreak"), values, strict=True):
                other.send(f"setoption name {name} value {value}")

    def random_move(self) -> str:
        return self.chance.choice(self.other.ask("query moves"))

    def opening(self, size: int) -> list[str]:
        """Random moves, of which the peer's tables must call the end a draw, if it has any."""
        while True:
            self.other.send(f"newgame {size}")
            moves = []
            for _ in range(self.arguments.opening_plies):
                moves.append(self.random_move())
                self.other.send(f"move {moves[-1]}")
            if not self.arguments.peer_tables or self.other.ask("solve", "solution")[0] == "draw":
                return moves

    def players(self, pair: int) -> list[Callable[[], str]]:
        """Ours, and the opponent."""
        kind, amount = self.arguments.limit.split()
        odds, random_moves = self.arguments.odds, []
        if odds:
            amount = round(int(amount) * self.chance.uniform(1, 1.25))
            random_moves = [self.random_move] * self.chance.randint(0, MOST_RANDOM_MOVES)

        def peer() -> str:
            limit = f"{kind} {int(amount) * (odds or 1)}"
            return random_moves.pop()() if random_moves else self.other.go(limit)

        opponents: dict[str, Callable[[], str]] = {
            "shuffler": Shuffler(self.other, self.chance, rocks=pair % 4 == 0),
            "peer": peer,
        }
        opponent = opponents.get(self.arguments.opponent, lambda: self.other.go("depth 240"))
        return [lambda: self.engine.go(f"{kind} {amount}"), opponent]

    def play(self, size: int, opening: list[str], pair: int, side: int) -> int:
        """Our half points, as the first side or the second."""
        seed = f"setoption name Seed value {self.chance.getrandbits(32)}"
        for program in (self.engine, self.other):
            program.send(f"{seed}\nnewgame {size}\nposition moves {' '.join(opening)}")
        players, moves = self.players(pair), list(opening)
        while (result := self.other.ask("query result")[0]) == "none":
            moves.append(players[(len(moves) + side) % 2]())
            for program in (self.engine, self.other):
                program.send(f"move {moves[-1]}")
        self.games.add(tuple(moves))
        halves = 1 if result == "draw" else 2 * (result == f"p{side + 1}win")
        if self.arguments.show:
            print(f"{size}, as {'HC'[side]}, {halves / 2}:", *moves)
        return halves

    def run(self) -> None:
        sizes, pairs = self.arguments.sizes, [0] * 5
        results: dict[int, Counter[int]] = {size: Counter() for size in sizes}
        for pair in range(self.arguments.games // 2):
            size = sizes[pair % len(sizes)]
            opening = self.opening(size)
            halves = [self.play(size, opening, pair, side) for side in (0, 1)]
            results[size].update(halves)
            pairs[sum(halves)] += 1
        for size, counts in results.items():
            print(f"{size}x{size}: {counts[2]}, {counts[1]}, {counts[0]}", end="; ")
        total = sum(results.values(), Counter())
        print(f"won, drawn, lost: {total[2]}, {total[1]}, {total[0]}")
        if rating := Rating.of(pairs):
            points = [share_of(elo) for elo in (rating.elo, rating.low, rating.high)]
            print("points {:.1%} ({:.1%} to {:.1%})".format(*points), end="; ")
        low, high = wilson_interval(total[2], total.total())
        print(f"won {total[2] / total.total():.1%} ({low:.1%} to {high:.1%})", end="; ")
        print(f"{len(self.games)} different games, of {sum(map(len, self.games))} plies")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine")
    parser.add_argument("opponent", choices=["shuffler", "peer", *PLAYERS])
    parser.add_argument("--sizes", type=int, nargs="+", default=[6, 8, 10], help="taken in turn")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--limit", default="nodes 30000", help="or 'movetime T'")
    parser.add_argument("--tables", help="the engine's folder of tables; by default it has none")
    parser.add_argument("--peer", help="another build; by default the same")
    parser.add_argument("--peer-tables", help="the peer's folder of tables")
    parser.add_argument("--opening-plies", type=int, default=0)
    parser.add_argument(
        "--odds",
        type=int,
        help="the peer has so many times our limit; each game raises both limits at random, "
        "by up to a quarter, and the peer begins with a few random moves",
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--show", action="store_true", help="print every game")
    arguments = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as empty,
        closing(Program(arguments.engine, arguments.tables or empty)) as engine,
        closing(
            Program(arguments.peer or arguments.engine, arguments.peer_tables or empty)
        ) as other,
    ):
        Match(arguments, engine, other).run()


if __name__ == "__main__":
    main()
