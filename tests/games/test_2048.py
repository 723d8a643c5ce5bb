import random
import re

import pytest

import trellis
from trellis.plugins import check


def tray(power, **more):
    return trellis.load({"game": "2048", "setup": {"chance": False, "power": power, **more}})


def spiel_token(text):
    if new := re.fullmatch(r"(\d) added to row (\d), column (\d)", text):
        return f"{new[1]}@{'abcd'[int(new[3]) - 1]}{5 - int(new[2])}"
    return text.lower()


def spiel_actions(state):
    """The moves that change OpenSpiel's board. Its own list lacks one that only merges a tile of the last merge."""
    if state.is_chance_node():
        return state.legal_actions()
    return [action for action in range(4) if str(state.child(action)) != str(state)]


def test_openspiel_agrees_move_for_move():
    pyspiel = pytest.importorskip("pyspiel")
    for seed in range(4):
        rng, state = random.Random(seed), pyspiel.load_game("2048").new_initial_state()
        position = trellis.load({"game": "2048"})
        while not state.is_terminal():
            steps = {spiel_token(state.action_to_string(action)): action for action in spiel_actions(state)}
            assert set(position.moves()) == steps.keys()
            if state.is_chance_node():
                odds = dict(state.chance_outcomes())
                assert position.chances() == pytest.approx({token: odds[action] for token, action in steps.items()})
            position = position.play(token := rng.choice(sorted(steps)))
            state.apply_action(steps[token])
        assert position.returns == position.scores == {"player": state.returns()[0]}
        assert [word for line in str(position).split("\n")[:4] for word in line.split()[1:]] == str(state).split()


@pytest.mark.parametrize(
    ("before", "after", "points"),
    [
        ((1, 1, 1, 1), (2, 2), 8),
        ((1, 1, 1, 0), (2, 1), 4),
        ((2, 1, 0, 1), (2, 2), 4),
        ((0, 11, 0, 11), (12,), 4096),
        ((16, 16, 3, 4), (17, 3, 4), 131072),
    ],
)
def test_the_front_tiles_merge_first_and_only_once(before, after, points):
    row = ("a1", "b1", "c1", "d1")
    position = tray(dict(zip(row, before, strict=True))).play("left")
    expected = {"chance": True, "power": dict(zip(row, after, strict=False)), "points": points}
    assert position == trellis.load({"game": "2048", "setup": expected})


def test_a_setup_that_could_outgrow_the_largest_tile_is_refused():
    with pytest.raises(trellis.PositionError, match="more than any game can reach"):
        tray({"a1": 17, "b1": 17})


def test_its_name_may_be_written_as_a_number():
    assert trellis.load({"game": 2048}).game == "2048"


def test_it_passes_the_check_and_has_the_symmetries_of_the_square():
    assert check("2048", games=1).failure is None
    assert trellis.load({"game": "2048"})._rules.core.symmetry_count == 7
