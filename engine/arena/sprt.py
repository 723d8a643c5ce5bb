"""The sequential probability ratio test on game pairs, after Michel Van den Bergh's notes for fishtest.

Results fall into bins from the worst to the best: five for pairs, three for single games. Each hypothesis stands for
the likeliest distribution over the bins that has its Elo. That is found exactly: the usual closed-form shortcut is
wrong by orders of magnitude in a lopsided match.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from trellis.base.fields import Field
from trellis.base.numerics import ELO_PER_LOGIT, score_at

MODELS = ("logistic", "normalized")
MAX_ELO = 2000
_NORMALIZED_UNIT = 2 * ELO_PER_LOGIT
_EMPTY_BIN = 1e-3


class Sprt(NamedTuple):
    """Tests H0, that the first agent is `elo0` stronger than the second, against H1, that it is `elo1` stronger."""

    elo0: float
    elo1: float
    alpha: float = 0.05  # The chance of accepting H1 when H0 holds
    beta: float = 0.05  # The chance of accepting H0 when H1 holds
    model: str = "logistic"

    @property
    def bounds(self) -> tuple[float, float]:
        return math.log(self.beta / (1 - self.alpha)), math.log((1 - self.beta) / self.alpha)

    def llr(self, counts: Sequence[float]) -> float:
        """The log-likelihood ratio of H1 to H0."""
        if not any(counts):
            return 0.0
        filled = [count or _EMPTY_BIN for count in counts]
        observed = [count / sum(filled) for count in filled]
        likeliest = _with_elo if self.model == "logistic" else _with_normalized_elo
        under_h0, under_h1 = likeliest(observed, self.elo0), likeliest(observed, self.elo1)
        return sum(count * math.log(p1 / p0) for count, p0, p1 in zip(filled, under_h0, under_h1, strict=True))

    def verdict(self, llr: float) -> str:
        lower, upper = self.bounds
        return "H1" if llr >= upper else "H0" if llr <= lower else "undecided"


def read_sprt(elo0: Field, elo1: Field, alpha: Field, beta: Field, model: Field) -> Sprt:
    low, high = elo0.number(-MAX_ELO, MAX_ELO), elo1.number(-MAX_ELO, MAX_ELO)
    if low >= high:
        elo0.fail("ELO0 must be below ELO1")
    usual = Sprt(low, high)
    errors = alpha.number(1e-9, 0.49, default=usual.alpha), beta.number(1e-9, 0.49, default=usual.beta)
    return Sprt(low, high, *errors, model.choice(MODELS, default=usual.model, kind="model"))


def normalized_elo(counts: Sequence[int]) -> float | None:
    """The lead in standard deviations of a game, scaled to look like Elo; None if the results do not vary."""
    if sum(map(bool, counts)) < 2:
        return None
    mean, deviation = _moments([count / sum(counts) for count in counts])
    return _NORMALIZED_UNIT * (mean - 0.5) / (deviation * math.sqrt(_games_in_bin(counts)))


def _with_elo(observed: list[float], elo: float) -> list[float]:
    expected = score_at(elo)
    return _likeliest(observed, [score - expected for score in _scores(observed)])


def _with_normalized_elo(observed: list[float], elo: float) -> list[float]:
    """The constraint involves the distribution's own deviation, so it is linearised and solved until it settles."""
    lead = math.sqrt(_games_in_bin(observed)) * elo / _NORMALIZED_UNIT
    # Start from the mix of wins and losses that has this lead. From a uniform start, a large lead has no solution.
    wins = 0.5 + lead / (2 * math.hypot(1, lead))
    current = [1 - wins, *[0.0] * (len(observed) - 2), wins]
    for _ in range(50):
        mean, deviation = _moments(current)
        gaps = [a - 0.5 - lead * deviation / 2 * (1 + ((a - mean) / deviation) ** 2) for a in _scores(observed)]
        previous, current = current, _likeliest(observed, gaps)
        if math.dist(previous, current) < 1e-9:
            break
    return current


def _likeliest(observed: list[float], gaps: list[float]) -> list[float]:
    """The likeliest distribution under which the mean of `gaps` is 0. `x` is the Lagrange multiplier."""
    from scipy.optimize import brentq

    bins = list(zip(observed, gaps, strict=True))
    # No probability f / (1 + x g) is above 1, which brackets x and keeps it off the poles.
    low = max((f / 2 - 1) / g for f, g in bins if g > 0)
    high = min((f / 2 - 1) / g for f, g in bins if g < 0)
    x = brentq(lambda x: sum(f * g / (1 + x * g) for f, g in bins), low, high, xtol=1e-15, maxiter=500)
    return [f / (1 + x * g) for f, g in bins]


def _scores(bins: Sequence[float]) -> list[float]:
    return [index / (len(bins) - 1) for index in range(len(bins))]


def _games_in_bin(bins: Sequence[float]) -> int:
    return len(bins) // 2


def _moments(shares: Sequence[float]) -> tuple[float, float]:
    """The mean score and its standard deviation."""
    bins = list(zip(shares, _scores(shares), strict=True))
    mean = sum(share * score for share, score in bins)
    return mean, math.sqrt(sum(share * (score - mean) ** 2 for share, score in bins))
