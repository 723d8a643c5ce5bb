import random

import pytest

from trellis.learn.calibration import fit_temperature, mean_gap, reliability
from trellis.learn.trials import Outcome, match_score
from trellis.learn.weights import tempered


def games_called_with(temperature):
    rng = random.Random(0)
    chances = [rng.random() for _ in range(20_000)]
    return [Outcome(float(rng.random() < chance), [tempered(chance, 1 / temperature)]) for chance in chances]


@pytest.mark.parametrize("temperature", [0.5, 2.0])
def test_a_fitted_temperature_closes_the_gap(temperature):
    outcomes = games_called_with(temperature)
    assert fit_temperature(outcomes) == pytest.approx(temperature, rel=0.05)
    assert mean_gap(reliability(outcomes)) > 0.05
    assert mean_gap(reliability(outcomes, temperature)) < 0.015


def test_bins_hold_the_mean_value_and_the_mean_score():
    bins = reliability([Outcome(1, [0.72, 0.78, 1.0]), Outcome(0.5, [0.75])])
    assert bins == [pytest.approx((0.75, 2.5 / 3, 3)), pytest.approx((0.999, 1, 1))]


def test_few_games_leave_the_temperature_near_one():
    assert fit_temperature([]) == fit_temperature([Outcome(1, [])]) == 1
    assert 0.9 < fit_temperature([Outcome(1, [0.6] * 50)]) < 1


def test_a_clean_sweep_has_a_finite_elo_and_some_doubt():
    score, error = match_score([Outcome(1, []), Outcome(0, [])] * 9)
    assert score == 0.95
    assert 0 < error < 0.1
