"""The solved 2x5 game. Each of the four tables is built once, into the session's cache."""

import random

import pytest

import trellis
from tests.support import random_game, vectors
from trellis.exact import build_table, find_table
from trellis.rules.position import unwrap
from trellis.search.engine import Engine

pytestmark = pytest.mark.slow


def table_of(position):
    return build_table(*unwrap(position), memory=256)


def load(**document):
    return trellis.load({"game": "cups", **document})


def test_values_and_moves_match_the_vectors():
    for case in vectors("cups-values"):
        position = trellis.load(case["position"])
        analysis = trellis.solve(position, top=20)
        assert (analysis.engine, analysis.exact) == ("table", True)
        assert analysis.value == pytest.approx(case["value"], abs=1e-6)
        assert {move.move: move.value for move in analysis.moves} == pytest.approx(case["moves"], abs=1e-6)
        assert case["moves"][analysis.best] == pytest.approx(case["value"], abs=1e-6)


def test_lines_replay_and_forced_ones_end_when_they_say():
    forced = 0
    for position in random_game("cups", 3)[:-1:3]:
        for move in trellis.solve(position, top=3).moves:
            end = position
            for token in move.line:
                end = end.play(token)
            if move.ends_in:
                forced += 1
                assert end.result is not None
                assert (len(move.line), move.value) in {(move.ends_in, 0), (move.ends_in, 1)}
    assert forced


@pytest.mark.parametrize("seed", range(10))
def test_the_plants_win_the_default_game_within_the_promised_steps(seed):
    rng, position, engine = random.Random(seed), load(), Engine()
    table_of(position)
    left = engine.analyze(position).ends_in
    while position.result is None:
        if position.to_move == "plants":
            analysis = engine.analyze(position, top=1)
            assert analysis.ends_in <= left
            position, left = position.play(analysis.best), analysis.ends_in - 1
        else:
            position, left = position.play(rng.choice(position.moves())), left - 1
    assert position.result == "plants"
    assert left >= 0


def test_a_lost_side_resists_longest_and_a_winner_takes_the_shortest_way():
    lost = trellis.solve(load(moves="p@a5 z@a1 p@b5"), top=9)
    assert lost.value == 0
    assert lost.ends_in == max(move.ends_in for move in lost.moves)
    won = trellis.solve(load(setup={"grid": [".PPPP", "ZPPPP"]}), top=9)
    assert (won.best, won.ends_in) == ("p@a1", 1)


def test_a_pending_roll_lists_every_outcome():
    analysis = trellis.solve(load(options={"planting": "ahead"}, moves="p@a2 z@a1 earn a1xa2"))
    assert (analysis.best, len(analysis.moves)) == (None, 3)
    assert analysis.value == pytest.approx(sum(move.probability * move.value for move in analysis.moves), abs=1e-6)


def test_one_table_serves_whoever_starts_and_any_setup():
    table_of(load())
    setup = {"grid": ["ZPZPZ", ".PZ.Z"], "stash": {"plants": 0, "zombies": 15}}
    position = load(options={"first": "zombies"}, setup=setup)
    assert find_table(*unwrap(position), memory=256, seconds=0).look_up(unwrap(position)[1], 1).exact
    assert find_table(*unwrap(load(options={"die": 7})), memory=256, seconds=0) is None


@pytest.mark.parametrize(
    ("options", "memory", "cause"),
    [
        ({"die": 9}, 100, "takes 140 MB for 10419642 positions, but the limit is 100 MB"),
        ({"columns": 6}, 256, "takes 1316 MB"),
        ({"rows": 8, "columns": 12}, 2**20, r"takes about 3.2e\+29 MB .* a table holds at most"),
    ],
)
def test_a_size_that_does_not_fit_is_refused_but_can_be_searched(options, memory, cause):
    position = load(options=options)
    with pytest.raises(trellis.PositionError, match=cause):
        build_table(*unwrap(position), memory=memory)
    assert find_table(*unwrap(position), memory=memory, seconds=1e9) is None
    assert trellis.analyze(position, nodes=100).engine != "table"
