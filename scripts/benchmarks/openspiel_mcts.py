"""OpenSpiel's C++ Monte Carlo tree search, solver on, as a Connect Four player for `match`.

    --player py:scripts/benchmarks/openspiel_mcts.py:move

It needs the `open_spiel` package, and thinks for the match's time for a move.
"""

import random

import pyspiel

from plyline import Turn

EXPLORATION = 2.0
MEMORY_MB = 1000


def move(turn: Turn) -> int:
    if turn.start is not None or turn.limit.movetime is None:
        raise ValueError("this player needs --movetime, and openings that are lists of moves")
    size = {"columns": turn.game.columns, "rows": turn.game.rows, "x_in_row": turn.game.connect}
    game = pyspiel.load_game("connect_four", size)
    state = game.new_initial_state()
    for column in turn.moves:
        state.apply_action(int(column))
    bot = pyspiel.MCTSBot(
        game,
        pyspiel.RandomRolloutEvaluator(1, random.getrandbits(31)),
        uct_c=EXPLORATION,
        max_simulations=2**31 - 1,
        max_memory_mb=MEMORY_MB,
        solve=True,
        seed=random.getrandbits(31),
        verbose=False,
        max_wall_clock_time=turn.limit.movetime / 1000,
    )
    return int(bot.step(state))
