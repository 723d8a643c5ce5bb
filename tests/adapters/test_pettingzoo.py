import copy
import pickle

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import trellis
from tests.plugins.sample_games import TICTACTOE, start
from tests.plugins.test_players import Points, Race
from tests.study.planted import Privilege
from tests.support import GAMES
from trellis.adapters.pettingzoo import env

# PettingZoo advises against observations that are dicts, except in its own games with action masks.
pytestmark = pytest.mark.filterwarnings("ignore:Observation (space for each agent probably|is not a NumPy array)")


@pytest.mark.parametrize("game", [*GAMES, TICTACTOE], ids=[*GAMES, "tictactoe"])
def test_pettingzoos_own_tests_pass(game):
    api_test(env(game), num_cycles=300)
    seed_test(lambda: env(game), num_cycles=100)


@pytest.mark.parametrize("game", GAMES)
def test_masks_turns_and_rewards_follow_the_position(game):
    environment, rng, rewards = env(game), np.random.default_rng(0), {}
    environment.reset(seed=1)
    for agent in environment.agent_iter():
        observation, rewards[agent], over, _, _ = environment.last()
        position, actions = environment.unwrapped.position, environment.unwrapped.actions()
        assert sorted(actions.values()) == list(np.flatnonzero(observation["action_mask"]))
        assert over or (position.to_move, list(actions)) == (position.players[int(agent[-1])], position.moves())
        environment.step(None if over else rng.choice(list(actions.values())))
    first = {position.players[0]: 1, "draw": 0, position.players[1]: -1}[trellis.load(position.to_dict()).result]
    assert rewards == {"player_0": first, "player_1": -first}


def test_an_observation_says_who_looks_who_acts_and_what_stands_where():
    environment = env(trellis.load({"game": "connect4", "moves": "2"}), render_mode="ansi")
    environment.reset()
    waiting = environment.observe("player_0")
    assert list(np.flatnonzero(waiting["observation"])) == [0, 2 + 1, 4 + 7]
    assert not waiting["action_mask"].any()
    assert environment.render().splitlines()[-2] == ". x . . . . ."


def test_an_illegal_action_is_refused_and_a_long_game_is_truncated():
    environment = env(trellis.load({"game": "connect4", "moves": "111111"}), max_steps=2)
    environment.reset()
    with pytest.raises(trellis.PositionError, match="action 0 is illegal"):
        environment.step(0)
    environment.step(1)
    environment.step(1)
    assert environment.last()[1:4] == (0, False, True)


@pytest.mark.filterwarnings("ignore:Observation numpy array is all zeros")
@pytest.mark.parametrize(
    ("game", "seats", "rewards"),
    [(Race, 1, [1]), (Race, 3, [-0.5, -0.5, 1]), (Race, 6, [-0.2, -0.2, 1, -0.2, -0.2, -0.2]), (Points, 2, [60, 60.1])],
)
def test_any_number_of_players_get_their_rewards(game, seats, rewards):
    environment = env(start(game, seats=seats), planes=True)
    api_test(environment, num_cycles=20)
    environment.reset()
    for step in range(3):
        position = environment.unwrapped.position
        assert environment.agent_selection == f"player_{step % seats}"
        assert np.array_equal(environment.last()[0]["observation"], position.observation())
        environment.step(position.actions()["two"])
    assert list(environment.rewards.values()) == pytest.approx(rewards)


def test_each_player_of_a_winning_team_gets_one():
    environment = env(start(Privilege, partnered=True))
    environment.reset()
    environment.step(environment.unwrapped.actions()["claim"])
    assert list(environment.rewards.values()) == [1, -1, 1]


def first_actions(environment, steps):
    for _ in range(steps):
        environment.step(min(environment.unwrapped.actions().values()))
    return environment.unwrapped.position.history


def test_the_dice_are_those_of_numpy_with_the_seed():
    environment, rng, position = env("backgammon"), np.random.default_rng(5), trellis.load({"game": "backgammon"})
    environment.reset(seed=5)
    for token in first_actions(environment, 20):
        if odds := position.chances():
            assert token == rng.choice(list(odds), p=list(odds.values()))
        position = position.play(token)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda original: pickle.loads(pickle.dumps(original))])
def test_a_copy_goes_on_as_the_original_does(duplicate):
    environment = env("backgammon").unwrapped
    environment.reset(seed=2)
    first_actions(environment, 5)
    other = duplicate(environment)
    assert first_actions(other, 9) == first_actions(environment, 9)
    other.reset()
    assert len(other.position.history) < 5
