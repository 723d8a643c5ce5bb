"""Maximum-likelihood Elo ratings, with 95% intervals that respect the pairing of games.

The model is Bradley and Terry's, with a draw as half a win. An interval holds the ratings whose profile likelihood is
near enough to the best. That likelihood treats games as independent and decisive, while draws and paired openings
make real results vary less, or more. So its threshold is scaled by the variance seen between pairs over the variance
that the model expects (a sandwich estimate).
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import null_space
from scipy.optimize import brentq
from scipy.sparse.csgraph import connected_components
from scipy.special import expit, log_expit

from trellis.base.numerics import ELO_PER_LOGIT

Array: TypeAlias = NDArray[np.float64]

_CHI_SQUARED_95 = 1.959964**2
_PRIOR_VARIANCE = 1.0  # That of four decisive games. It keeps a few results that happen to agree from looking certain.


class Results(NamedTuple):
    """One side's results against another, from the worst to the best. A repeated game counts as a fraction."""

    pairs: Sequence[float] = (0, 0, 0, 0, 0)  # With 0, ½, 1, 1½ and 2 points
    singles: Sequence[float] = (0, 0, 0)  # Games without a partner: losses, draws, wins

    @property
    def games(self) -> float:
        return 2 * sum(self.pairs) + sum(self.singles)

    @property
    def points(self) -> float:
        return sum(index / 2 * count for counts in self for index, count in enumerate(counts))

    def scatter(self, score: float) -> float:
        """The variance of `points` that the results show, if each game is expected to give `score`."""
        sized = ((2, self.pairs), (1, self.singles))
        return sum(n * (index / 2 - size * score) ** 2 for size, counts in sized for index, n in enumerate(counts))


class Rating(NamedTuple):
    elo: float
    low: float
    high: float


def rate(results: Mapping[tuple[int, int], Results], agents: int) -> list[Rating | None]:
    """A rating for each agent, with a mean of 0. None for one that no games link to the first agent."""
    met = np.zeros((agents, agents))
    for pairing, result in results.items():
        met[pairing] = result.games
    groups = connected_components(met, directed=False)[1]
    linked = {agent: index for index, agent in enumerate(np.flatnonzero(groups == groups[0]).tolist())}
    if len(linked) < 2:
        return [None] * agents
    played = {(linked[a], linked[b]): result for (a, b), result in results.items() if a in linked and result.games}
    ratings = list(_Model(played, len(linked)).ratings())
    return [ratings[linked[agent]] if agent in linked else None for agent in range(agents)]


def difference(results: Results) -> Rating:
    """How much stronger one side is than the other. Without a game, the interval is endless."""
    if not results.games:
        return Rating(0.0, -math.inf, math.inf)
    return Rating(*(2 * elo for elo in next(_Model({(0, 1): results}, 2).ratings())))


class _Model:
    """Strengths are in logits. There is one row for each pairing."""

    def __init__(self, results: Mapping[tuple[int, int], Results], agents: int) -> None:
        self.results = list(results.values())
        self.design = np.zeros((len(results), agents))  # Turns strengths into each pairing's difference
        self.won = np.array([result.points for result in self.results])
        self.lost = np.array([result.games for result in self.results]) - self.won
        scored = np.zeros((agents, agents))
        for row, (a, b) in enumerate(results):
            self.design[row, [a, b]] = 1, -1
            scored[a, b], scored[b, a] = self.won[row], self.lost[row]
        # Where one group took every point from another, the likeliest gap is infinite. One drawn game is added to
        # each such pairing, and to no other.
        groups = connected_components(scored, connection="strong")[1]
        self.swept = np.array([groups[a] != groups[b] for a, b in results])
        self.won += self.swept / 2
        self.lost += self.swept / 2

    def ratings(self) -> Iterator[Rating]:
        agents = self.design.shape[1]
        best = self.fit(np.zeros(agents), null_space(np.ones((1, agents))))
        scores, expected = expit(self.design @ best), self.variances(best)
        seen = np.array([result.scatter(score) for result, score in zip(self.results, scores, strict=True)])
        dispersion = np.where(self.swept, 1.0, (seen + _PRIOR_VARIANCE) / (expected + _PRIOR_VARIANCE))
        covariance = np.linalg.pinv(self.information(expected), hermitian=True, rcond=1e-12)
        sandwich = covariance @ self.information(expected * dispersion) @ covariance
        return (self.rating(agent, best, covariance[agent], sandwich[agent, agent]) for agent in range(agents))

    def rating(self, agent: int, best: Array, covariances: Array, variance: float) -> Rating:
        others = null_space(np.array([np.ones(len(best)), np.arange(len(best)) == agent]))
        direction = covariances / covariances[agent]  # How all strengths tend to move when this one does
        threshold = self.cost(best) + _CHI_SQUARED_95 / 2 * variance / covariances[agent]

        def excess(shift: float) -> float:
            return float(self.cost(self.fit(best + shift * direction, others)) - threshold)

        def limit(shift: float) -> float:
            while excess(shift) < 0:
                shift *= 2
            return float(brentq(excess, 0, shift, rtol=1e-6))

        reach = 2 * math.sqrt(variance)
        return Rating(*(ELO_PER_LOGIT * float(best[agent] + shift) for shift in (0, limit(-reach), limit(reach))))

    def fit(self, strengths: Array, free: Array) -> Array:
        """The likeliest strengths that can be reached along the columns of `free`, by Newton's method."""
        for _ in range(100 if free.size else 0):
            surplus = self.won - (self.won + self.lost) * expit(self.design @ strengths)
            curvature = free.T @ self.information(self.variances(strengths)) @ free
            step = free @ np.linalg.lstsq(curvature, free.T @ self.design.T @ surplus, rcond=None)[0]
            size = np.abs(self.design @ step).max()
            strengths = strengths + step / max(1.0, size)  # Within one logit, the curvature can be trusted.
            if size < 1e-7:
                break
        return strengths

    def cost(self, strengths: Array) -> float:
        """The negative log-likelihood."""
        gaps = self.design @ strengths
        return -float(self.won @ log_expit(gaps) + self.lost @ log_expit(-gaps))

    def variances(self, strengths: Array) -> Array:
        gaps = self.design @ strengths
        variances: Array = (self.won + self.lost) * expit(gaps) * expit(-gaps)
        return variances

    def information(self, weights: Array) -> Array:
        return self.design.T @ (weights[:, None] * self.design)
