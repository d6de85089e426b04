"""Seats a solver in Pascal Pons's format: packed columns from 1 go in, and scores come out."""

import re
import time
from collections.abc import Sequence

from plyline.client.errors import EngineError, InputError
from plyline.client.values import Limit, View
from plyline.client.view import look_ahead
from plyline.players.seat import Seat, Terms

_MOST_COLUMNS = 9
_NUMBER = re.compile(r"-?[0-9]{1,18}")


class PonsSeat(Seat):
    """Plays a move of the top score, nearest the centre. The format has no limits to pass on."""

    def __init__(self, terms: Terms) -> None:
        if terms.game.name != "connect4" or terms.game.columns > _MOST_COLUMNS:
            raise InputError(f"Pons's format is for Connect Four of up to {_MOST_COLUMNS} columns")
        super().__init__(terms)
        self._may_list_columns = True
        self._last_answer = ""

    def _move(self, view: View, limit: Limit, seconds: float) -> str:
        if view.setup.board:
            raise InputError("a solver in Pons's format needs openings that are lists of moves")
        deadline = time.monotonic() + seconds
        moves = sorted(view.legal, key=lambda move: abs(2 * int(move) - self._game.columns + 1))
        # Pons's solver refuses a finished game, and the mover can only have won or drawn it.
        (following,) = look_ahead(self._judge(), [view])
        if ending := next((after for after in following if after.result), None):
            return ending.setup.moves[-1]
        if self._may_list_columns:
            scores = self._solve(view.setup.moves, deadline)
            if len(scores) == self._game.columns:
                return max(moves, key=lambda move: scores[int(move)])
            self._may_list_columns = False
        return min(moves, key=lambda move: self._solve((*view.setup.moves, move), deadline)[0])

    def _solve(self, moves: Sequence[str], deadline: float) -> list[int]:
        """The numbers that follow the echo of the position."""
        position = "".join(str(int(move) + 1) for move in moves)
        self._process.send([position])
        while line := self._process.read_line(deadline):
            first, *rest = line.split(maxsplit=1)
            answer = "".join(rest) if first == position else "" if position else line
            # The empty board has no echo to tell its answer from a repeat of the last one.
            is_repeat = not position and line == self._last_answer
            if not is_repeat and all(map(_NUMBER.fullmatch, answer.split() or [""])):
                self._last_answer = line if position else self._last_answer
                self._process.mark_answered()
                return [int(word) for word in answer.split()]
        raise EngineError("illegal", f"it gave no score for {position or 'the empty board'}")
