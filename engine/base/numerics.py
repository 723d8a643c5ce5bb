"""The three scales of an advantage: an expected score from 0 to 1, its logit, and Elo."""

import math

ELO_PER_LOGIT = 400 / math.log(10)


def sigmoid(logit: float) -> float:
    """The expected score. No logit overflows it."""
    return (1 + math.tanh(logit / 2)) / 2


def logit_of(score: float) -> float:
    return math.log(score / (1 - score))


def score_at(elo: float) -> float:
    """The expected score of a player who is so much stronger than the other."""
    return sigmoid(elo / ELO_PER_LOGIT)
