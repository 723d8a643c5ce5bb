"""What quick games say of a game without hints: which search suits it, and an evaluation for alpha-beta."""

import random
from functools import lru_cache
from typing import Any, NamedTuple

from trellis.base.errors import PositionError
from trellis.cext.search.evaluator import Evaluator
from trellis.cext.search.linear import is_small
from trellis.cext.search.survey import Survey
from trellis.rules.contract import NOBODY, Rules

_FIRST_STEPS, _MORE_STEPS, _EVALUATIONS = 50_000, 950_000, 2_500_000
_FILLING = 2.5  # A board fills up if its mean position has so many times the start's features.
_WIDE = 20  # Moves that stay on offer
_SUDDEN, _SHORT = 20, 60  # Steps to the end
_TELLING = 0.5  # Mobility is dear to count, so a smaller weight is dropped.
_RIDGE = 0.01  # Of each count's variance
_SWING_STEPS, _LEAST_SWING, _NEVER_FUTILE = 500, 0.1, 100
_LOGITS_A_POINT = 4  # The slope of the logit at an even score


class Plan(NamedTuple):
    evaluator: Evaluator  # Shared, so fork it.
    settings: dict[str, Any]


@lru_cache(maxsize=16)
def plan_for_alphabeta(rules: Rules) -> Plan | None:
    """None where MCTS is the better search.

    That is where the board fills up, many moves stay on offer, and the end is far off. A move then keeps its meaning
    from one position to the next, which is what MCTS learns from.
    """
    try:
        return _survey(rules)
    except PositionError:
        return None  # The search reports a fault of the rules if it meets it, from the user's own position.


def _survey(rules: Rules) -> Plan | None:
    core, start = rules.core, rules.start()
    if not is_small(core) or core.turn_of(start) == NOBODY:
        return None
    survey = Survey(core, start)
    if not survey.extend(_FIRST_STEPS):
        return None
    stages = range(2 * core.feature_words, 2 * core.feature_words + core.stage_count)
    features = sum(_means(survey.products(), stages)[: stages.start : 2])
    fills_up = features > _FILLING * int.from_bytes(core.features_of(start), "little").bit_count()
    if fills_up and survey.lasting_moves > _WIDE and survey.steps_to_the_end > _SUDDEN:
        return None
    if not survey.extend(_MORE_STEPS):
        return None
    *weights, mobility = _fit(survey.products(), stages)
    # Long games would be too few to teach more than noise.
    evaluations = _EVALUATIONS if survey.steps_to_the_end < _SHORT else 0
    evaluator = survey.refine([*weights, mobility * (mobility > _TELLING)], evaluations)
    if evaluator is None:
        return None
    is_sudden = survey.steps_to_the_end <= _SUDDEN  # Threats decide then, of which the evaluation knows nothing.
    futility = _NEVER_FUTILE if is_sudden else round(max(_mean_swing(rules, evaluator), _LEAST_SWING), 2)
    return Plan(evaluator, {"threats": is_sudden, "futility": futility})


def _mean_swing(rules: Rules, evaluator: Evaluator) -> float:
    """By how many logits a random step changes the evaluation. One that ends a game counts as 0."""
    core, rng, state, swings = rules.core, random.Random(0), rules.start(), 0.0
    for _ in range(_SWING_STEPS):
        child = core.after(state, rng.choice(core.moves_of(state)))
        if core.turn_of(child) == NOBODY:
            child = rules.start()
        else:
            swings += abs(evaluator.logit_of(child) - evaluator.logit_of(state))
        state = child
    return swings / _SWING_STEPS


def _means(products: list[list[float]], stages: range) -> list[float]:
    """The counts of the stages sum to 1, so a count's products with them sum to its mean."""
    return [sum(row[stage] for stage in stages) for row in products]


def _fit(products: list[list[float]], stages: range) -> list[float]:
    """Ridge regression of the score on the counts, by Gauss-Jordan elimination, since numpy is slow to import."""
    means = _means(products, stages)
    rows = [
        [product - means[i] * mean for product, mean in zip(products[i], means, strict=True)]
        for i in range(len(products) - 1)
    ]
    for i, row in enumerate(rows):
        row[i] += _RIDGE * row[i] + 1e-6
    for i, pivot in enumerate(rows):
        for row in rows:
            if row is not pivot and (factor := row[i] / pivot[i]):
                row[i:] = [own - factor * other for own, other in zip(row[i:], pivot[i:], strict=True)]
    weights = [row[-1] / row[i] for i, row in enumerate(rows)]
    intercept = means[-1] - sum(weight * mean for weight, mean in zip(weights, means, strict=False))
    return [_LOGITS_A_POINT * (weight + intercept * (i in stages)) for i, weight in enumerate(weights)]
