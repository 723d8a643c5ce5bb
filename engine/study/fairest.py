"""Searches variants for the fairest, and spends its games where the answer is still open.

Each round doubles the games of the leader or of its most hopeful rival, as in LUCB (Kalyanakrishnan et al. 2012).
A variant is only ever looked at after a planned number of games, and the risk is shared among all those looks. So
the intervals hold together, whichever variants got the games and whenever the search stopped.
"""

from collections.abc import Callable, Sequence

from trellis.study.estimates import RISK, Estimate
from trellis.study.measures import Candidate

TOLERANCE = 0.02  # A variant that can be fairer than the leader by no more than this is not worth more games.
_FIRST_LOOK = 16

Play = Callable[[int, int, float], dict[str, Estimate]]  # The sides' scores in a variant's first games, at a risk


def search(labels: Sequence[str], play: Play, games: int) -> list[Candidate]:
    """The fairest first. All variants together get at most `games` for each."""
    budget, first = games * len(labels), min(_FIRST_LOOK, games)
    looks = (budget // first).bit_length()
    risk = RISK / (looks * len(labels))

    def look(index: int, count: int) -> Candidate:
        scores = play(index, count, risk)
        return Candidate(labels[index], count, scores, _unfairness(list(scores.values())), True)

    found = {index: look(index, first) for index in range(len(labels))}
    while True:
        leader = min(found, key=lambda index: found[index].unfairness.mean)
        bar = min(candidate.unfairness.high for candidate in found.values()) - TOLERANCE
        rivals = [index for index in found if index != leader and found[index].unfairness.low < bar]
        left = budget - sum(candidate.games for candidate in found.values())
        affordable = [index for index in rivals if found[index].games <= left]
        if not affordable:
            break
        rival = min(affordable, key=lambda index: _hope(found[index]))
        index = leader if found[leader].games <= found[rival].games else rival
        found[index] = look(index, 2 * found[index].games)

    # A lucky mean of few games must not beat a fair one of many, so the order is by what the evidence makes sure of.
    ranked = sorted(found.values(), key=lambda candidate: candidate.unfairness.high)
    return [candidate._replace(open=candidate.unfairness.low <= ranked[0].unfairness.high) for candidate in ranked]


def _unfairness(scores: Sequence[Estimate]) -> Estimate:
    equal = 1 / len(scores)
    return Estimate(
        max(abs(score.mean - equal) for score in scores),
        max(max(score.low - equal, equal - score.high, 0.0) for score in scores),
        max(max(score.high - equal, equal - score.low) for score in scores),
    )


def _hope(candidate: Candidate) -> float:
    """Its unfairness less two standard errors. This only steers the games, so it need not be a true bound."""
    return float(candidate.unfairness.mean - candidate.games**-0.5)
