"""MCTS under a user's function over batches."""

import json

import numpy as np
import pytest

import trellis
from tests.search.forests import Forest, Grove, Orchard, forest, induction
from tests.support import GAMES, run
from trellis.agents import make_agent

CONNECT4 = trellis.load({"game": "connect4"})


def even(observations, masks):
    return np.full(len(masks), 0.5), np.zeros(masks.shape)


def likes_the_left(observations, masks):
    """The mover scores by having more stones in the first column."""
    lead = observations[:, 0, :, 0].sum(axis=1).astype(float) - observations[:, 1, :, 0].sum(axis=1)
    return 0.5 + 0.08 * lead, np.zeros(masks.shape)


class Recorder:
    def __init__(self):
        self.calls = []

    def __call__(self, observations, masks):
        self.calls.append((observations, masks))
        return even(observations, masks)


def test_values_and_logits_each_guide_the_search():
    assert trellis.analyze(CONNECT4, evaluator=likes_the_left, nodes=300).best == "1"
    assert trellis.analyze(CONNECT4.play("4"), evaluator=likes_the_left, nodes=300).best == "1"

    def likes_the_sixth(observations, masks):
        return np.full(len(masks), 0.5), np.tile([0, 0, 0, 0, 0, 3, -np.inf], (len(masks), 1))

    assert make_agent("mcts:nodes=100", evaluator=likes_the_sixth).choose(CONNECT4) == "6"
    assert trellis.analyze(CONNECT4, evaluator=likes_the_sixth, nodes=100, top=3).best == "6"


@pytest.mark.parametrize("game", [*GAMES, "go", "backgammon", "2048"])
def test_it_is_asked_about_players_positions_as_they_see_them(game):
    position, net = trellis.load({"game": game}), Recorder()
    while position.chances():
        position = position.play(position.moves()[-1])
    analysis = trellis.analyze(position, engine="mcts:batch=8", evaluator=net, nodes=120)
    assert (analysis.nodes, analysis.engine) == (120, "mcts")
    np.testing.assert_array_equal(net.calls[0][0], [position.observation()])
    np.testing.assert_array_equal(net.calls[0][1], [position.mask()])
    assert max(len(masks) for _, masks in net.calls) == 8
    assert sum(len(masks) for _, masks in net.calls) <= 121
    assert all(masks.any(axis=1).all() for _, masks in net.calls)


def test_a_proof_beats_the_evaluator():
    analysis = trellis.analyze(trellis.load({"game": "connect4", "moves": "4455"}), evaluator=likes_the_left, nodes=500)
    assert (analysis.value, analysis.exact, analysis.ends_in) == (1, True, 3)
    assert analysis.best in ("3", "6")


@pytest.mark.parametrize(("kind", "seats"), [(Forest, 1), (Forest, 2), (Forest, 3), (Grove, 4), (Orchard, 2)])
def test_it_proves_through_chance_for_any_table(kind, seats):
    position = forest(kind, seats=seats, seed=1)
    analysis = trellis.analyze(position, evaluator=even, nodes=1000)
    assert analysis.exact
    assert analysis.values == pytest.approx(induction(position), rel=1e-5)


@pytest.mark.parametrize(("row", "expected"), [([0.6], [0.2, 0.6, 0.2]), ([0.5, 0.4, 0.1], [0.1, 0.5, 0.4])])
def test_a_row_of_values_begins_with_the_mover(row, expected):
    position = trellis.load({"game": "yavalath", "options": {"players": 3}})
    analysis = trellis.analyze(
        position, evaluator=lambda _, masks: ([row] * len(masks), np.zeros(masks.shape)), depth=1, nodes=50
    )
    assert list(analysis.values.values()) == pytest.approx(expected)


def test_a_full_arena_makes_room():
    engine = trellis.Engine("mcts:batch=256", evaluator=even, memory=1)
    assert engine.analyze(trellis.load({"game": "hex"}), nodes=3000).nodes == 3000


def divides_by_zero(observations, masks):
    return 1 / 0


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (divides_by_zero, r"raised ZeroDivisionError: division by zero \(test_evaluators.py, line \d+\)"),
        (lambda observations: None, "raised TypeError: .* takes 1 positional argument"),
        (lambda *_: None, r"returned a NoneType; expected a pair, \(values, logits\)"),
        (lambda *_: (1, 2, 3), "returned 3 items; expected a pair"),
        (lambda *_: (np.zeros((1, 7)), [0.5]), r"returned values of shape \(1, 7\) for 1 row; expected \(1,\)"),
        (lambda *_: ([0.5], np.zeros(7)), r"returned logits of shape \(7,\); expected \(1, 7\)"),
        (lambda *_: ([np.nan], np.zeros((1, 7))), "returned the value NaN in row 0 of 1"),
        (lambda *_: ([-0.25], np.zeros((1, 7))), r"returned the value -0.25 in row 0 of 1; expected a score from 0"),
        (lambda *_: ([0.5], [[0, 0, np.nan, 0, 0, 0, 0]]), "returned the logit NaN for action 2 in row 0"),
        (lambda *_: (["good"], np.zeros((1, 7))), "returned values that are no array of numbers"),
        (7, "expected a function of observations and masks, not '7'"),
        ("net.py", "expected FILE_OR_MODULE:NAME"),
        ("missing.py:net", "missing.py: "),
        ("~no-such-user/net.py:net", "~no-such-user/net.py: "),
        ("numpy:nett", "numpy: unknown function 'nett'"),
    ],
)
def test_a_bad_evaluator_stops_the_search_with_a_clear_message(function, message):
    with pytest.raises(trellis.PositionError, match=f"^evaluator: {message}"):
        trellis.analyze(CONNECT4, evaluator=function, nodes=10)


@pytest.mark.parametrize("spec", ["alphabeta", "mcts:plain=1", "mcts:weights=none"])
def test_a_search_that_would_ignore_it_refuses_it(spec):
    with pytest.raises(trellis.PositionError, match=r"^evaluator: "):
        trellis.Engine(spec, evaluator=even)


def test_an_engine_works_again_after_its_evaluator_has_failed():
    calls = []

    def fails_once(observations, masks):
        calls.append(len(masks))
        return (divides_by_zero if len(calls) == 5 else likes_the_left)(observations, masks)

    engine = trellis.Engine(evaluator=fails_once)
    with pytest.raises(trellis.PositionError) as raised:
        engine.analyze(CONNECT4, nodes=100)
    assert isinstance(raised.value.__cause__, ZeroDivisionError)
    assert engine.analyze(CONNECT4, nodes=300).best == "1"


def test_the_command_takes_it_from_a_file():
    done = run("analyze", "connect4", "--evaluator", f"{__file__}:likes_the_left", "--nodes", 300, "--json")
    assert json.loads(done.stdout)["best"] == "1"
