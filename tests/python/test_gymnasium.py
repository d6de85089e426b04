import contextlib

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import plyline.gymnasium  # noqa: F401
from naive import Small, winner


def episode(env, seed):
    """What the agent saw, playing its first legal move, and its reward."""
    (observation, info), is_over, seen = env.reset(seed=seed), False, []
    while not is_over:
        seen.append(observation.tobytes())
        observation, reward, is_over, _, info = env.step(info["action_mask"].argmax())
    return tuple(seen), reward


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("name", "keywords"), [("Connect4", {"values": True}), ("Checkers", {"level": 3})]
)
def test_it_passes_gymnasiums_check_and_repeats_only_under_a_seed(name, keywords):
    with gymnasium.make(f"plyline/{name}-v0", **keywords) as env:
        check_env(env.unwrapped)
    with gymnasium.make(f"plyline/{name}-v0", side="first", opening_plies=0) as env:
        first, second = ([episode(env, seed) for seed in (7, None, None, None)] for _ in range(2))
    assert first == second and len(set(first)) > 2


def test_observations_values_and_rewards_agree_with_brute_force():
    chance, endings = np.random.default_rng(1), set()
    with gymnasium.make("plyline/Connect4-v0", game=Small.GAME, values=True) as env:
        for seed in range(30):
            (observation, info), is_over = env.reset(seed=seed), False
            while not is_over:
                moves = [int(move) for move in env.unwrapped._view.setup.moves]
                side = len(moves) % 2
                wanted = np.zeros((3, 4, 3), np.int8) + [0, 0, side]  # noqa: RUF005
                for ply, column in enumerate(moves):
                    wanted[2 - moves[:ply].count(column), column, (ply + side) % 2] = 1
                assert (observation == wanted).all()
                values = [Small.moves(moves).get(str(x), (-2,))[0] for x in range(4)]
                assert info["move_values"].tolist() == values
                assert info["action_mask"].tolist() == [value > -2 for value in values]
                action = chance.choice(np.flatnonzero(info["action_mask"]))
                observation, reward, is_over, _, info = env.step(action)
            won = winner(env.unwrapped._view.setup.moves, connect=3)
            assert reward == (0 if not won else 1 if won == f"p{side + 1}win" else -1)
            endings.add((side, reward))
    assert endings >= {(0, 1), (0, -1), (1, 1), (1, -1)}


def test_an_illegal_action_loses():
    with gymnasium.make("plyline/Checkers-v0", side="second") as env:
        _, info = env.reset(seed=1)
        _, reward, is_over, _, info = env.step(info["action_mask"].argmin())
    assert (reward, is_over, info["illegal"]) == (-1, True, True)


def test_vector_environments_agree():
    def play(mode):
        with contextlib.closing(gymnasium.make_vec("plyline/Connect4-v0", 2, mode)) as envs:
            _, info = envs.reset(seed=1)
            for _ in range(40):
                observations, rewards, _, _, info = envs.step(info["action_mask"].argmax(axis=1))
                yield observations.tolist(), rewards.tolist()

    steps = list(play("sync"))
    assert steps == list(play("async"))
    assert sum(any(rewards) for _, rewards in steps) > 2
