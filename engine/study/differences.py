"""Compares each variant with the first."""

from collections.abc import Sequence

from trellis.study import estimates
from trellis.study.estimates import RISK, Estimate
from trellis.study.measures import Difference, Measures


def differences(variants: Sequence[Measures]) -> tuple[Difference, ...]:
    """The variants' scores are joint already, and there are fewer differences than variants."""
    first, *others = variants
    return tuple(
        Difference(
            other.variant,
            estimates.difference(_advantage(other), _advantage(first)),
            estimates.difference(*(_draws(found, RISK / len(others)) for found in (other, first))),
            estimates.difference(*(_turns(found, RISK / len(others)) for found in (other, first))),
        )
        for other in others
        if (len(other.seats) == 1) == (len(first.seats) == 1)
    )


def _advantage(found: Measures) -> Estimate:
    seat = next(seat for seat in found.seats if seat.side == found.starter)
    return seat.advantage or seat.score


def _draws(found: Measures, risk: float) -> Estimate:
    return estimates.share(found.draws.mean * found.games, found.games, found.effective_games / found.games, risk)


def _turns(found: Measures, risk: float) -> Estimate:
    turns = estimates.Average()
    for length, games in found.games_by_turns.items():
        turns.add(length, games)
    return turns.over(found.games, found.effective_games / found.games, risk)
