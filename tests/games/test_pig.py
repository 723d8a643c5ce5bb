"""Pig against OpenSpiel, and the game for one."""

import random

import pytest

import trellis
from trellis.plugins import check


def pig(moves="", **options):
    return trellis.load({"game": "pig", "options": options, "moves": moves})


@pytest.mark.parametrize("players", [2, 3])
def test_openspiel_agrees_move_for_move(players):
    pyspiel = pytest.importorskip("pyspiel")
    game = pyspiel.load_game(f"pig(players={players},winscore=20)")
    for seed in range(10):
        rng, state, position = random.Random(seed), game.new_initial_state(), pig(players=players, goal=20)
        while not state.is_terminal():
            if state.is_chance_node():
                assert position.chances() == {f"roll:{face + 1}": odds for face, odds in state.chance_outcomes()}
                steps = {f"roll:{face + 1}": face for face in state.legal_actions()}
            else:
                assert position.to_move == position.players[state.current_player()]
                steps = {("roll", "hold")[action]: action for action in state.legal_actions()}
            assert set(position.moves()) == steps.keys()
            position = position.play(token := rng.choice(sorted(steps)))
            state.apply_action_with_legality_check(steps[token])
        assert list(position.returns.values()) == [float(value == 1) for value in state.returns()]


def test_alone_the_goal_must_be_reached_in_time():
    assert pig(players=1, goal=6, rounds=2).moves() == ["roll"]
    assert pig("roll roll:1 roll roll:6 hold", players=1, goal=6, rounds=2).returns == {"first": 1}
    lost = pig("roll roll:1 roll roll:5 hold", players=1, goal=6, rounds=2)
    assert (lost.result, lost.returns) == ("loss", {"first": 0})


def test_the_highest_bank_wins_when_the_rounds_run_out():
    assert pig("roll roll:3 hold roll roll:4 hold", rounds=1).result == "second"
    assert pig("roll roll:4 hold roll roll:4 hold", rounds=1).result == "draw"


@pytest.mark.parametrize("options", [{}, {"players": 1, "goal": 6, "rounds": 2}, {"players": 3, "goal": 20}])
def test_it_passes_the_check(options):
    assert check(pig(**options), games=1 if options == {} else 4).failure is None


def test_seven_cannot_play():
    with pytest.raises(trellis.PositionError, match=r"options\.players"):
        pig(players=7)
