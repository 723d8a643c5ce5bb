import random

import pytest

import trellis
from trellis.plugins import check
from trellis.rules.position import unwrap

HOUSES = ["a1", "b1", "c1", "d1", "e1", "f1", "f2", "e2", "d2", "c2", "b2", "a2"]
CHASE = "f1 a2 a1 f2 b1 e2 c1 d2 d1 c2 e1 b2"  # Two seeds follow each other once round the board.


def position_of(seeds, south, north, moves=""):
    setup = {"seeds": seeds, "store": {"south": south, "north": north}}
    return trellis.load({"game": "oware", "setup": setup, "moves": moves})


def test_openspiel_agrees_move_for_move():
    game, repetitions = pytest.importorskip("pyspiel").load_game("oware"), 0
    for seed in range(15):
        rng, state, position = random.Random(seed), game.new_initial_state(), trellis.load({"game": "oware"})
        while not state.is_terminal():
            steps = {HOUSES[6 * state.current_player() + action]: action for action in state.legal_actions()}
            assert set(position.moves()) == steps.keys()
            position = position.play(token := rng.choice(sorted(steps)))
            state.apply_action(steps[token])
            assert list(position.scores.values()) == [round(48 * share) for share in state.observation_tensor(0)[12:]]
        assert position.result == {1: "south", 0: "draw", -1: "north"}[state.returns()[0]]
        rules, final = unwrap(position)
        repetitions += "winners" not in rules.write_setup(final)
    assert repetitions


def test_a_long_sowing_leaves_out_its_own_house():
    rules, state = unwrap(position_of({"a1": 23}, 13, 12, "a1"))
    assert rules.write_setup(state)["seeds"] == dict.fromkeys(HOUSES[1:], 2) | {"b1": 3}


def test_a_move_that_would_capture_everything_captures_nothing():
    assert position_of({"f1": 2, "f2": 1, "e2": 2, "a1": 3}, 20, 20, "f1").scores == {"south": 20, "north": 20}
    assert position_of({"f1": 2, "f2": 1, "e2": 2, "a2": 4}, 19, 20, "f1").scores == {"south": 24, "north": 20}


def test_an_empty_row_must_be_fed():
    assert position_of({"a1": 5, "e1": 2}, 20, 21).moves() == ["e1"]
    starved = position_of({"a1": 5, "e1": 1}, 20, 22)
    assert (starved.result, starved.scores) == ("south", {"south": 26, "north": 22})


@pytest.mark.parametrize(("south", "result", "value"), [(24, "south", 1), (23, "draw", 0.5), (22, "north", 0)])
def test_a_repetition_shares_out_the_seeds(south, result, value):
    start = position_of({"f1": 1, "a2": 1}, south, 46 - south)
    end = position_of({"f1": 1, "a2": 1}, south, 46 - south, CHASE)
    assert (end.result, end.scores) == (result, {"south": south + 1, "north": 47 - south})
    assert trellis.analyze(start, nodes=200).value == pytest.approx(value, abs=0.02)

    rules, state = unwrap(end)
    assert rules.interpreted.result_of(state) == rules.core.result_of(state)
    score, steps = rules.core.playouts(unwrap(start)[1], 1)
    assert score == value
    assert steps < 50


def test_a_setup_must_hold_all_seeds():
    with pytest.raises(trellis.PositionError, match="hold 47 seeds; expected 48"):
        position_of({"a1": 7}, 20, 20)


def test_it_passes_the_check():
    assert check("oware", games=2).failure is None
