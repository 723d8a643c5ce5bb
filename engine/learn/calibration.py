"""Whether values mean what they say: of the positions called 70%, about 70% should be won."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, log_expit, logit

from trellis.learn.trials import Outcome
from trellis.net.correction import RANGES, UNCHANGED, Correction

BINS = 10
_PRIOR_GAMES = 10  # With few games, the correction stays small.
_RAREST = 0.01  # The share of positions below which a bin counts for less than the others


class Bin(NamedTuple):
    called: float  # The mean value
    scored: float  # The mean score that followed
    positions: int


def reliability(outcomes: Sequence[Outcome], correction: Correction = UNCHANGED) -> list[Bin]:
    """The positions of some games, in ten equal ranges of their value for the first player. No bin is empty."""
    logits, scores = _calls(outcomes)
    values = expit(correction.transform(logits))
    places = _places(values)
    members = (places == place for place in np.unique(places))
    return [Bin(float(values[own].mean()), float(scores[own].mean()), int(own.sum())) for own in members]


def calibration_error(bins: Sequence[Bin]) -> float:
    """Every bin counts alike, however few positions it holds."""
    return sum(abs(called - scored) for called, scored, _ in bins) / len(bins)


def fit_correction(outcomes: Sequence[Outcome]) -> Correction:
    """The correction that makes the games' results likeliest. Each bin counts about alike."""
    logits, scores = _calls(outcomes)
    if not len(logits):
        return UNCHANGED
    places = _places(expit(logits))
    weights = 1 / (np.bincount(places)[places] + len(places) * _RAREST)

    def cost(parameters: NDArray[np.float64]) -> float:
        correction = Correction(*parameters)
        corrected = correction.transform(logits)
        cross_entropy = -np.average(
            scores * log_expit(corrected) + (1 - scores) * log_expit(-corrected), weights=weights
        )
        strangeness = np.log(correction.temperature) ** 2 + np.log(correction.power) ** 2 + correction.bias**2
        return float(cross_entropy + _PRIOR_GAMES * strangeness / (2 * len(outcomes)))

    best = minimize(cost, np.array(UNCHANGED), bounds=list(RANGES.values())).x
    return Correction(*(round(float(parameter), 3) for parameter in best))


def _places(values: NDArray[np.float64]) -> NDArray[np.int64]:
    return np.minimum((values * BINS).astype(np.int64), BINS - 1)


def _calls(outcomes: Sequence[Outcome]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Each position's logit, and the score of its game."""
    values = np.array([value for outcome in outcomes for value in outcome.values], float)
    scores = np.array([outcome.score for outcome in outcomes for _ in outcome.values], float)
    return logit(values.clip(1e-3, 1 - 1e-3)), scores
