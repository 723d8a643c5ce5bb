"""Many games at once, against the same games played one position at a time."""

import re

import numpy as np
import pytest

import trellis
from tests.plugins.sample_games import TICTACTOE, Pig, race_with, start
from tests.plugins.test_libraries import build
from tests.plugins.test_players import Points, Race
from tests.plugins.test_repetition import Ring
from tests.support import GAMES, ROOT
from trellis import PositionError, VectorEnv
from trellis.plugins import register
from trellis.rules.position import owner

STARTS = {
    **{game: lambda game=game: trellis.load({"game": game}) for game in [*GAMES, "othello", "go"]},
    "pig": lambda: trellis.load({"game": "pig"}),
    "python": lambda: start(TICTACTOE),
    "python with dice": lambda: start(Pig, goal=10),
    "one player": lambda: start(Race, seats=1),
    "six players": lambda: start(Race, seats=6),
    "points": lambda: start(Points),
    "illegal repetition": lambda: start(Ring, size=7),
    "drawn repetition with a history": lambda: start(Ring, "left left", means="draw", size=9),
    "losing repetition": lambda: start(Ring, means="loss", size=5),
}


def assert_shows(batch, row, position):
    assert position.players[batch.players[row]] == owner(position)
    assert np.array_equal(batch.observations[row], position.observation())
    assert np.array_equal(batch.masks[row], position.mask())


def follow_to_the_end(first, count=3):
    env = VectorEnv(first, count, seed=1, restart=False, history=True)
    batch = env.reset()
    positions = [env.position(row) for row in range(count)]
    while not batch.done.all():
        for row, position in enumerate(positions):
            assert_shows(batch, row, position)
        actions, ended = env.random_actions(), batch.done.copy()
        batch = env.step(actions)
        for row in np.flatnonzero(~ended):
            (token,) = (token for token, action in positions[row].actions().items() if action == actions[row])
            positions[row] = positions[row].play(token)
            if positions[row].to_move == "chance":
                for outcome in env.position(row).history[len(positions[row].history) :]:
                    assert positions[row].to_move == "chance"
                    positions[row] = positions[row].play(outcome)
            returns = positions[row].returns
            assert batch.done[row] == (returns is not None)
            assert batch.rewards[row] == pytest.approx(list((returns or dict.fromkeys(first.players, 0)).values()))
        assert not batch.rewards[ended].any()
    for row, position in enumerate(positions):
        assert_shows(batch, row, position)
        assert env.position(row).history == position.history
    assert not env.truncated.any()


@pytest.mark.parametrize("name", STARTS)
def test_each_row_is_a_game_by_the_rules(name):
    first = STARTS[name]()
    follow_to_the_end(first, 1 if name in ("creepers", "centerpede", "go", "pig") else 6)


def test_a_game_in_c_is_stepped_too(tmp_path):
    library = build(ROOT / "tests/plugins/heap.c", tmp_path / "libheap.so", "-DCHANGE=")
    follow_to_the_end(trellis.load({"game": register(library)}))


@pytest.mark.parametrize("name", ["connect4", "illegal repetition", "drawn repetition with a history"])
def test_a_finished_game_starts_again_in_the_same_step(name):
    first = STARTS[name]()
    env, positions, ended = VectorEnv(first, 4), [first] * 4, 0
    env.reset()
    for _ in range(60):
        actions = env.random_actions()
        batch = env.step(actions)
        for row, action in enumerate(actions):
            position = positions[row].play({n: token for token, n in positions[row].actions().items()}[action])
            assert batch.done[row] == (position.result is not None)
            assert batch.rewards[row].tolist() == list((position.returns or {0: 0, 1: 0}).values())
            positions[row] = first if batch.done[row] else position
            assert_shows(batch, row, positions[row])
        ended += batch.done.sum()
    assert ended >= 4


def test_random_games_of_connect_four_have_the_published_length_and_score():
    env, lengths, score = VectorEnv("connect4", 20_000, restart=False), 0, 0
    batch = env.reset()
    while not batch.done.all():
        lengths += (~batch.done).mean()
        batch = env.step(env.random_actions())
        score += batch.rewards[:, 0].mean()
    assert (lengths, score) == (pytest.approx(21.31, abs=0.2), pytest.approx(0.5572, abs=0.014))


def test_chance_follows_its_odds_in_each_row():
    before = trellis.load({"game": "cups", "moves": "p@a2 z@a1 p@b2"})
    env = VectorEnv(before, 3000, history=True, restart=False)
    env.reset()
    env.step(np.full(3000, before.actions()["a1xa2"]))
    rolls = [env.position(row).history[4] for row in range(3000)]
    for outcome, odds in before.play("a1xa2").chances().items():
        assert rolls.count(outcome) / 3000 == pytest.approx(odds, abs=0.03)


def played(env, steps=40, **seed):
    return [env.reset(**seed).copy(), *(env.step(env.random_actions()).copy() for _ in range(steps))]


def are_equal(one, other):
    return all(np.array_equal(*arrays) for pair in zip(one, other, strict=True) for arrays in zip(*pair, strict=True))


@pytest.mark.parametrize("game", ["cups", "backgammon", "losalamos"])
def test_the_seed_alone_decides_the_games_on_any_number_of_threads(game):
    env = VectorEnv(game, 200, seed=3, threads=1)
    alone = played(env)
    assert are_equal(alone, played(VectorEnv(game, 200, seed=3, threads=3)))
    assert not are_equal(alone, played(env))
    assert not are_equal(alone, played(env, seed=4))
    assert are_equal(alone, played(env, seed=3))


@pytest.mark.parametrize(
    ("actions", "message"),
    [
        ([1, 1, 0], "row 2: action 0 is illegal; the row's mask"),
        ([1, 7, 1], "row 1: action 7 is illegal; the game's actions are 0 to 6"),
        ([1, 1, -1], "row 2: action -1 is illegal"),
        (np.array([1, 2**64 - 1, 1], np.uint64), "row 1: action 18446744073709551615 is illegal"),
        ([1, 2**16 + 1, 1], "row 1: action 65537 is illegal"),
        ([1, 10**30, 1], "row 1: expected an action's number"),
        ([1, 1], "expected the shape (3,), not (2,): row 2 has none"),
        ([1, 1, 1, 1], "not (4,): there is no row 3"),
        ([[1], [1], [1]], "not (3, 1): row 0 has an array of shape (1,)"),
        (1, "not (): row 0 has none"),
        ([1, [1, 2], 1], "row 1: expected an action's number as an integer, not '[1, 2]'"),
        ([1, 1, None], "row 2: expected an action's number"),
        ([1, 1.5, 1], "row 1: expected an action's number"),
        (np.ones(3), "row 0: expected an action's number as an integer, not '1.0'"),
        (np.ones(3, bool), "row 0: expected an action's number"),
    ],
)
def test_bad_actions_name_their_row_and_change_nothing(actions, message):
    first = trellis.load({"game": "connect4", "moves": "111111"})
    env = VectorEnv(first, 3)
    batch = env.reset()
    before = batch.copy()
    with pytest.raises(PositionError, match=re.escape(message)):
        env.step(actions)
    assert are_equal([batch], [before])
    assert_shows(env.step(np.arange(6, dtype=np.int8)[::-2]), 0, first.play("6"))


def test_the_arrays_are_shared_aligned_and_safe_to_write_to():
    first = trellis.load({"game": "connect4", "moves": "111111"})
    env = VectorEnv(first, 5)
    batch = env.reset()
    assert [array.dtype.name for array in batch] == ["uint8", "bool", "int32", "float32", "bool"]
    assert all(array.ctypes.data % 64 == 0 and array.flags.c_contiguous for array in batch)
    shared = np.from_dlpack(batch.observations)
    for array in batch:
        array[...] = 1
    with pytest.raises(PositionError, match="row 0: action 0 is illegal"):
        env.step([0] * 5)
    assert_shows(env.step([3] * 5), 4, first.play("4"))
    assert np.array_equal(shared[4], first.play("4").observation())
    assert not (batch.rewards.any() or batch.done.any())


@pytest.mark.parametrize(("game", "rewards"), [(Race, [1 / 3] * 3), (Points, [0] * 3)])
def test_a_game_that_is_cut_short_is_a_draw_without_points(game, rewards):
    env = VectorEnv(start(game), 1, max_steps=2)
    env.reset()
    assert not env.step(env.random_actions()).done[0]
    batch = env.step(env.random_actions())
    assert (batch.done[0], env.truncated[0]) == (True, True)
    assert batch.rewards[0] == pytest.approx(rewards)
    assert_shows(batch, 0, start(game))


def test_rules_that_fail_are_reported_and_need_a_reset():
    game = race_with(play=lambda self, state, token: (state[0] + 6 // (3 - int(token)), 1 - state[1]))
    env = VectorEnv(start(game), 2)
    env.reset()
    with pytest.raises(PositionError, match="ZeroDivisionError"):
        env.step([start(game).actions()[token] for token in "13"])
    with pytest.raises(PositionError, match="call reset"):
        env.random_actions()
    assert_shows(env.reset(), 1, start(game))


def test_a_game_in_which_nobody_gets_to_act_is_refused():
    game = race_with(to_move=lambda self, state: "chance", chances=lambda self, state: {"3": 1})
    with pytest.raises(PositionError, match="before any player acts"):
        VectorEnv(start(game), 1).reset()


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda: VectorEnv("connect4", 0), "count: expected a whole number from 1"),
        (lambda: VectorEnv("connect4", 10**12), "count: expected a whole number from 1"),
        (lambda: VectorEnv("connect4", 1, threads=0), "threads: expected"),
        (lambda: VectorEnv("connect4", 1, seed="x"), "seed: expected"),
        (lambda: VectorEnv("cups", 1, options={"colums": 6}), "did you mean 'columns'"),
        (lambda: VectorEnv(trellis.load({"game": "connect4", "moves": "1212121"}), 1), "the game is over"),
        (lambda: VectorEnv("connect4", 1).step([0]), "call reset"),
        (lambda: VectorEnv("connect4", 1).position(0), "history=True"),
    ],
)
def test_misuse_is_explained(use, message):
    with pytest.raises(PositionError, match=message):
        use()
