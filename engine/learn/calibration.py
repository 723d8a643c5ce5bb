"""Whether values mean what they say: of the positions called 70%, about 70% should be won."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar
from scipy.special import expit, log_expit, logit

from trellis.learn.trials import Outcome

BINS = 10
_PRIOR_GAMES = 10  # With few games, the temperature stays near 1.


class Bin(NamedTuple):
    called: float  # The mean value
    scored: float  # The mean score that followed
    positions: int


def reliability(outcomes: Sequence[Outcome], temperature: float = 1.0) -> list[Bin]:
    """The positions of some games, in ten equal ranges of their value for the first player. No bin is empty."""
    logits, scores = _calls(outcomes)
    values = expit(logits / temperature)
    places = np.minimum((values * BINS).astype(int), BINS - 1)
    members = (places == place for place in np.unique(places))
    return [Bin(float(values[own].mean()), float(scores[own].mean()), int(own.sum())) for own in members]


def mean_gap(bins: Sequence[Bin]) -> float:
    """Every bin counts alike, however few positions it holds."""
    return sum(abs(called - scored) for called, scored, _ in bins) / len(bins)


def fit_temperature(outcomes: Sequence[Outcome]) -> float:
    """The divisor of the logits that makes the games' results likeliest."""
    logits, scores = _calls(outcomes)
    if not len(logits):
        return 1.0

    def cost(log_temperature: float) -> float:
        scaled = logits * np.exp(-log_temperature)
        surprise = -np.mean(scores * log_expit(scaled) + (1 - scores) * log_expit(-scaled))
        return float(len(outcomes) * surprise + _PRIOR_GAMES * log_temperature**2 / 2)

    return round(float(np.exp(minimize_scalar(cost, bounds=(-1.5, 1.5), method="bounded").x)), 3)


def _calls(outcomes: Sequence[Outcome]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Each position's logit, and the score of its game."""
    values = np.array([value for outcome in outcomes for value in outcome.values], float)
    scores = np.array([outcome.score for outcome in outcomes for _ in outcome.values], float)
    return logit(values.clip(1e-3, 1 - 1e-3)), scores
