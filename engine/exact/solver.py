"""Value iteration. What the sweeps compute is explained in solution.pyx and returns.pyx of cext/exact."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count
from typing import TYPE_CHECKING

from trellis.cext.exact.index import Index
from trellis.cext.exact.runs import trace
from trellis.cext.exact.solution import Solution
from trellis.exact.errors import Unsettled

if TYPE_CHECKING:
    from trellis.cext.exact.returns import Returns

Parts = Sequence[Iterable[bytes]]  # Each gives its runs anew for every sweep. No step leads into a later part.

MB = 2**20
_SOLUTION_BYTES = 8  # For each position
_SPARE_BYTES = 6  # For each position: holds the runs, and later the table if it cannot be saved
_SEGMENT = 2**16  # Positions between two looks at the clock
_TOLERANCE = 7e-8  # Rounding alone can move a lead by two steps of a float, 6e-8, in every sweep.
_DOUBLE_TOLERANCE = 3e-16
_MOST_ROUNDS, _MOST_ROUNDS_OF_RETURNS = 1000, 20
_PATIENCE = 1000  # Sweeps
_CIRCLES = (
    "in a cycle of its positions the players' best replies to one another keep changing, so the values do not settle"
)


def memory_needed(index: Index) -> int:
    """In MB, rounded up."""
    return -(-index.size * (_SOLUTION_BYTES + _SPARE_BYTES) // MB)


class Solver:
    """Solves a game with an index in small pieces, so that the caller can watch and interrupt it."""

    def __init__(self, index: Index, memory: int) -> None:
        self.solution = Solution(index.size)
        self._index = index
        self._segments = range(0, index.size, _SEGMENT)
        self._kept: dict[int, bytes] = {}
        self._room = memory * MB - index.size * _SOLUTION_BYTES

    def work(self) -> Iterator[float]:
        """Yield an estimate of the fraction done after each piece. At the end `solution` is complete."""
        for first in self._segments:
            runs = self._runs(first)
            self._room -= len(runs)
            if self._room < 0:
                break
            self._kept[first] = runs
            yield 0.45 * first / self._index.size
        yield from find_leads(self.solution, [self], 0.45, 1)
        self._kept.clear()

    def __iter__(self) -> Iterator[bytes]:
        """The whole index is one part."""
        return map(self._runs, self._segments)

    def _runs(self, first: int) -> bytes:
        """A segment that there was no room to keep is traced again in every sweep."""
        return self._kept.get(first) or trace(self._index, first, min(first + _SEGMENT, self._index.size))


# Each function below yields the fraction done, from `start` to `end`, after each piece of its work.


def find_leads(solution: Solution, parts: Parts, start: float, end: float) -> Iterator[float]:
    middle = start + 0.64 * (end - start)
    for _ in range(_MOST_ROUNDS):
        yield from converge(solution.improve_leads, parts, _TOLERANCE, start, middle)
        solution.forget_distances()
        yield from converge(solution.improve_distances, parts, 0, middle, end)
        if not solution.drop_illusions():
            return
    raise ArithmeticError("the values of this game do not converge")


def find_returns(returns: "Returns", parts: Parts) -> Iterator[float]:
    """The same for each player's returns, which need not have a fixed point."""
    for _ in range(_MOST_ROUNDS_OF_RETURNS):
        yield from converge(returns.improve_returns, parts, tolerance_of(returns), 0, 0.9, patient=False)
        returns.forget_distances()
        yield from converge(returns.improve_distances, parts, 0, 0.9, 1)
        if not returns.drop_illusions():
            return
    raise Unsettled(_CIRCLES)


def tolerance_of(returns: "Returns") -> float:
    return _DOUBLE_TOLERANCE * returns.scale


def converge(
    improve: Callable[[bytes], float], parts: Parts, tolerance: float, start: float, end: float, patient: bool = True
) -> Iterator[float]:
    """Sweep each part until it stands still. Unless `patient`, one whose changes stop shrinking is Unsettled."""
    for done, part in enumerate(parts):
        least, least_at = math.inf, 0
        for sweeps in count():
            change = 0.0
            for runs in part:
                change = max(change, improve(runs))
                yield start + (end - start) * (done + 1 - math.exp(-sweeps / 12)) / len(parts)
            if change <= tolerance * (1 + sweeps // 500):  # The allowance grows, so that noise cannot go on for ever.
                break
            if change < 0.999 * least:
                least, least_at = change, sweeps
            elif not patient and sweeps > least_at + _PATIENCE:
                raise Unsettled(_CIRCLES)
