"""Seats a ConnectX agent, and keeps its time as Kaggle does."""

import re

from plyline.client.errors import InputError
from plyline.client.positions import EMPTY, Board
from plyline.client.values import Limit, View
from plyline.players.python_seat import PythonSeat
from plyline.players.seat import Terms

ACT_MS = 2000
_OVERAGE_SECONDS = "60"


class KaggleSeat(PythonSeat):
    """What a move takes beyond its time comes out of an overage that lasts the game."""

    lasts_one_game = True

    def __init__(self, terms: Terms) -> None:
        if terms.game.name != "connect4":
            raise InputError("a Kaggle agent plays Connect Four only")
        overage = {x.lower(): y for x, y in terms.options.items()}.get("overage", _OVERAGE_SECONDS)
        if not re.fullmatch(r"[0-9]{1,6}(\.[0-9]*)?", overage):
            raise InputError(f"Overage is a number of seconds, not {overage!r}")
        self._overage, self._act = float(overage), 0.0
        super().__init__(terms)

    def _allowance(self, view: View, limit: Limit, seconds: float) -> float:
        self._overage -= max(self.seconds_used - self._act, 0)
        board = Board.parse(view.board)
        if (clock := (limit.p1time, limit.p2time)[self._game.sides.index(board.side)]) is None:
            self._act = (ACT_MS if limit.movetime is None else limit.movetime) / 1000
            seconds = self._act + self._overage
        else:
            own_moves_left = ("".join(board.rows).count(EMPTY) + 1) // 2
            self._act, self._overage = clock / (own_moves_left + 1) / 1000, 0
        self._options |= {"Seconds": str(self._act), "Overage": str(self._overage)}
        return seconds
