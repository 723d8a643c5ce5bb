"""What random games say of a game without hints: which search suits it, and an evaluation for alpha-beta."""

from functools import lru_cache

from trellis.base.errors import PositionError
from trellis.cext.search.counts import MOST_COUNTS, CountEvaluator, Survey, count_of_counts
from trellis.cext.search.evaluator import Evaluator
from trellis.rules.contract import NOBODY, Rules

_FIRST_STEPS, _MORE_STEPS = 50_000, 950_000
_FILLING = 2.5  # A board fills up if its mean position has so many times the start's features.
_RIDGE = 0.01  # Of each count's variance
_LOGITS_A_POINT = 4  # The slope of the logit at an even score


def fitted_evaluator(rules: Rules) -> Evaluator | None:
    """An evaluation by counts, or None where MCTS is the better search.

    Where the board fills up, a move keeps its meaning from one position to the next, which is what MCTS learns from.
    Where pieces move about or are taken, it does not, and material tells.
    """
    weights = _weights(rules)
    return CountEvaluator(rules.core, weights) if weights else None


@lru_cache(maxsize=16)
def _weights(rules: Rules) -> list[float] | None:
    core = rules.core
    if not core.feature_words or count_of_counts(core) > MOST_COUNTS:
        return None
    stages = range(2 * core.feature_words, count_of_counts(core))
    try:
        start = rules.start()
        if core.turn_of(start) == NOBODY:
            return None
        survey = Survey(core, start)
        if not survey.extend(_FIRST_STEPS):
            return None
        features = sum(_means(survey.products(), stages)[: stages.start : 2])
        if features > _FILLING * int.from_bytes(core.features_of(start), "little").bit_count():
            return None
        return _fit(survey.products(), stages) if survey.extend(_MORE_STEPS) else None
    except PositionError:
        return None  # The search reports a fault of the rules if it meets it, from the user's own position.


def _means(products: list[list[float]], stages: range) -> list[float]:
    """The counts of the stages sum to 1, so a count's products with them sum to its mean."""
    return [sum(row[stage] for stage in stages) for row in products]


def _fit(products: list[list[float]], stages: range) -> list[float]:
    """Ridge regression of the score on the counts, by Gauss-Jordan elimination, since numpy is slow to import."""
    means = _means(products, stages)
    rows = [
        [product - means[i] * mean for product, mean in zip(products[i], means, strict=True)]
        for i in range(stages.stop)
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
