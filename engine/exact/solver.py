"""Value iteration over an index. What the sweeps compute is explained in cext/exact/solution.pyx."""

import math
from collections.abc import Callable, Generator, Iterator

from trellis.cext.exact.index import Index
from trellis.cext.exact.runs import trace
from trellis.cext.exact.solution import Solution

MB = 2**20
_SOLUTION_BYTES = 8  # For each position
_SPARE_BYTES = 6  # For each position: holds the runs, and later the table if it cannot be saved
_SEGMENT = 2**16  # Positions between two looks at the clock
_TOLERANCE = 7e-8  # Rounding alone can move a lead by two steps of a float, 6e-8, in every sweep.
_MOST_ROUNDS = 1000


def memory_needed(index: Index) -> int:
    """In MB, rounded up."""
    return -(-index.size * (_SOLUTION_BYTES + _SPARE_BYTES) // MB)


class Solver:
    """Solves a game in small pieces, so that the caller can watch and interrupt it."""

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
        for _ in range(_MOST_ROUNDS):
            yield from self._converge(self.solution.improve_leads, _TOLERANCE, 0.45, 0.8)
            self.solution.forget_distances()
            yield from self._converge(self.solution.improve_distances, 0, 0.8, 1)
            if not self.solution.drop_illusions():
                self._kept.clear()
                return
        raise ArithmeticError("the values of this game do not converge")

    def _runs(self, first: int) -> bytes:
        """A segment that there was no room to keep is traced again in every sweep."""
        return self._kept.get(first) or trace(self._index, first, min(first + _SEGMENT, self._index.size))

    def _converge(
        self, improve: Callable[[bytes], float], tolerance: float, start: float, end: float
    ) -> Iterator[float]:
        sweeps = 0
        while True:
            change = yield from self._sweep(improve, end - (end - start) * math.exp(-sweeps / 12))
            sweeps += 1
            if change <= tolerance * (1 + sweeps // 500):  # The allowance grows, so that noise cannot go on for ever.
                return

    def _sweep(self, improve: Callable[[bytes], float], fraction: float) -> Generator[float, None, float]:
        change = 0.0
        for first in self._segments:
            change = max(change, improve(self._runs(first)))
            yield fraction
        return change
