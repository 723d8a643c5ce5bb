"""Means, shares and scores with intervals, which are finite and have a width however few the games.

`weight` is what one game is worth as evidence: less than 1 where games repeat. It widens an interval about its mean.
`risk` is the chance that an interval misses. Intervals that must hold together share `RISK` out (Bonferroni).
"""

import math
from collections.abc import Hashable
from typing import NamedTuple

from scipy.special import ndtri, stdtrit

from trellis.arena.moments import Moments
from trellis.arena.repeats import Repeats

RISK = 0.05


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float


def share(count: float, games: int, weight: float = 1.0, risk: float = RISK) -> Estimate:
    """Wilson's interval."""
    return _wilson(count / games, weight * games, risk)


def difference(one: Estimate, other: Estimate) -> Estimate:
    """Of two independent estimates, at their own risk (Newcombe 1998). It is too wide if they rise together."""
    gap = one.mean - other.mean
    below = math.hypot(one.mean - one.low, other.high - other.mean)
    above = math.hypot(one.high - one.mean, other.mean - other.low)
    return Estimate(gap, gap - below, gap + above)


def shifted(estimate: Estimate, by: float) -> Estimate:
    return Estimate(*(value + by for value in estimate))


def is_clear(change: Estimate) -> bool:
    """Whether an interval leaves out 0."""
    return change.low > 0 or change.high < 0


class Average:
    """The mean of a count that each game has. Games that add nothing count as 0."""

    def __init__(self) -> None:
        self.total = self._squares = 0.0

    def add(self, value: float, games: int = 1) -> None:
        self.total += games * value
        self._squares += games * value * value

    def scatter(self, games: int) -> float:
        """The sum of the squared distances from the mean."""
        return max(self._squares - self.total**2 / games, 0)

    def over(self, games: int, weight: float = 1.0, risk: float = RISK) -> Estimate:
        """Student's interval, as if one more game had been off by 1: games that all agree prove little."""
        mean, low, high = _student(self.total / games, weight * self.scatter(games) + 1, weight * games, risk)
        return Estimate(mean, max(low, 0.0), high)


class Sample:
    """A number from each of some games."""

    def __init__(self) -> None:
        self.repeats, self._sum = Repeats(), Average()

    def add(self, value: float, game: Hashable) -> None:
        self.repeats.add(game)
        self._sum.add(value)

    @property
    def games(self) -> int:
        return self.repeats.games

    @property
    def deviation(self) -> float:
        return math.sqrt(self._sum.scatter(self.games) / self.games)

    def score(self, risk: float = RISK) -> Estimate:
        """The mean of numbers from 0 to 1."""
        scatter = self.repeats.weight * self._sum.scatter(self.games)
        return _narrowed(self._sum.total / self.games, scatter, self.repeats.effective, risk)

    def mean(self, risk: float = RISK, swing: float = 1.0) -> Estimate:
        """Student's interval, with room for a rare game that is off by `swing`, of which none may have been seen."""
        unseen = (swing * _quantile(risk)) ** 2 / 2
        scatter = self.repeats.weight * self._sum.scatter(self.games) + unseen
        return _student(self._sum.total / self.games, scatter, self.repeats.effective, risk)


def rate(steps: Moments, weight: float = 1.0) -> Estimate:
    """A share of steps, from each game's steps and hits. Those of one game go together, so games are the evidence."""
    games = steps.size**2 / steps.products[0][0]
    return _narrowed(steps.mean, weight * steps.scatter * (games / steps.size) ** 2, weight * games, RISK)


def _quantile(risk: float) -> float:
    return float(ndtri(1 - risk / 2))


def _student(mean: float, scatter: float, games: float, risk: float) -> Estimate:
    freedom = max(games - 1, 1)
    margin = float(stdtrit(freedom, 1 - risk / 2)) * math.sqrt(scatter / freedom / games)
    return Estimate(mean, mean - margin, mean + margin)


def _narrowed(mean: float, scatter: float, games: float, risk: float) -> Estimate:
    """Wilson's interval, narrowed by as much as the results vary less than wins and losses alone would.

    The scatter of four decisive games is added to both, so that a few draws do not look like certainty.
    """
    mean = min(max(mean, 0.0), 1.0)
    return _wilson(mean, games * (games * mean * (1 - mean) + 1) / (scatter + 1), risk)


def _wilson(mean: float, games: float, risk: float) -> Estimate:
    pull = _quantile(risk) ** 2 / games
    centre = (mean + pull / 2) / (1 + pull)
    margin = math.sqrt(pull * mean * (1 - mean) + pull**2 / 4) / (1 + pull)
    return Estimate(mean, max(min(centre - margin, mean), 0.0), min(max(centre + margin, mean), 1.0))
