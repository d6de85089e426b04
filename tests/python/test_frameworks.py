"""The Kaggle and OpenSpiel adapters, against the real packages."""

import contextlib
import random

import pytest

from plyline import Engine, Limit, kaggle

pytestmark = pytest.mark.slow


def connectx(agents, **configuration):
    from kaggle_environments import make

    environment = make("connectx", configuration, debug=True)
    steps = environment.run(agents)
    assert [player.status for player in steps[-1]] == ["DONE", "DONE"]
    return steps


@pytest.mark.parametrize(
    ("side", "size"), [(0, (7, 6, 4)), (1, (9, 5, 5)), (0, (12, 4, 3)), (0, (3, 3, 1))]
)
def test_the_kaggle_agent_wins_on_any_board(side, size):
    def leftmost(observation):
        return observation.board.index(0) % size[0]

    with contextlib.closing(kaggle.Agent(movetime=20)) as agent:
        configuration = dict(zip(("columns", "rows", "inarow"), size, strict=True))
        steps = connectx([agent, leftmost][:: 1 - 2 * side], **configuration)
    assert steps[-1][side].reward == 1
    assert all(type(step[side].action) is int for step in steps[1:])


def test_the_kaggle_agent_asks_for_less_than_the_time_allowed(monkeypatch):
    asked, play = [], Engine.play
    monkeypatch.setattr(
        Engine, "play", lambda self, limit, **more: asked.append(limit) or play(self, limit, **more)
    )
    with contextlib.closing(kaggle._full_strength):
        connectx([kaggle.agent, "random"], columns=5, rows=4, inarow=3, actTimeout=1)
    assert asked
    assert all(limit.movetime <= 600 for limit in asked)


def connect_four(columns, rows, run):
    import pyspiel

    return pyspiel.load_game("connect_four", {"columns": columns, "rows": rows, "x_in_row": run})


@pytest.mark.parametrize("notation", ["one", "letter"])
def test_the_openspiel_bot_keeps_to_openspiels_columns(notation):
    from plyline.openspiel import Bot

    game = connect_four(7, 6, 4)
    state = game.new_initial_state()
    for column in (6, 0, 6, 0, 6, 1):
        state.apply_action(column)
    with contextlib.closing(Bot(game, Limit(depth=2), {"Notation": notation})) as bot:
        assert bot.step(state) == 6


@pytest.mark.parametrize(("side", "size"), [(0, (7, 6, 4)), (1, (9, 7, 5))])
def test_the_openspiel_bot_beats_a_random_one(side, size):
    import pyspiel

    from plyline.openspiel import Bot

    game = connect_four(*size)
    with contextlib.closing(Bot(game, Limit(depth=6))) as bot:
        bots = [bot, pyspiel.make_uniform_random_bot(1 - side, 1)][:: 1 - 2 * side]
        for seed in range(3):
            assert pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)[side] == 1


@pytest.mark.parametrize(
    "size", [(7, 6, 4), (4, 4, 4), (5, 4, 3), (8, 8, 5), (9, 7, 4), (12, 10, 6), (20, 20, 5)]
)
def test_the_rules_agree_with_openspiel(size):
    chance, game = random.Random(1), connect_four(*size)
    with Engine("connect4 {}x{} connect {}".format(*size)) as engine:
        for _ in range(25):
            state = game.new_initial_state()
            engine.set_position()
            while not state.is_terminal():
                assert engine.legal_moves() == [str(action) for action in state.legal_actions()]
                state.apply_action(action := chance.choice(state.legal_actions()))
                engine.move(action)
            assert engine.board().rows == tuple(str(state).upper().split())
            assert engine.result() == {1: "p1win", 0: "draw", -1: "p2win"}[state.returns()[0]]
