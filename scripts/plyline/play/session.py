"""The turns of a game, and what a person can type."""

import json
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass

from rich.console import Console
from rich.text import Text

from plyline.client.engine import Engine
from plyline.client.errors import EngineError, InputError
from plyline.client.positions import Board, Effect, Setup, respell
from plyline.client.values import Limit, Score, View
from plyline.client.view import query_all
from plyline.play.display import draw, side_text
from plyline.players.seat import Seat
from plyline.terminal import printable

_HINT_LIMIT = Limit(movetime=1000)
_HINT_PROOF_LIMIT = Limit(movetime=500)
# For each way to enter a move, the question and how to answer it.
_ENTRIES = {
    "column": ("column", "Enter a column, from 0 to {last}."),
    "step": (
        "piece (row,col)",
        "Enter a piece as row,col and then where it goes, or both at once: 0,1-1,1.",
    ),
    "name": ("move", "Enter a move by its name; `hint` lists them."),
}
_REASONS = {
    "line": "{winner} wins with a line.",
    "ownline": "{winner} wins: {loser} has made a line.",
    "nopieces": "{winner} wins: {loser} has no pieces left.",
    "blocked": "{winner} wins: {loser} has no move.",
    "full": "Draw: the board is full.",
    "repetition": "Draw: the same position has stood three times.",
    "noprogress": "Draw: 100 plies without a forward step or a removal.",
}


class Quit(Exception):
    """The person has left the game."""


@dataclass(frozen=True)
class Side:
    """Who plays one side. A person has no engine."""

    name: str
    engine: Seat | None = None


class Session:
    """`judge` holds the game and gives the hints, at full strength whatever the players' levels."""

    def __init__(self, judge: Engine, seats: Sequence[Side], limit: Limit, patience: float) -> None:
        self._judge = judge
        self._game = judge.game
        self._seats = dict(zip(self._game.sides, seats, strict=True))
        self._limit = limit
        self._patience = patience
        self._console = Console(highlight=False, soft_wrap=True)

    @property
    def setup(self) -> Setup:
        return self._judge.setup

    def run(self) -> None:
        """Plays to the end of the game, unless `Quit` is raised first."""
        names = ", ".join(f"{side} is {seat.name}" for side, seat in self._seats.items())
        self._say(f"{self._game}: {names}.")
        if any(seat.engine is None for seat in self._seats.values()):
            self._help()
        while True:
            board = self._show()
            if not (legal := self._judge.legal_moves()):
                self._announce_result()
                return
            if engine := self._seats[board.side].engine:
                view = View(self.setup, str(board), tuple(legal))
                self._judge.move(engine.move(view, self._limit, self._patience))
            else:
                self._take_turn(board.side, legal)

    def _say(self, *parts: str | Text) -> None:
        safe = (printable(part) if isinstance(part, str) else part for part in parts)
        self._console.print(Text.assemble(*safe))

    def _help(self) -> None:
        (games,) = query_all(self._judge, ["query games"], 1)
        rules = next(x["rules"] for x in json.loads(games) if x["kind"] == self._game.name)
        self._say("\n".join(rules).format_map(json.loads(self._game.description)["parameters"]))
        self._say(_ENTRIES[self._game.entry][1].format(last=self._game.columns - 1))
        self._say("Also: hint, undo, help, q.")

    def _show(self) -> Board:
        judge = self._judge
        board = judge.board()
        effect = Effect(None, None, (), ())
        self._say()
        if judge.moves:
            move = judge.moves[-1]
            judge.undo()
            before, effect = judge.board(), judge.effects()[move]
            judge.move(move)
            news = f" plays {move}."
            for row, column in effect.removes:
                owner = before.side if (row, column) == effect.to else before.rows[row][column]
                news += f" The {owner} on {row},{column} is removed."
            self._say(side_text(self._game, before.side), news)
        last = [cell for cell in (effect.origin, effect.to) if cell]
        self._say(draw(self._game, board, last, effect.removes, judge.winning_line()))
        return board

    def _announce_result(self) -> None:
        winner, loser = self._game.sides[:: 1 if self._judge.result() == "p1win" else -1]
        plainly = "Draw." if self._judge.result() == "draw" else "{winner} wins."
        reason = _REASONS.get(self._judge.reason() or "", plainly)
        self._say(Text(reason.format(winner=winner, loser=loser), "bold"))

    def _take_turn(self, side: str, legal: list[str]) -> None:
        """Asks until a move has been made or taken back."""
        piece = None
        while True:
            if piece:
                entry = self._ask(side, f"move {piece} to ({' or '.join(_targets(piece, legal))})")
            else:
                entry = self._ask(side, _ENTRIES[self._game.entry][0])
            try:
                if entry in ("q", "quit", "exit"):
                    raise Quit
                if entry in ("help", "?"):
                    self._help()
                elif entry == "hint":
                    self._hint(legal)
                elif not entry or (entry == "undo" and piece):
                    piece = None
                elif entry == "undo":
                    self._undo()
                    return
                elif self._game.entry != "step":
                    self._judge.move(self._read_name(entry))
                    return
                elif "-" in (chosen := self._read_squares(entry, piece, side, legal)):
                    self._judge.move(chosen)
                    return
                else:
                    piece = chosen
            except (InputError, EngineError) as error:
                # The engine numbers a move by its place in the whole game, which is no help here.
                self._say(Text(printable(re.sub(r"^move \d+\W*? ", "", str(error))), "red"))

    def _ask(self, side: str, question: str) -> str:
        self._console.print(side_text(self._game, side), Text(f"{question}: "), sep=", ", end="")
        if not (typed := sys.stdin.buffer.readline().decode("utf-8-sig", "replace")):
            self._say()
            raise Quit
        if not sys.stdin.isatty():
            self._say(typed.strip())
        return typed.strip().lower()

    def _read_name(self, entry: str) -> str:
        if len(entry.split()) > 1:
            raise InputError(f"Enter one {_ENTRIES[self._game.entry][0]} at a time.")
        if entry.isdigit():
            entry = entry.lstrip("0") or "0"
        return respell([entry], self._game, "zero", "zero")[0]

    def _read_squares(self, entry: str, piece: str | None, side: str, legal: list[str]) -> str:
        """A whole move, or the square of a piece that can move."""
        numbers = [int(number) for number in re.findall(r"[0-9]{1,4}", entry)]
        if len(numbers) not in (2, 4) or not re.fullmatch(r"[0-9][0-9\s,>-]*", entry):
            raise InputError("Enter a square as row,col, or a whole move such as 0,1-1,1.")
        if len(numbers) == 4:
            return "{},{}-{},{}".format(*numbers)
        row, column = numbers
        square = f"{row},{column}"
        if max(numbers) >= self._game.rows:
            raise InputError(f"{square} is off the board: use 0 to {self._game.rows - 1}.")
        if self._judge.board().rows[row][column] != side:
            if piece:
                return f"{piece}-{square}"
            raise InputError(f"There is no {side} on {square}.")
        if not _targets(square, legal):
            raise InputError(f"The {side} on {square} has no move.")
        return square

    def _undo(self) -> None:
        """Goes back to the last turn that a person took."""
        opponent = next(side for side in self._game.sides if side != self._judge.board().side)
        plies = 2 if self._seats[opponent].engine else 1
        if len(self._judge.moves) < plies:
            raise InputError("There is no move to take back.")
        for _ in range(plies):
            self._judge.undo()

    def _hint(self, legal: list[str]) -> None:
        scores: dict[str, Score] = {}
        if not self._game.repeats:  # `solve` ignores the game's history, which a hint must heed.
            for move, verdict in self._judge.solve(_HINT_PROOF_LIMIT, all_moves=True).moves.items():
                if verdict.outcome != "unknown":
                    mate = verdict.rank()[0] * (((verdict.plies or 0) + 1) // 2)
                    scores[move] = Score(cp=0, mate=mate or None, proven=verdict.outcome)
        # A book may know who wins, and not how soon.
        inexact = set(legal) - set(scores) if self._game.files == "books" else set()
        if len(scores) < len(legal):
            self._judge.set_option("MultiPV", len(legal))
            with self._judge.analyse(_HINT_LIMIT) as analysis:
                scores = {i.pv[0]: i.score for i in analysis if i.pv and i.score} | scores
        best = max(map(_worth, scores.values()), default=None)
        for move in filter(scores.__contains__, legal):
            is_best = _worth(scores[move]) == best
            score = str(scores[move]).replace(" in ", " within " if move in inexact else " in ")
            text = f"  {move:>{max(map(len, legal))}}  {score}{'  <- best' * is_best}"
            self._say(Text(text, "bold green" if is_best else ""))


def _targets(piece: str, legal: list[str]) -> list[str]:
    return [move.partition("-")[2] for move in legal if move.startswith(f"{piece}-")]


def _worth(score: Score) -> tuple[int, int]:
    if score.mate is not None:
        return (1 if score.mate > 0 else -1), -score.mate
    return 0, score.cp or 0
