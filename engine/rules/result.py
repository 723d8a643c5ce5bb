"""What a search found, in the core's terms: moves are integers, and values are for the first player."""

from typing import NamedTuple


class Line(NamedTuple):
    """One move, or one outcome of chance, of the searched position."""

    moves: list[int]  # Begins with the move.
    value: float
    exact: bool
    ends_in: int | None  # Steps to the end of a proven win or loss, the move included
    visits: int


class SearchResult(NamedTuple):
    value: float
    exact: bool
    lines: list[Line]  # Best first for the player to move; at a chance step, every outcome
    nodes: int
    depth: int
    reserve: Line | None = None  # A proven move outside the lines. Calibration may put their estimates below it.
