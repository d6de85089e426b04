"""Seats a bot of CodinGame's Connect 4, which reads each turn as a few lines."""

import re
import time

from plyline.client.errors import InputError
from plyline.client.positions import EMPTY, Board
from plyline.client.values import Limit, View
from plyline.players.seat import Seat, Terms

GAME = "connect4 9x7 connect 4 steal"
_STEAL = "steal"
_NO_ACTION, _STEAL_ACTION = "-1", "-2"
# The contest allows 1,000 ms for the first turn, and 100 ms for the others.
_MORE_SECONDS_AT_FIRST = 0.9


class CodinGameSeat(Seat):
    lasts_one_game = True

    def __init__(self, terms: Terms) -> None:
        if str(terms.game) != GAME:
            raise InputError("a CodinGame bot plays only --game 'connect4 9x7 steal'")
        super().__init__(terms)
        self._is_first = True

    def _allowance(self, view: View, limit: Limit, seconds: float) -> float:
        return seconds + _MORE_SECONDS_AT_FIRST * self._is_first

    def _move(self, view: View, limit: Limit, seconds: float) -> str:
        deadline, board = time.monotonic() + seconds, Board.parse(view.board)
        own = self._game.sides.index(board.side)
        is_first, self._is_first = self._is_first, False
        chips = {EMPTY: EMPTY, board.side: str(own)}
        rows = ["".join(chips.get(cell, str(1 - own)) for cell in row) for row in board.rows]
        turn = sum(cell != EMPTY for cell in "".join(rows)) + (_STEAL in view.setup.moves)
        told = (*view.legal, (_NO_ACTION, *view.setup.moves)[-1])
        *actions, last = (_STEAL_ACTION if move == _STEAL else move for move in told)
        lines = [str(turn), *rows, str(len(actions)), *actions, last]
        if is_first:
            self._process.send([f"{own} {1 - own}", *lines])
        else:
            self._process.send_afresh(lines, deadline)

        action = self._process.read_line(deadline).partition(" ")[0]
        self._process.mark_answered()
        if re.fullmatch(r"[-+]?[0-9]{1,9}", action):
            action = str(int(action))
        return _STEAL if action.upper() in ("STEAL", _STEAL_ACTION) else action
