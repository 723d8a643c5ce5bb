"""Which of several players is the strongest, from as few games as may be."""

from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

_SPREAD = 0.5  # Of the ratings, before any game. A lead of 0.1 is about 35 Elo.
_RISK = 0.2  # At most, that a player who is no better takes the title


class Race:
    """A Bayesian linear model, in which a player's lead in a pair of games is its rating less the other's, plus noise.

    A lead is a difference of mean scores, from -1 to 1. Player 0 holds the title.
    """

    def __init__(self, players: int, seed: int) -> None:
        self._rng = np.random.default_rng(seed)
        self._meetings, self._leads = np.zeros((players, players)), np.zeros(players)
        self.pairs, self._squares = 0, 0.0

    def note(self, first: int, second: int, lead: float) -> None:
        signs = np.zeros(len(self._leads))
        signs[[first, second]] = 1, -1
        self._meetings += np.outer(signs, signs)
        self._leads += lead * signs
        self.pairs += 1
        self._squares += lead**2

    def pairing(self) -> tuple[int, int]:
        """The best player by one draw of the ratings, and the best other one by another (double Thompson sampling).

        So the games go to those who may yet win.
        """
        draws = self._rng.multivariate_normal(*self._ratings(), size=2, method="cholesky")
        first = int(draws[0].argmax())
        draws[1, first] = -np.inf
        return first, int(draws[1].argmax())

    def winner(self, earned: bool) -> int:
        """The holder, unless another clearly leads it.

        A title that was `earned`, and is no mere guess, runs its risk against all others together (Bonferroni).
        """
        means, covariance = self._ratings()
        errors = np.sqrt(covariance.diagonal() + covariance[0, 0] - 2 * covariance[0])
        margin = NormalDist().inv_cdf(1 - _RISK / (max(len(means) - 1, 1) if earned else 1))
        return int((means - margin * errors).argmax())

    def _ratings(self) -> tuple[NDArray[np.floating], NDArray[np.floating]]:
        """Their means and their covariance."""
        noise = (self._squares + 1) / (self.pairs + 1)  # One imagined pair keeps it from 0.
        covariance = np.linalg.inv(self._meetings / noise + np.eye(len(self._leads)) / _SPREAD**2)
        return covariance @ self._leads / noise, covariance
