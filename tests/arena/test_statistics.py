import functools
import json
import math
import os
import random
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize

from tests.support import ROOT
from trellis.arena.ratings import Results, difference, rate
from trellis.arena.sprt import MAX_ELO, MODELS, Sprt, normalized_elo

PUBLISHED = Path(os.environ.get("TRELLIS_REFERENCES", ROOT.parent / "shared"), "public/statistics.jsonl")


def score_of(elo):
    return 1 / (1 + 10 ** (-elo / 400))


def elo_of(score):
    return 400 * math.log10(score / (1 - score))


def results_of(counts):
    return Results(pairs=counts) if len(counts) == 5 else Results(singles=counts)


def pair_odds(score, decided=0.0, drawn=0.0):
    """The five outcomes of a pair with this mean score. In a share `decided` of the pairs the opening fixes the
    winning side; in the others a share `drawn` of the games is drawn."""
    free = 0.5 + (score - 0.5) / (1 - decided)
    game = [1 - free - drawn / 2, drawn, free - drawn / 2]
    return (1 - decided) * np.convolve(game, game) + decided * np.eye(5)[2]


@pytest.mark.skipif(not PUBLISHED.exists(), reason="the figures of fastchess are not beside the checkout")
def test_the_figures_of_fastchess_are_reproduced():
    cases = [json.loads(line) for line in PUBLISHED.read_text().splitlines()]
    assert cases
    for case in cases:
        if "llr" in case:
            found = {"llr": Sprt(case["elo0"], case["elo1"], model=case["model"]).llr(case["counts"])}
        else:
            elo, low, high = difference(results_of(case["counts"]))
            found = {"elo": elo, "margin": (high - low) / 2, "normalized_elo": normalized_elo(case["counts"])}
        assert found == pytest.approx({key: case[key] for key in found}, rel=0.01)


def test_two_agents_share_their_difference():
    first, second = rate({(0, 1): Results(singles=(80, 0, 120))}, 2)
    assert first.elo == pytest.approx(elo_of(0.6) / 2)
    assert (second.elo, second.low, second.high) == pytest.approx((-first.elo, -first.high, -first.low))
    for limit in (first.low, first.high):  # Wilks: twice the loss in log-likelihood is 1.96 squared.
        score = score_of(2 * limit)
        assert 2 * (120 * math.log(0.6 / score) + 80 * math.log(0.4 / (1 - score))) == pytest.approx(3.8415, rel=1e-3)


def test_the_interval_follows_the_variance_of_pairs_not_of_games():
    widths = []
    for pairs in ((100, 0, 800, 0, 100), (250, 0, 500, 0, 250), (500, 0, 0, 0, 500)):  # Each 1000 wins, 1000 losses
        _, low, high = difference(Results(pairs))
        assert high == pytest.approx(elo_of(0.5 + 1.96 * math.sqrt(2 * pairs[0] / 4 / 1000**2)), rel=0.01)
        widths.append(high - low)
    assert widths == sorted(widths)


def test_ratings_that_explain_all_results_are_found_exactly():
    # Strengths of 1, 2 and 6 in Bradley and Terry's terms
    results = {(0, 1): (200, 0, 100), (0, 2): (60, 0, 10), (1, 2): (25, 10, 5)}
    ratings = rate({key: Results(singles=counts) for key, counts in results.items()}, 3)
    expected = 400 * np.log10([1, 2, 6])
    assert [rating.elo for rating in ratings] == pytest.approx(expected - expected.mean())


@pytest.mark.parametrize("counts", [(0, 0, 0, 0, 1), (1, 0, 0, 0, 0), (0, 0, 1, 0, 0), (0, 0, 10**6, 0, 0),
                                    (0, 0, 0, 0, 10**9), (0, 0, 1), (0, 2, 0)])  # fmt: skip
def test_extreme_results_have_finite_ratings_and_a_positive_width(counts):
    elo, low, high = difference(results_of(counts))
    assert -5000 < low < elo < high < 10_000


def test_a_clean_sweep_ranks_above_one_with_a_draw_and_is_not_overconfident():
    sweep, nearly = difference(Results((0, 0, 0, 0, 50))), difference(Results((0, 0, 0, 1, 49)))
    assert sweep.elo > nearly.elo
    assert 0.02 < score_of(sweep.low) ** 100 < 0.05  # The chance of 100 wins at the interval's lower end


@settings(max_examples=20)
@given(st.lists(st.tuples(*[st.sampled_from([0, 0, 0, 1, 3, 10**5])] * 5), min_size=6, max_size=6))
def test_any_round_robin_gets_ordered_finite_intervals_around_a_mean_of_zero(counts):
    pairings = [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)]
    ratings = [r for r in rate({key: Results(pairs) for key, pairs in zip(pairings, counts, strict=True)}, 4) if r]
    assert all(math.isfinite(low + high) and low < elo < high for elo, low, high in ratings)
    assert sum(rating.elo for rating in ratings) == pytest.approx(0, abs=1e-3)


@pytest.mark.parametrize(
    ("elo", "pairs", "decided", "drawn"), [(0, 100, 0.6, 0), (60, 50, 0.2, 0.4), (350, 40, 0, 0), (30, 10, 0, 0.1)]
)
def test_intervals_cover_the_true_elo_95_times_in_100(elo, pairs, decided, drawn):
    matches = np.random.default_rng(1).multinomial(pairs, pair_odds(score_of(elo), decided, drawn), size=600)
    kinds, repeats = np.unique(matches, axis=0, return_counts=True)
    covered = [low <= elo <= high for _, low, high in (difference(Results(counts)) for counts in kinds.tolist())]
    assert 0.925 <= np.average(covered, weights=repeats) <= 0.98


def test_intervals_cover_the_true_ratings_of_a_round_robin():
    rng, truth, covered = np.random.default_rng(2), [-70, 10, 60], []
    for _ in range(100):
        odds = {(a, b): pair_odds(score_of(truth[a] - truth[b]), 0.4, 0.1) for a, b in [(0, 1), (0, 2), (1, 2)]}
        ratings = rate({key: Results(rng.multinomial(60, p).tolist()) for key, p in odds.items()}, 3)
        covered += [low <= elo <= high for elo, (_, low, high) in zip(truth, ratings, strict=True)]
    assert 0.92 <= np.mean(covered) <= 0.98


def test_without_draws_the_llr_is_walds():
    s0, s1 = score_of(-10), score_of(40)
    wald = 130 * math.log(s1 / s0) + 70 * math.log((1 - s1) / (1 - s0))
    assert Sprt(-10, 40).llr([70, 0, 130]) == pytest.approx(wald, rel=1e-3)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("counts", [(12, 40, 90, 55, 20), (1, 2, 3, 20, 150)])
def test_the_llr_is_that_of_a_general_constrained_optimiser(counts, model):
    scores, observed = np.linspace(0, 1, 5), np.array(counts) / sum(counts)

    def elo(p):
        mean = p @ scores
        return elo_of(mean) if model == "logistic" else 347.4356 * (mean - 0.5) / (2 * p @ (scores - mean) ** 2) ** 0.5

    def likelihood(hypothesis):
        constraints = {"type": "eq", "fun": lambda p: [p.sum() - 1, (elo(p) - hypothesis) / 100]}
        found = minimize(lambda p: -observed @ np.log(p), np.full(5, 0.2), method="SLSQP", constraints=constraints,
                         bounds=[(1e-6, 1)] * 5, tol=1e-12)  # fmt: skip
        return -found.fun * sum(counts)

    assert Sprt(0, 25, model=model).llr(counts) == pytest.approx(likelihood(25) - likelihood(0), rel=1e-3)


@pytest.mark.parametrize(("truth", "wrong"), [(0, "H1"), (80, "H0")])
def test_the_sprt_keeps_its_error_rates(truth, wrong):
    sprt, rng, odds = Sprt(0, 80), random.Random(3), pair_odds(score_of(truth), 0.3, 0.2)
    llr, errors = functools.cache(sprt.llr), 0
    for _ in range(400):
        counts, verdict = [0] * 5, "undecided"
        while verdict == "undecided":
            counts[rng.choices(range(5), odds)[0]] += 1
            verdict = sprt.verdict(llr(tuple(counts)))
        errors += verdict == wrong
    assert 0.015 <= errors / 400 <= 0.07


@pytest.mark.parametrize("model", MODELS)
def test_all_losses_with_far_negative_bounds_answer_at_once(model):
    sprt = Sprt(-1500, -500, model=model)
    assert sprt.verdict(sprt.llr([200, 0, 0, 0, 0])) == "H0"


@given(
    st.tuples(*[st.sampled_from([0, 0, 1, 7, 10**8])] * 5),
    st.lists(st.integers(-MAX_ELO, MAX_ELO), min_size=2, max_size=2, unique=True).map(sorted),
    st.sampled_from(MODELS),
)
def test_the_llr_is_finite_for_any_results_and_bounds(counts, bounds, model):
    assert math.isfinite(Sprt(*bounds, model=model).llr(counts))
