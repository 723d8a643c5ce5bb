"""Each kind of interval holds the truth as often as it says, in simulated games."""

import random
from collections import Counter

import pytest

from trellis.arena.moments import Moments
from trellis.study import estimates, fairest
from trellis.study.estimates import Average, Sample


def sample_of(values):
    sample = Sample()
    for game, value in enumerate(values):
        sample.add(value, game)
    return sample


def holds(estimate, truth):
    return estimate.low <= truth <= estimate.high


@pytest.mark.parametrize("odds", [(0.5, 0, 0.5), (0.3, 0.6, 0.1), (0.9, 0.02, 0.08)])
def test_scores_means_and_differences(odds):
    rng, truth, covered = random.Random(1), odds[0] + odds[1] / 2, Counter()
    for _ in range(600):
        games, average = rng.choices([1, 0.5, 0], odds, k=100), Average()
        for game in games:
            average.add(10 * game)
        score, other = sample_of(games).score(), estimates.share(sum(rng.random() < 0.3 for _ in range(40)), 40)
        gap = estimates.difference(score, other)
        covered.update(
            score=holds(score, truth), mean=holds(average.over(100), 10 * truth), gap=holds(gap, truth - 0.3)
        )
    assert all(0.92 < count / 600 < 0.985 for count in covered.values())


def test_a_share_of_steps_that_go_together_within_a_game():
    rng, covered, naive = random.Random(2), 0, 0
    for _ in range(300):
        games = Counter((steps := rng.randint(1, 30), steps * (rng.random() < 0.3)) for _ in range(60))
        moments = Moments.of(games.items())
        covered += holds(estimates.rate(moments), 0.3)
        naive += holds(estimates.share(moments.sums[1], round(moments.size)), 0.3)
    assert naive / 300 < 0.5 < 0.92 < covered / 300 < 0.99


def test_a_loss_that_few_games_show():
    rng = random.Random(3)
    losses = (sample_of([0.5 * (rng.random() < 0.02) for _ in range(100)]).mean(swing=0.5) for _ in range(300))
    assert sum(holds(loss, 0.01) for loss in losses) / 300 > 0.95


@pytest.mark.parametrize("games", [1, 2, 1000])
def test_intervals_have_a_width_when_all_games_agree(games):
    found = [sample_of([value] * games).score() for value in (0, 0.5, 1)]
    for mean, low, high in [*found, estimates.share(0, games), Average().over(games)]:
        assert 0 <= low <= mean <= high < 20
        assert low < high


def searched(odds, games, rng):
    wins = [Counter() for _ in odds]

    def play(index, count, risk):
        wins[index].update(rng.random() < odds[index] for _ in range(count - wins[index].total()))
        return {
            "a": estimates.share(wins[index][True], count, risk=risk),
            "b": estimates.share(wins[index][False], count, risk=risk),
        }

    return fairest.search(list(map(str, odds)), play, games)


def test_the_search_spends_its_games_where_the_answer_is_open_and_its_intervals_survive_its_looks():
    rng, odds, missed, found, spent = random.Random(4), [0.05, 0.2, 0.35, 0.5, 0.62, 0.8, 0.95], 0, 0, Counter()
    for _ in range(200):
        candidates = searched(odds, 200, rng)
        missed += not all(holds(row.scores["a"], float(row.variant)) for row in candidates)
        found += candidates[0].variant == "0.5"
        spent.update({row.variant: row.games for row in candidates})
        assert sum(row.games for row in candidates) <= 7 * 200
    assert missed <= 10
    assert found >= 185
    assert min(spent["0.5"], spent["0.62"]) > 8 * max(spent["0.05"], spent["0.95"])
