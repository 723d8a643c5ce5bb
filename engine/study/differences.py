"""Compares the variants of a study."""

from collections.abc import Sequence
from typing import NamedTuple

from trellis.study import estimates
from trellis.study.estimates import RISK, Estimate
from trellis.study.measures import Difference, Measures


class Availability(NamedTuple):
    share: float  # Of the games in which a kind of move is legal
    variant: str


def differences(variants: Sequence[Measures]) -> tuple[Difference, ...]:
    """Each against the first. The variants' scores are joint already, and there are fewer differences than variants."""
    first, *others = variants
    return tuple(
        Difference(
            other.variant,
            estimates.difference(_advantage(other), _advantage(first)),
            estimates.difference(*(_share(found.draws.mean, found, RISK / len(others)) for found in (other, first))),
            estimates.difference(*(_turns(found, RISK / len(others)) for found in (other, first))),
        )
        for other in others
        if (len(other.seats) == 1) == (len(first.seats) == 1)
    )


def availabilities(variants: Sequence[Measures]) -> list[tuple[str, Availability, Availability]]:
    """The kinds that are clearly legal more often in one variant than in another, the widest gap first."""
    legal = [{row.kind: row.games_available.mean for row in found.actions if row.games_available} for found in variants]
    kinds, gaps = sorted({kind for shares in legal for kind in shares}), []
    for kind in kinds:
        risk = RISK / (len(kinds) * len(variants))
        rows = [
            (_share(own.get(kind, 0), found, risk), found.variant) for own, found in zip(legal, variants, strict=True)
        ]
        (least, seldom), (most, often) = min(rows), max(rows)
        if least.high < most.low:
            gaps.append((kind, Availability(least.mean, seldom), Availability(most.mean, often)))
    return sorted(gaps, key=lambda gap: gap[1].share - gap[2].share)


def _advantage(found: Measures) -> Estimate:
    seat = next(seat for seat in found.seats if seat.side == found.starter)
    return seat.advantage or seat.score


def _share(mean: float, found: Measures, risk: float) -> Estimate:
    return estimates.share(mean * found.games, found.games, found.effective_games / found.games, risk)


def _turns(found: Measures, risk: float) -> Estimate:
    turns = estimates.Average()
    for length, games in found.games_by_turns.items():
        turns.add(length, games)
    return turns.over(found.games, found.effective_games / found.games, risk)
