"""Means, shares and scores with 95% intervals, which are finite and have a width however few the games.

`weight` is what one game is worth as evidence: less than 1 where games repeat. It widens an interval about its mean.
"""

import math
from typing import NamedTuple

from scipy.special import stdtrit

_Z = 1.959964


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float


def share(count: float, games: int, weight: float = 1.0) -> Estimate:
    """Wilson's interval."""
    return _wilson(count / games, weight * games)


def score(wins: int, draws: int, losses: int, weight: float = 1.0) -> Estimate:
    """Wilson's interval, narrowed by as much as draws make the results vary less than wins and losses alone."""
    games = wins + draws + losses
    mean = (wins + draws / 2) / games
    expected = weight * games * mean * (1 - mean)
    # The variance of four decisive games is added to both, so that a few draws do not look like certainty.
    return _wilson(mean, weight * games * (expected + 1) / (expected - weight * draws / 4 + 1))


class Average:
    """The mean of a count that each game has. Games that add nothing count as 0."""

    def __init__(self) -> None:
        self.total = self._squares = 0.0

    def add(self, value: float) -> None:
        self.total += value
        self._squares += value * value

    def over(self, games: int, weight: float = 1.0) -> Estimate:
        """Student's interval, as if one more game had been off by 1: games that all agree prove little."""
        mean, freedom = self.total / games, max(weight * games - 1, 1)
        variance = (weight * max(self._squares - games * mean * mean, 0) + 1) / freedom
        margin = float(stdtrit(freedom, 0.975)) * math.sqrt(variance / (weight * games))
        return Estimate(mean, max(mean - margin, 0.0), mean + margin)


def _wilson(mean: float, games: float) -> Estimate:
    pull = _Z**2 / games
    centre = (mean + pull / 2) / (1 + pull)
    margin = math.sqrt(pull * mean * (1 - mean) + pull**2 / 4) / (1 + pull)
    return Estimate(mean, max(min(centre - margin, mean), 0.0), min(max(centre + margin, mean), 1.0))
