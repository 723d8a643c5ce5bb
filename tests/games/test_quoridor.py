import random

import pytest

import trellis


def spiel_token(text):
    """OpenSpiel counts rows from the top, and writes a pawn's move as its target."""
    return f"{text[0]}{(9 if text[2:] else 10) - int(text[1])}{text[2:]}"


def maze(players=2, **setup):
    return trellis.load({"game": "quoridor", "options": {"players": players}, "setup": setup})


def targets(position):
    return {token[3:] for token in position.moves() if "-" in token}


@pytest.mark.parametrize(("players", "order"), [(2, (0, 1)), (4, (0, 2, 1, 3))])
def test_openspiel_agrees_move_for_move(players, order):
    """Until OpenSpiel calls a long game a draw. The pawns are drawn to the middle at first, so that they meet."""
    pyspiel = pytest.importorskip("pyspiel")
    game, jumps, wins = pyspiel.load_game(f"quoridor(players={players},wall_count={20 // players})"), 0, 0
    for seed in range(3):
        rng, state = random.Random(seed), game.new_initial_state()
        position = trellis.load({"game": "quoridor", "options": {"players": players}})
        while not state.is_terminal():
            steps = {spiel_token(state.action_to_string(action)): action for action in state.legal_actions()}
            ours = {token.rpartition("-")[2]: token for token in position.moves()}
            assert ours.keys() == steps.keys()
            assert position.to_move == position.players[order.index(state.current_player())]
            walks = sorted((step for step in steps if not step[2:]), key=lambda step: abs(int(step, 36) - 14 * 36 - 5))
            step = rng.choice(rng.choice([sorted(steps), walks, walks[: 1 if state.move_number() < 60 else None]]))
            jumps += any(abs(int(ours[to][:2], 36) - int(to, 36)) not in (1, 36) for to in walks)
            position = position.play(ours[step])
            state.apply_action(steps[step])
        returns = state.returns()
        wins += any(returns)
        assert position.result == (position.players[returns.index(1)] if any(returns) else None)
    assert jumps > 5
    assert wins


def test_a_pawn_jumps_or_else_steps_aside():
    pieces = {"white": "e4", "black": "e5"}
    assert targets(maze(pieces=pieces)) == {"d4", "f4", "e3", "e6"}
    assert targets(maze(pieces=pieces, horizontal="e5")) == {"d4", "f4", "e3", "d5", "f5"}
    assert targets(maze(pieces=pieces, horizontal="e5", vertical="d4")) == {"f4", "e3", "f5"}


def test_a_pawn_that_is_hemmed_in_by_others_passes():
    pieces = {"white": "a1", "black": "a2", "red": "a3", "blue": "i5"}
    assert maze(4, pieces=pieces, vertical="a1", walls={"white": 0}).moves() == ["pass"]


def test_a_wall_may_not_shut_a_pawn_in():
    with pytest.raises(trellis.PositionError, match="'e1h' is illegal: it leaves white no way to the far side"):
        trellis.load({"game": "quoridor", "moves": "d1v f1v e1h"})


@pytest.mark.parametrize(
    ("setup", "reason"),
    [
        ({"pieces": {"white": "e1"}}, "black has 0 pawns"),
        ({"pieces": {"white": "a9", "black": "e9"}}, "white has won already"),
        ({"vertical": "i3"}, "the wall at i3 sticks out"),
        ({"horizontal": "c3 d3"}, "the wall at d3 crosses or overlaps"),
        ({"horizontal": "c3", "vertical": "c3"}, "the wall at c3 crosses or overlaps"),
        ({"horizontal": "e1", "vertical": "d1 f1"}, "white no way"),
    ],
)
def test_an_impossible_setup_is_refused(setup, reason):
    with pytest.raises(trellis.PositionError, match=reason):
        maze(**setup)
