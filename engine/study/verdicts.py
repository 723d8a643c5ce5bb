"""When a study's figures are evidence enough for a claim."""

from collections.abc import Sequence

from trellis.study.estimates import is_clear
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


def misses_exact(found: Measures) -> bool:
    return found.exact is not None and not found.score.low - FAIR <= found.exact <= found.score.high + FAIR


def has_real_leads(found: Measures) -> bool:
    """Whether lead changes and comebacks may describe the game, and not just the engine's errors."""
    if is_alone(found) or found.blunders is None or any(seat.score.mean == 1 for seat in found.seats):
        return False
    moves_with_thinking = any(is_clear(change) for level in found.levels for change in level.changes.values())
    return not (blunders_much(found) or moves_with_thinking or misses_exact(found))
