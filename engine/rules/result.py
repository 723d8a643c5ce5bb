"""What a search found, in the core's terms: moves are integers, and a `value` is the first player's."""

from typing import NamedTuple


class Line(NamedTuple):
    """One move, or one outcome of chance, of the searched position."""

    moves: list[int]  # Begins with the move.
    value: float
    exact: bool
    ends_in: int | None  # Steps to the end of a proven win or loss, the move included
    visits: int
    values: tuple[float, ...] | None = None  # Each player's. A duel may do without.


class SearchResult(NamedTuple):
    value: float
    exact: bool
    lines: list[Line]  # Best first for the player to move; at a chance step, every outcome
    nodes: int
    depth: int
    reserve: Line | None = None  # A proven move outside the lines. Calibration may put their estimates below it.
    values: tuple[float, ...] | None = None


def values_of(found: Line | SearchResult) -> tuple[float, ...]:
    """Each player's expected return."""
    return found.values or (found.value, 1 - found.value)
