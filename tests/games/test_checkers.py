import random

import pytest

import trellis
from trellis.plugins import check


def position_of(pieces, moves="", **setup):
    return trellis.load({"game": "checkers", "setup": {"pieces": pieces, **setup}, "moves": moves})


def test_openspiel_agrees_move_for_move():
    game, results = pytest.importorskip("pyspiel").load_game("checkers"), set()
    for seed in range(12):
        rng, state, position = random.Random(seed), game.new_initial_state(), trellis.load({"game": "checkers"})
        while not state.is_terminal():
            names = {state.action_to_string(action): action for action in state.legal_actions()}
            steps = {f"{name[:2]}{'-x'[action % 2]}{name[2:]}": action for name, action in names.items()}
            assert set(position.moves()) == steps.keys()
            assert position.to_move == position.players[state.current_player()]
            position = position.play(token := rng.choice(sorted(steps)))
            state.apply_action(steps[token])
        assert position.result == {1: "white", 0: "draw", -1: "black"}[state.returns()[0]]
        results.add(position.result)
    assert results == {"white", "black", "draw"}


def test_only_the_piece_that_has_jumped_goes_on():
    position = position_of({"white man": "a1 g1", "black man": "b2 d4 f2"}, "a1xc3")
    assert (position.to_move, position.moves()) == ("white", ["c3xe5"])


def test_crowning_ends_the_turn_but_a_king_jumps_on():
    assert position_of({"white man": "b6", "black man": "c7 e7"}, "b6xd8").to_move == "black"
    assert position_of({"white king": "b6", "black man": "c7 e7"}, "b6xd8").moves() == ["d8xf6"]


@pytest.mark.parametrize(("quiet", "result"), [(38, "white"), (39, "draw")])
def test_the_fortieth_quiet_move_draws_even_if_it_blocks(quiet, result):
    assert (
        position_of({"white man": "a1 f2", "white king": "g1 h4", "black man": "h2"}, "a1-b2", quiet_moves=quiet).result
        == result
    )


@pytest.mark.parametrize(
    ("pieces", "setup", "reason"),
    [
        ({"white man": "a2"}, {}, "a2 is a light square"),
        ({"white man": "b8"}, {}, "b8 would have been crowned"),
        ({"white man": "a1", "black man": "h8"}, {"jumping": "a1"}, "no piece on a1 that can jump"),
    ],
)
def test_an_impossible_setup_is_refused(pieces, setup, reason):
    with pytest.raises(trellis.PositionError, match=reason):
        position_of(pieces, **setup)


def test_it_passes_the_check():
    assert check("checkers", games=2).failure is None
