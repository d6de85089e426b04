"""A bot for OpenSpiel's `connect_four`, at any `rows`, `columns` and `x_in_row`."""

from collections.abc import Mapping
from typing import Any

from plyline.client.connection import OptionValue
from plyline.client.engine import Engine, adapter_options
from plyline.client.errors import InputError
from plyline.client.values import Limit

try:
    import pyspiel
except ImportError as error:
    raise ImportError("this needs OpenSpiel: pip install 'plyline[openspiel]'") from error

__all__ = ["Bot"]

_DEFAULT_LIMIT = Limit(movetime=100)


class Bot(pyspiel.Bot):  # type: ignore[misc]
    """Plays either side, from whatever state it is shown. `close()` ends its engine."""

    def __init__(
        self,
        game: Any,
        limit: Limit = _DEFAULT_LIMIT,
        options: Mapping[str, OptionValue] | None = None,
    ) -> None:
        pyspiel.Bot.__init__(self)
        if (name := game.get_type().short_name) != "connect_four":
            raise InputError(f"the bot plays connect_four, not {name}")
        size = {"columns": 7, "rows": 6, "x_in_row": 4} | game.get_parameters()
        ours = "connect4 {columns}x{rows} connect {x_in_row}".format_map(size)
        self._limit = limit
        self._engine = Engine(ours, options=adapter_options(options))

    def step(self, state: Any) -> int:
        # By its picture, since a state that was set up directly has no history.
        grid, side = [list(row) for row in str(state).split()], state.current_player() + 1
        if (move := self._engine.play(self._limit, position=grid, side=side).move) is None:
            raise InputError("the game is already over")
        return int(move)

    def restart(self) -> None:
        self._engine.new_game()

    def restart_at(self, state: Any) -> None:
        self.restart()

    def inform_action(self, state: Any, player_id: int, action: int) -> None:
        """Each step is given the whole state, so there is nothing to remember."""

    def close(self) -> None:
        self._engine.close()
