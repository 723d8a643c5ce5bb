"""Maximum-likelihood Elo ratings and mean scores, with 95% intervals that respect the sets in which games come.

The model is Luce's: each side wins in proportion to its agent's strength, and a shared win counts in parts. For two
sides it is Bradley and Terry's. An interval holds the ratings whose profile likelihood is near enough to the best. That
likelihood treats games as independent and decisive, while draws, and the opening and dice that a set of games shares,
make real results vary less, or more. So its threshold is scaled by the variance seen between sets over the variance
that the model expects (a sandwich estimate). With more than two sides, sets are large and few, and that variance is
itself unsure, so the threshold is Student's.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import null_space
from scipy.optimize import brentq
from scipy.sparse.csgraph import connected_components
from scipy.special import stdtrit

from trellis.arena.moments import Moments
from trellis.base.numerics import ELO_PER_LOGIT, score_at

Array: TypeAlias = NDArray[np.float64]
Lineup: TypeAlias = tuple[int, ...]  # The agent of each side, in any order

_CHI_SQUARED_95 = 1.959964**2
_PRIOR_SETS = 2  # Of decisive games. They keep a few results that happen to agree from looking certain.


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

    def sets(self) -> list[tuple[tuple[float, float, float], float]]:
        """The games and each side's points in every kind of set, with how often it came up."""
        sized = ((2, self.pairs), (1, self.singles))
        return [((size, at / 2, size - at / 2), count) for size, counts in sized for at, count in enumerate(counts)]


class Rating(NamedTuple):
    elo: float
    low: float
    high: float


def rate(results: Mapping[Lineup, Results | Moments], agents: int) -> list[Rating | None]:
    """A rating for each agent, with a mean of 0. None for one that no games link to the first agent.

    A lineup's moments have a total for each of its places: the wins of that agent, split evenly if it has several.
    """
    given = {lineup: _moments(seen) for lineup, seen in results.items()}
    met = np.zeros((agents, agents))
    for (first, *others), moments in given.items():
        met[first, others] += moments.size
    groups = connected_components(met, directed=False)[1]
    linked = {agent: index for index, agent in enumerate(np.flatnonzero(groups == groups[0]).tolist())}
    if len(linked) < 2:
        return [None] * agents
    played = {
        tuple(linked[agent] for agent in lineup): moments
        for lineup, moments in given.items()
        if lineup[0] in linked and moments.size
    }
    ratings = list(_Model(played, len(linked)).ratings(student=len(next(iter(played))) > 2))
    return [ratings[linked[agent]] if agent in linked else None for agent in range(agents)]


def difference(results: Results | Moments, student: bool = False) -> Rating:
    """How much stronger one side is than the other. Without a game, the interval is endless."""
    moments = _moments(results)
    if not moments.size:
        return Rating(0.0, -math.inf, math.inf)
    return Rating(*(2 * elo for elo in next(_Model({(0, 1): moments}, 2).ratings(student))))


def share_interval(moments: Moments, student: bool = True) -> tuple[float, float]:
    """For the mean of results from 0 to 1. Pairs of games are many enough to do without Student's threshold."""
    score = min(max(moments.mean, 0.0), 1.0)
    if score in (0, 1):  # Nothing shows how far a set's games differ, so assume that they are one and the same.
        against_rest = Moments.of([((1, score, 1 - score), moments.count)], totals=2)
    else:
        against_rest, with_rest = Moments(2), np.array([[1, 0], [0, 1], [1, -1]])
        against_rest.count, against_rest.sums = moments.count, (with_rest @ moments.sums[:2]).tolist()
        against_rest.products = (with_rest @ np.array(moments.products)[:2, :2] @ with_rest.T).tolist()
    _, low, high = difference(against_rest, student and 0 < score < 1)
    return min(score_at(low), score), max(score_at(high), score)  # A finite rating stops short of 0% and 100%.


def mean_interval(moments: Moments, prior: float = 0.0) -> tuple[float, float] | None:
    """Student's, for the mean of any results; None without two sets. `prior` is added to the scatter."""
    if moments.count < 2:
        return None
    error = math.sqrt((moments.scatter + prior) * moments.count / (moments.count - 1)) / moments.size
    reach = float(stdtrit(moments.count - 1, 0.975)) * error
    return moments.mean - reach, moments.mean + reach


def _moments(results: Results | Moments) -> Moments:
    return Moments.of(results.sets(), totals=2) if isinstance(results, Results) else results


class _Model:
    """Strengths are in logits. Arrays have a row for each lineup, and a column for each of its places."""

    def __init__(self, results: Mapping[Lineup, Moments], agents: int) -> None:
        self.agents, self.lineups = agents, np.array(list(results))
        self.pairs = (agents * self.lineups[:, :, None] + self.lineups[:, None, :]).ravel()  # In a flat square matrix
        self.identity = np.eye(self.lineups.shape[1])
        self.products = np.array([moments.products for moments in results.values()])
        self.sets = np.zeros(agents)  # That each agent played in
        for lineup, moments in results.items():
            self.sets[list(set(lineup))] += moments.count
        self.won = np.array([moments.sums[1:] for moments in results.values()])
        # Where one group took every win from another, the likeliest gap is infinite. One drawn game is added to
        # each such lineup, and to no other.
        scored = self.gathered(self.won[:, :, None] * (1 - self.identity))
        groups = connected_components(scored, connection="strong")[1][self.lineups]
        self.swept = np.ptp(groups, axis=1) > 0
        self.won += self.swept[:, None] / len(self.identity)
        self.games = self.won.sum(axis=1, keepdims=True)

    def ratings(self, student: bool) -> Iterator[Rating]:
        best = self.fit(np.zeros(self.agents), null_space(np.ones((1, self.agents))))
        odds, sides = np.exp(self.log_odds(best)), len(self.identity)
        expected = self.covariances(odds)
        surprise = np.concatenate([-odds[:, :, None], np.broadcast_to(self.identity, expected.shape)], axis=2)
        seen = surprise @ self.products @ surprise.transpose(0, 2, 1)
        evidence = np.trace(expected, axis1=1, axis2=2) / sides
        trust = np.where(self.swept, 0.0, evidence / (evidence + _PRIOR_SETS * (1 - 1 / sides)))[:, None, None]
        covariance = np.linalg.pinv(self.gathered(expected), hermitian=True, rcond=1e-12)
        sandwich = covariance @ self.gathered(trust * seen + (1 - trust) * expected) @ covariance
        variances, freedom = sandwich.diagonal(), self.sets + _PRIOR_SETS - 1
        if student:
            variances = variances * (1 + 1 / freedom) * stdtrit(freedom, 0.975) ** 2 / _CHI_SQUARED_95
        return (self.rating(agent, best, covariance[agent], variances[agent]) for agent in range(self.agents))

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
            odds = np.exp(self.log_odds(strengths))
            surplus = np.bincount(self.lineups.ravel(), (self.won - self.games * odds).ravel(), self.agents)
            curvature = free.T @ self.gathered(self.covariances(odds)) @ free
            step = free @ np.linalg.lstsq(curvature, free.T @ surplus, rcond=None)[0]
            size = np.ptp(step[self.lineups], axis=1).max()
            strengths = strengths + step / max(1.0, size)  # Within one logit, the curvature can be trusted.
            if size < 1e-7:
                break
        return strengths

    def cost(self, strengths: Array) -> float:
        """The negative log-likelihood."""
        return -float(np.vdot(self.won, self.log_odds(strengths)))

    def log_odds(self, strengths: Array) -> Array:
        """The logarithm of each place's chance to win."""
        seated = strengths[self.lineups]
        logarithms: Array = -np.logaddexp.reduce(seated[:, None, :] - seated[:, :, None], axis=2)
        return logarithms

    def covariances(self, odds: Array) -> Array:
        """Of the places' wins in each lineup. The diagonal is a sum, as 1 less odds near 1 would lose its digits."""
        between = (self.games * odds)[:, :, None] * odds[:, None, :] * (1 - self.identity)
        covariances: Array = between.sum(axis=2, keepdims=True) * self.identity - between
        return covariances

    def gathered(self, matrices: Array) -> Array:
        """One matrix by agents, from a matrix by places for each lineup."""
        sums: Array = np.bincount(self.pairs, matrices.ravel(), self.agents**2).astype(np.float64)
        return sums.reshape(self.agents, self.agents)
