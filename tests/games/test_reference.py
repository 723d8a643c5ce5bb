"""Connect Four and Breakthrough against OpenSpiel and published figures."""

import pytest

import trellis
from tests.support import random_game
from trellis.rules.position import unwrap

EMPTY = "." * 8


def spiel_tokens(game, state):
    """OpenSpiel's legal actions under our tokens. Its first player starts Breakthrough from the other side."""
    if game == "connect4":
        return {str(action + 1): action for action in state.legal_actions()}
    tokens = {}
    for action in state.legal_actions():
        text = state.action_to_string(action).translate(str.maketrans("12345678", "87654321"))
        tokens[text[:2] + ("x" if text.endswith("*") else "-") + text[2:4]] = action
    return tokens


@pytest.mark.parametrize(("game", "name"), [("connect4", "connect_four"), ("breakthrough", "breakthrough")])
def test_openspiel_agrees_move_for_move(game, name):
    pyspiel = pytest.importorskip("pyspiel")
    for seed in range(60):
        *positions, end = random_game(game, seed)
        state = pyspiel.load_game(name).new_initial_state()
        for position, token in zip(positions, end.history, strict=True):
            actions = spiel_tokens(game, state)
            assert sorted(position.moves()) == sorted(actions)
            assert position.to_move == position.players[state.current_player()]
            state.apply_action_with_legality_check(actions[token])
        assert state.is_terminal()
        assert end.result == {1: end.players[0], 0: "draw", -1: end.players[1]}[state.returns()[0]]


@pytest.mark.parametrize(
    ("game", "counts"),
    [
        ("connect4", [7, 49, 343, 2401, 16807, 117649, 823536, 5673234]),
        ("breakthrough", [22, 484, 11132, 256036, 6182818, 149264638]),
    ],
)
def test_published_perft_counts(game, counts):
    start = trellis.load({"game": game})
    assert [trellis.perft(start, depth + 1) for depth in range(len(counts))] == counts


@pytest.mark.parametrize(("game", "score", "length"), [("connect4", 0.5572, 21.31), ("breakthrough", 0.5092, 64.10)])
def test_playouts_have_the_published_score_and_length(game, score, length):
    rules, state = unwrap(trellis.load({"game": game}))
    found_score, found_length = rules.core.playouts(state, 300_000, seed=1)
    assert found_score == pytest.approx(score, abs=0.004)
    assert found_length == pytest.approx(length, rel=0.003)


def test_a_win_on_the_last_cell_is_no_draw():
    assert trellis.load({"game": "connect4", "moves": "211131416572345677654327654322345677654321"}).result == "o"


def test_taking_the_last_piece_wins():
    grid = [EMPTY] * 4 + [".b......", "w......."] + [EMPTY] * 2
    assert trellis.load({"game": "breakthrough", "setup": {"grid": grid}, "moves": "a3xb4"}).result == "white"


@pytest.mark.parametrize("game", ["connect4", "breakthrough"])
def test_every_position_can_be_written_as_a_setup(game):
    for seed in range(5):
        for position in random_game(game, seed):
            rules, state = unwrap(position)
            assert trellis.load({"game": game, "setup": rules.write_setup(state)}) == position


@pytest.mark.parametrize(
    ("game", "setup", "message"),
    [
        ("connect4", {}, "setup.grid: expected 6 rows, not 0"),
        ("connect4", {"grid": ["......."] * 5 + ["x"]}, r"setup.grid\[5\]: expected 7 squares, not 1"),
        ("connect4", {"grid": ["......."] * 5 + ["..z...."]}, "square 3 is 'z'"),
        ("connect4", {"grid": ["x......"] + ["......."] * 5}, "column 1, row 6 has nothing under it"),
        ("connect4", {"grid": ["......."] * 5 + ["o......"]}, "x starts"),
        ("connect4", {"grid": ["......."] * 4 + ["ooo....", "xxxx..o"]}, "x has four in a row"),
        ("breakthrough", {"grid": [EMPTY] * 8}, "both sides have won"),
        ("breakthrough", {"grid": ["wb......"] + [EMPTY] * 7, "to_move": "white"}, "white has already won"),
    ],
)
def test_an_impossible_setup_is_refused(game, setup, message):
    with pytest.raises(trellis.PositionError, match=message):
        trellis.load({"game": game, "setup": setup})
