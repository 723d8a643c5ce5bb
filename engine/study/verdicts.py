"""When a study's figures are evidence enough for a claim."""

from collections.abc import Sequence

from trellis.study.measures import Measures, Seat
from trellis.study.sides import FAIR

_TOLERABLE_BLUNDERS = 0.1  # The share of games with one


def judgement(seats: Sequence[Seat]) -> str:
    """What the intervals of the sides' advantages say; nothing if they are too wide."""
    edges = {seat.side: seat.advantage for seat in seats if seat.advantage}
    if all(edge.low >= -FAIR and edge.high <= FAIR for edge in edges.values()):
        return "fair"
    if ahead := [side for side, edge in edges.items() if edge.low > 0]:
        return f"favours {' and '.join(ahead)}"
    behind = [side for side, edge in edges.items() if edge.high < 0]
    return f"is hard on {' and '.join(behind)}" if behind else ""


def is_alone(found: Measures) -> bool:
    return len(found.seats) == 1


def blunders_much(found: Measures) -> bool:
    return found.blunders is not None and found.blunders.low > _TOLERABLE_BLUNDERS
