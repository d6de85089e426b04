"""Calls a ConnectX agent as Kaggle does, in the player's process, without Kaggle's package."""

import os
import sys
from typing import Any

from plyline.client.positions import EMPTY
from plyline.client.turn import Turn
from plyline.players.unfit import Unfit

# ConnectX's own settings.
_FIXED_CONFIGURATION = {"episodeSteps": 1000, "runTimeout": 1200, "agentTimeout": 60}


class _Struct(dict[str, Any]):
    """Agents read `observation.board` and `observation["board"]` alike."""

    def __init__(self, **entries: Any) -> None:
        super().__init__(entries)
        self.__dict__ = self


class Agent:
    """Its file is run during its first move, and the last callable that it names is the agent."""

    def __init__(self, file: str) -> None:
        self._file = file
        self._agent: Any = None
        self._mark = 0

    def move(self, turn: Turn) -> int:
        marks = (EMPTY, *turn.game.sides)
        board = [marks.index(cell) for cell in "".join(turn.board.rows)]
        if (mark := marks.index(turn.board.side)) != self._mark:
            self._agent, self._mark = self._run_file(), mark
            if len(board) - board.count(0) > 1:
                # On Kaggle every agent has seen the start of its game, and many set up there.
                start, bottom = [0] * len(board), range(len(board) - turn.game.columns, len(board))
                start[next((cell for cell in bottom if board[cell] == 1), bottom[0])] = mark - 1
                self._call(turn, start)
        action = self._call(turn, board)
        if action is None:
            return 0  # The default in ConnectX's schema.
        if isinstance(action, bool) or not isinstance(action, int):
            kind = type(action).__name__
            raise Unfit(f"it returned {action!r:.40}, a {kind}; Kaggle takes only an int")
        return int(action)

    def _run_file(self) -> Any:
        with open(self._file, encoding="utf-8") as source:
            code = compile(source.read(), self._file, "exec", dont_inherit=True)
        names: dict[str, Any] = {}
        sys.path.append(os.path.dirname(os.path.abspath(self._file)))
        exec(code, names)
        sys.path.pop()
        if not (named := list(filter(callable, names.values()))):
            raise Unfit(f"{self._file} has no function agent(observation, configuration)")
        return named[-1]

    def _call(self, turn: Turn, board: list[int]) -> Any:
        game, step = turn.game, len(board) - board.count(0)
        seconds, overage = (_plain(turn.options[name]) for name in ("Seconds", "Overage"))
        observation = _Struct(remainingOverageTime=overage, step=step, board=board, mark=self._mark)
        shape = {"columns": game.columns, "rows": game.rows, "inarow": game.connect}
        times = {"actTimeout": seconds, "timeout": seconds}
        configuration = _Struct(**shape, **times, **_FIXED_CONFIGURATION, __raw_path__=self._file)
        wanted = getattr(getattr(self._agent, "__code__", None), "co_argcount", 2)
        return self._agent(*(observation, configuration)[:wanted])


def _plain(number: str) -> float:
    return int(value) if (value := float(number)).is_integer() else value
