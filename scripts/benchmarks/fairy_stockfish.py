"""Fairy-Stockfish as a Connect Four player for `match`, on boards up to 12x10.

    --player "py:scripts/benchmarks/fairy_stockfish.py:move [Program=PATH]"

It gets one thread, 64 MB and the match's time for a move. Debian's package is `fairy-stockfish`.
"""

import functools
import os
import shutil
import subprocess
import tempfile
from collections import Counter

from plyline import Turn

VARIANT = """[connect]
maxFile = {columns}
maxRank = {rows}
connectN = {connect}
startFen = {board}[{hand}] w - - 0 1
immobile = p
pieceDrops = true
dropOnTop = true
immobilityIllegal = false
doubleStep = false
castling = false
stalemateValue = draw
nMoveRule = 0
"""


class Fairy:
    def __init__(self, program: str, columns: int, rows: int, connect: int) -> None:
        self.process = subprocess.Popen(
            [program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1
        )
        discs = (columns * rows + 1) // 2
        board, hand = "/".join([str(columns)] * rows), "P" * discs + "p" * discs
        with tempfile.NamedTemporaryFile("w", suffix=".ini") as variant:
            variant.write(
                VARIANT.format(columns=columns, rows=rows, connect=connect, board=board, hand=hand)
            )
            variant.flush()
            self.ask("uci", "uciok")
            options = {"VariantPath": variant.name, "UCI_Variant": "connect", "Hash": 64}
            lines = [f"setoption name {name} value {value}" for name, value in options.items()]
            self.ask("\n".join([*lines, "isready"]), "readyok")

    def ask(self, commands: str, prefix: str) -> str:
        assert self.process.stdin and self.process.stdout
        print(commands, file=self.process.stdin)
        for line in self.process.stdout:
            if line.startswith(prefix):
                return str(line)
        raise RuntimeError("Fairy-Stockfish has exited")


started = functools.cache(Fairy)


def move(turn: Turn) -> int:
    if turn.start is not None or turn.limit.movetime is None:
        raise ValueError("this player needs --movetime, and openings that are lists of moves")
    search_path = os.environ.get("PATH", "") + os.pathsep + "/usr/games"
    installed = shutil.which("fairy-stockfish", path=search_path) or "fairy-stockfish"
    program = turn.options.get("Program", installed)
    fairy = started(program, turn.game.columns, turn.game.rows, turn.game.connect)

    heights: Counter[int] = Counter()
    drops = []
    for column in map(int, turn.moves):
        heights[column] += 1
        drops.append(f"P@{chr(ord('a') + column)}{heights[column]}")
    # It ignores all that follows a move it dislikes, so make sure that it has every disc.
    fen = fairy.ask(f"position startpos moves {' '.join(drops)}\nd", "Fen:")
    if fen.partition("[")[0].lower().count("p") != len(drops):
        raise RuntimeError(f"Fairy-Stockfish did not accept {drops}")
    answer = fairy.ask(f"go movetime {turn.limit.movetime}", "bestmove")
    return ord(answer.partition("@")[2][0]) - ord("a")
