import random

import pytest

from trellis.arena.ratings import Results, difference
from trellis.base.numerics import score_at
from trellis.learn.calibration import calibration_error, fit_correction, reliability
from trellis.learn.trials import Outcome, pentanomial
from trellis.net.correction import UNCHANGED, Correction


@pytest.mark.parametrize(
    "correction", [Correction(temperature=0.5), Correction(temperature=2), Correction(1, 1.5, -0.4)]
)
def test_a_fitted_correction_closes_the_gap(correction):
    rng = random.Random(0)
    values = [rng.random() for _ in range(20_000)]
    outcomes = [Outcome(float(rng.random() < correction.apply(value)), [value]) for value in values]
    fitted = fit_correction(outcomes)
    assert fitted == pytest.approx(correction, abs=0.1)
    assert fitted.temperature == pytest.approx(correction.temperature, rel=0.05)
    assert calibration_error(reliability(outcomes)) > 0.05
    assert calibration_error(reliability(outcomes, correction)) < 0.015


def test_the_steepest_correction_keeps_extreme_values_in_order():
    values = [Correction(0.1, 2, 2).apply(value) for value in (0, 1e-300, 0.4, 0.5, 1 - 1e-16, 1)]
    assert values == sorted(values)
    assert (values[0], values[-1]) == (0, 1)


def test_bins_hold_the_mean_value_and_the_mean_score():
    bins = reliability([Outcome(1, [0.72, 0.78, 1.0]), Outcome(0.5, [0.75])])
    assert bins == [pytest.approx((0.75, 2.5 / 3, 3)), pytest.approx((0.999, 1, 1))]


def test_few_games_leave_the_correction_small():
    assert fit_correction([]) == fit_correction([Outcome(1, [])]) == UNCHANGED
    assert 0.6 < fit_correction([Outcome(1, [0.6] * 50)]).apply(0.6) < 0.62


def test_a_clean_sweep_has_a_finite_elo_and_an_interval():
    lead = difference(Results(pentanomial([Outcome(1, []), Outcome(0, [])] * 9)))
    assert score_at(lead.elo) == pytest.approx(18.5 / 19)
    assert 0 < lead.low < lead.elo < lead.high < 2000
