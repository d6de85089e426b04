"""Registers Gymnasium environments, in which your agent plays against the engine."""

import random
from typing import Any, Literal

from plyline.client.engine import Engine
from plyline.client.errors import InputError
from plyline.client.positions import Board, Setup
from plyline.client.values import Limit, View
from plyline.client.view import look
from plyline.jobs.sampling import Walk, take_walks

try:
    import gymnasium
    import numpy as np
except ImportError as error:
    raise ImportError("this needs Gymnasium: pip install 'plyline[gymnasium]'") from error

from plyline.training.arrays import ILLEGAL, VALUES, Encoder

__all__ = ["GameEnv"]

# The full level has no limit of its own, and one of time would not repeat.
_MOVE_LIMIT = Limit(nodes=150_000)
_SIDES = {"first": (0,), "second": (1,), "random": (0, 1)}


class GameEnv(gymnasium.Env[Any, Any]):
    """A step is the agent's move and the engine's reply. Only the last one has a reward.

    A game starts with `opening_plies` random moves. With `values`, `info` has each move's outcome,
    as far as `proof_nodes` prove it.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012 (As in the base class.)

    def __init__(
        self,
        game: str = "connect4",
        level: int = 1,
        side: Literal["first", "second", "random"] = "random",
        opening_plies: int = 2,
        values: bool = False,
        proof_nodes: int = 20_000_000,
        render_mode: str | None = None,
    ) -> None:
        if side not in _SIDES:
            raise InputError(f"side is 'first', 'second' or 'random', not {side!r}")
        self._opponent = Engine(game, options={"Level": level, "Hash": 1})
        # Another process, so that its proofs don't change the opponent's play.
        self._solver = Engine(game) if values else None
        self.game, self.render_mode = self._opponent.game, render_mode
        self._encoder = Encoder(self.game)
        self._sides, self._opening_plies = _SIDES[side], opening_plies
        self._proof_limit = Limit(nodes=proof_nodes)
        self._side, self._view = 0, View(Setup(), "", ())
        self.action_space = gymnasium.spaces.Discrete(self._encoder.move_count)
        shape = (self.game.rows, self.game.columns, 3)
        self.observation_space = gymnasium.spaces.Box(0, 1, shape, np.int8)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        chance = random.Random(int(self.np_random.integers(1 << 62)))
        self._side = chance.choice(self._sides)
        self._opponent.set_option("Seed", chance.getrandbits(32))
        self._opponent.new_game()
        self._reach(*take_walks(self._opponent, [Walk(chance, self._opening_plies)]))
        if not self._view.legal:
            raise InputError(f"a game of {self.game} has ended before the agent's first move")
        return self._observe()

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """An illegal action loses the game."""
        if not self._view.legal:
            raise gymnasium.error.ResetNeeded("the game is over, or has not begun")
        moves = {self._encoder.place(move): move for move in self._view.legal}
        if move := moves.get(int(action)):
            self._reach(self._view.setup.after(move))
        else:
            self._view = self._view._replace(legal=(), result=("p2win", "p1win")[self._side])
        first = {"p1win": 1, "p2win": -1}.get(self._view.result or "", 0)
        observation, info = self._observe()
        reward = float(-first if self._side else first)
        return observation, reward, not self._view.legal, False, info | {"illegal": not move}

    def action_masks(self) -> Any:
        """Which actions are legal, under the name that maskable learners look for."""
        mask = np.zeros(self._encoder.move_count, np.int8)
        mask[[self._encoder.place(move) for move in self._view.legal]] = 1
        return mask

    def render(self) -> Any:
        return Board.parse(self._view.board, self.game).draw() if self.render_mode else None

    def close(self) -> None:
        for engine in filter(None, (self._opponent, self._solver)):
            engine.close()

    def _reach(self, setup: Setup) -> None:
        """Goes to that position, and lets the engine move if it is its turn."""
        view = look(self._opponent, setup)
        if view.legal and not view.board.endswith(self.game.sides[self._side]):
            reply = self._opponent.play(_MOVE_LIMIT, position=setup).move
            view = look(self._opponent, setup.after(str(reply)))
        self._view = view

    def _observe(self) -> tuple[Any, dict[str, Any]]:
        (cells,), _ = self._encoder.unpack(self._encoder.pack(Board.parse(self._view.board)))
        planes = (cells == 1 + self._side, cells == 2 - self._side, np.full_like(cells, self._side))
        info = {"action_mask": self.action_masks()}
        if self._solver:
            info |= self._values(self._solver)
        return np.stack(planes, axis=2).astype(np.int8), info

    def _values(self, solver: Engine) -> dict[str, Any]:
        values = np.full(self._encoder.move_count, ILLEGAL, np.int8)
        proved = np.zeros(len(values), bool)
        if self._view.legal:
            setup = self._view.setup
            solution = solver.solve(self._proof_limit, position=setup, weak=True, all_moves=True)
            for move, verdict in solution.moves.items():
                place = self._encoder.place(move)
                values[place] = VALUES.get(verdict.outcome, 0)
                proved[place] = verdict.outcome in VALUES
        return {"move_values": values, "move_proved": proved}


for _name, _game in (("Connect4", "connect4"), ("Checkers", "checkers 5")):
    gymnasium.register(f"plyline/{_name}-v0", f"{__name__}:GameEnv", kwargs={"game": _game})
