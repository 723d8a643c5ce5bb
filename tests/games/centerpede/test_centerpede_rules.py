import os
import random
import statistics
import subprocess
import sys

import pytest

import trellis
from tests.support import check_vector, random_game, vectors
from trellis.games.centerpede.cells import BITS, neighbours
from trellis.games.centerpede.illegal import Legality
from trellis.rules.position import unwrap

RULES, START = unwrap(trellis.load({"game": "centerpede"}))


def setup(white, black, **rest):
    return trellis.load({"game": "centerpede", "setup": {"white": white, "black": black, **rest}})


@pytest.fixture(scope="module")
def positions():
    return [position for seed in range(12) for position in random_game("centerpede", seed)]


@pytest.mark.parametrize("case", vectors("centerpede"), ids=lambda case: case["name"])
def test_vector(case):
    check_vector(case)


def test_the_compiled_moves_are_those_that_the_referee_allows(positions):
    for position in positions[::3]:
        if position.result:
            continue
        board = RULES.board(unwrap(position)[1])
        tokens = []
        for piece in board.pieces():
            head, tail = piece.cells[0], piece.cells[-1]
            tokens += [f"x{head}", *(f"{head}-{cell}" for cell in neighbours(head))]
            tokens += [f"{head}+{cell}" for cell in neighbours(tail)]
        legality = Legality(board)
        assert sorted(position.moves()) == sorted(token for token in tokens if not legality.objection(token))


def test_a_setup_gives_back_the_very_bytes_that_play_reached(positions):
    for position in positions:
        state = unwrap(position)[1]
        written = RULES.write_setup(state)
        if written is None:
            assert RULES.ending(state) == "queen removed"
        else:
            assert unwrap(trellis.load({"game": "centerpede", "setup": written}))[1] == state


def test_a_saved_game_loads_as_it_was(positions):
    for position in positions[::40]:
        assert trellis.load(position.to_dict()) == position


def test_the_two_orders_of_a_turn_are_equal_and_hash_equal():
    before = trellis.load({"game": "centerpede", "moves": "g4-g5"})
    one, other = before.play("h15+h14").play("d11-d10"), before.play("d11-d10").play("h15+h14")
    assert one == other
    assert hash(one) == hash(other)


def test_equal_boards_within_a_turn_have_equal_states_and_different_ones_hash_apart(positions):
    core = RULES.core
    for position in [position for position in positions if position.to_move][::150]:
        state = unwrap(position)[1]
        children = [core.after(state, move) for move in core.moves_of(state)]
        reached = [core.after(child, move) for child in children for move in core.moves_of(child)]
        states = set(reached)
        assert len(states) == len({RULES.board(state) for state in states}) == len(set(map(core.hash_of, states)))


@pytest.mark.parametrize("symmetry", range(3))
def test_a_symmetry_commutes_with_play(positions, symmetry):
    core = RULES.core
    for position in positions[::15]:
        state = unwrap(position)[1]
        image, swapped = core.reflected(state, symmetry)
        assert swapped == (symmetry > 0)
        assert core.reflected(image, symmetry)[0] == state
        assert len(core.moves_of(image)) == len(core.moves_of(state))
        for move in core.moves_of(state):
            after = core.after(image, core.reflected_move(state, symmetry, move))
            assert after == core.reflected(core.after(state, move), symmetry)[0]


def test_a_side_may_have_as_many_centerpedes_as_fit():
    apart = [cell for cell, bit in BITS.items() if (bit // 16 + bit % 16) % 3 == 2]
    position = setup({"queen": apart[:1], "centerpedes": [[cell] for cell in apart[1:]]}, {"queen": ["h14"]})
    assert len(RULES.board(unwrap(position)[1]).white.chains) == len(apart) > 50


def test_a_removal_pays_a_stone_for_each_cell():
    position = setup({"queen": ["h1"], "reserve": 0}, {"queen": ["h15"], "centerpedes": [["o1", "o2", "o3"]]})
    assert "xo1" not in position.moves()
    position = setup(
        {"queen": ["h1"], "workers": ["n1"], "reserve": 0}, {"queen": ["h15"], "centerpedes": [["o1", "o2", "o3"]]}
    )
    board = RULES.board(unwrap(position.play("xo1"))[1])
    assert (board.white.reserve, board.black.centerpedes) == (3, ())


@pytest.mark.parametrize(
    ("white", "black", "token", "winner", "ending"),
    [
        ({"queen": ["h14"]}, {"queen": ["d5"]}, "h14-h15", "white", "queen reached the enemy home"),
        ({"queen": ["h5"], "workers": ["b1"]}, {"queen": ["a1"]}, "xa1", "white", "queen removed"),
        ({"queen": ["a7"], "reserve": 0}, {"queen": ["h15"], "workers": ["b9"]}, "a7-a8", "black", "no legal action"),
    ],
)
def test_each_ending_comes_in_mid_turn_and_is_named(white, black, token, winner, ending):
    finished = setup(white, black).play(token)
    state = unwrap(finished)[1]
    assert (finished.result, RULES.ending(state), RULES.core.owner_of(state)) == (winner, ending, 0)


def test_moves_are_told_apart_by_kind():
    state = unwrap(setup({"queen": ["h1"], "centerpedes": [["d1"]], "workers": ["g4"]}, {"queen": ["h15"]}))[1]
    kinds = {token: RULES.kind_of(state, move) for token, move in RULES.legal(state).items()}
    expected = {"h1-h2": "queen move", "d1-d2": "centerpede move", "g4-g5": "worker move", "h1+h2": "grow"}
    assert expected.items() <= kinds.items()


def test_uniform_playouts_last_as_long_as_published():
    score, length = RULES.core.playouts(START, 100_000, seed=1)
    assert length == pytest.approx(90.3, abs=0.6)
    assert score == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize("case", [0, 1, 5])
def test_fast_playouts_match_slow_ones(case):
    core, rng = RULES.core, random.Random(case)
    start = unwrap(trellis.load(vectors("centerpede-wins")[case]["position"]))[1]
    games = []
    for _ in range(3000):
        state, length = start, 0
        while moves := core.moves_of(state):
            state, length = core.after(state, rng.choice(moves)), length + 1
        games.append((core.result_of(state), length))
    for fast, slow in zip(core.playouts(start, 50_000), zip(*games, strict=True), strict=True):
        assert fast == pytest.approx(statistics.fmean(slow), abs=4 * statistics.stdev(slow) / len(slow) ** 0.5)


@pytest.mark.slow
def test_the_portable_build_plays_the_same_seeded_games():
    script = (
        "import trellis; from trellis.rules.position import unwrap;"
        "rules, state = unwrap(trellis.load({'game': 'centerpede'}));"
        "print([rules.core.playouts(state, 500, 7, guided) for guided in (False, True)])"
    )
    portable = subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"TRELLIS_PORTABLE": "1"})
    assert portable.decode().strip() == str([RULES.core.playouts(START, 500, 7, guided) for guided in (False, True)])
