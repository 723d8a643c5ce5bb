"""Games written in Python, through the public API and the compiled searches."""

import os
import pickle
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest

import trellis
from tests.plugins.sample_games import TICTACTOE, Pig, Race, race_with, start
from tests.support import ROOT, random_game
from trellis.plugins import option, register
from trellis.rules.position import owner, unwrap


def test_tictactoe_has_the_known_number_of_positions_at_each_depth():
    assert [trellis.perft(start(TICTACTOE), depth) for depth in range(1, 8)] == [9, 72, 504, 3024, 15120, 54720, 148176]


def test_tictactoe_is_a_draw():
    analysis = trellis.solve(start(TICTACTOE))
    assert (analysis.value, analysis.exact) == (0.5, True)


@pytest.mark.parametrize("engine", ["mcts", "alphabeta"])
@pytest.mark.parametrize(("goal", "value", "best"), [(10, 1, "2"), (8, 0, None)])
def test_both_searches_prove_a_python_game(engine, goal, value, best):
    analysis = trellis.analyze(start(Race, goal=goal), engine=engine, nodes=20_000)
    assert (analysis.value, analysis.exact) == (value, True)
    assert best in (None, analysis.best)


def test_a_proof_tells_states_apart_whose_python_hashes_collide():
    game = race_with(
        moves=lambda self, state: ["-1", "-2"] if state == (0, 0) else ["go"],
        play=lambda self, state, token: (int(token), 0) if state == (0, 0) else (state[0], state[1] + 1),
        to_move=lambda self, state: "first",
        result=lambda self, state: None if state[1] < 3 else self.players[state[0] == -1],
    )
    assert hash((-1, 0)) == hash((-2, 0))
    assert {move.move: move.value for move in trellis.solve(start(game), top=2).moves} == {"-2": 1, "-1": 0}


def test_two_orders_of_steps_reach_one_position():
    one, other = start(TICTACTOE, "a1 b2 c3"), start(TICTACTOE, "c3 b2 a1")
    assert (one, hash(one)) == (other, hash(other))
    assert one != start(TICTACTOE, "a1 c3 b2")


def test_chance_has_its_odds_and_belongs_to_the_last_player():
    position = start(Pig, "roll 1 roll")
    assert (position.to_move, owner(position)) == ("chance", "second")
    assert position.chances() == pytest.approx(dict.fromkeys("123456", 1 / 6))
    assert position.play("5").play("hold").scores == {"first": 0, "second": 5}


def test_an_impossible_outcome_is_left_out_and_odds_follow_their_tokens():
    odds = {"10": 0.75, "9": 0.25, "8": 0}
    game = race_with(to_move=lambda self, state: "chance", chances=lambda self, state: odds)
    assert list(start(game).chances().items()) == [("9", 0.25), ("10", 0.75)]
    rules, state = unwrap(start(game))
    assert rules.core.playouts(state, 4000) == pytest.approx((0.75, 1.25), abs=0.03)


def test_the_evaluation_has_the_authors_terms():
    rules, state = unwrap(start(Pig, "roll 5 hold", goal=20))
    assert dict(zip(rules.terms, rules.core.terms_of(state), strict=True)) == {"lead": 1}


def test_features_are_the_authors_or_else_tell_positions_apart():
    rules, state = unwrap(start(race_with(feature_count=70, features=lambda self, state: [state[0], 69]), "2"))
    assert int.from_bytes(rules.core.features_of(state), "little") == 1 << 2 | 1 << 69
    positions = {position for seed in range(20) for position in random_game(register(TICTACTOE), seed)[:-1]}
    assert len({rules.core.features_of(state) for rules, state in map(unwrap, positions)}) == len(positions)


def test_options_are_checked_and_reach_the_constructor():
    def remember(self):
        self.seen = (self.goal, self.fast, self.weight, self.shape)

    declared = {
        "fast": option(False, ""),
        "weight": option(0.5, ""),
        "shape": option("ring", "", choices=["ring", "row"]),
    }
    game = race_with(__init__=remember, diagram=lambda self, state: repr(self.seen), **declared)
    assert str(start(game, goal="7", fast="yes", shape="Row")) == "(7, True, 0.5, 'row')"
    assert game().seen == (10, False, 0.5, "ring")
    with pytest.raises(trellis.PositionError, match=r"options\.goal: expected a whole number from 1 "):
        start(game, goal=0)
    with pytest.raises(trellis.PositionError, match="unknown option 'gaol'; did you mean 'goal'"):
        start(game, gaol=5)


def test_many_tokens_get_different_moves_whatever_their_hashes():
    tokens = [f"m{number}" for number in range(2048)]
    position = start(race_with(moves=lambda self, state: tokens, play=lambda self, state, token: (int(token[1:]), 1)))
    assert position.moves() == tokens
    assert [str(position.play(token)) for token in tokens[::97]] == [f"({number}, 1)" for number in range(0, 2048, 97)]


def test_listed_tokens_number_the_moves():
    rules, state = unwrap(start(TICTACTOE, "a1 b2"))
    assert rules.core.action_count == 9
    assert rules.legal(state) == {"a2": 1, "a3": 2, "b1": 3, "b3": 5, "c1": 6, "c2": 7, "c3": 8}


def test_a_position_outlives_the_cache_even_after_thousands_of_steps():
    position = start(Race, ["1", "2"] * 1500, goal=4510)
    earlier = start(Race, ["1"] * 496, goal=4510)
    assert trellis.perft(start(Race, goal=4510), 11) == 3**11  # Pushes both out of the cache.
    assert (str(position), str(earlier), str(earlier.play("3"))) == ("(4500, 0)", "(496, 0)", "(499, 1)")
    assert trellis.solve(position).best == "2"
    assert pickle.loads(pickle.dumps(position)) == position


def test_a_state_may_be_far_larger_than_a_compiled_one():
    game = race_with(
        start=lambda self: (0, 0, bytes(100_000)),
        play=lambda self, state, token: (state[0] + int(token), 1 - state[1], state[2]),
    )
    assert trellis.solve(start(game, goal=6)).best == "2"


def test_memory_stays_flat_however_many_positions_are_searched():
    positions = [start(Race, ["3"] * steps, goal=10**6) for steps in (495, 505, 515)]
    held = []
    tracemalloc.start()
    try:
        for position in positions:
            trellis.perft(position, 10)
            held.append(tracemalloc.get_traced_memory()[0])
    finally:
        tracemalloc.stop()
    assert held[2] < 1.1 * held[0] < 10 * 2**20


def test_threads_share_one_game():
    position = start(Race, goal=100)
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            counts = list(pool.map(lambda token: trellis.perft(position.play(token), 10), "1231"))
    finally:
        sys.setswitchinterval(interval)
    assert counts == [3**10] * 4


SEARCHES = """
import sys, trellis
from tests.plugins.sample_games import Pig, start
if sys.argv[1] == "1":
    trellis.analyze(start(Pig, "roll 2", goal=20), nodes=300)
position = start(Pig, "roll 4", goal=20)
print(hash(position), position.moves(), position.play("roll").moves())
for engine in ("mcts", "alphabeta"):
    print(trellis.analyze(position, engine=engine, nodes=500, seed=3)._replace(seconds=0))
"""


def test_a_seeded_search_depends_neither_on_the_hash_seed_nor_on_earlier_searches():
    def output(seed):
        environment = os.environ | {"PYTHONHASHSEED": seed}
        return subprocess.check_output([sys.executable, "-c", SEARCHES, seed], env=environment, cwd=ROOT, text=True)

    assert output("1") == output("2") == output("3")
