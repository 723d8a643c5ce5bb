"""Sums from which means and their variances follow, so that a run need not keep its results."""

from collections.abc import Iterable, Sequence
from typing import Self


class Moments:
    """Of sets of games that share their luck. A set is a vector: how many results it holds, then their totals."""

    def __init__(self, totals: int = 1) -> None:
        self.count = 0.0
        self.sums = [0.0] * (1 + totals)
        self.products = [[0.0] * (1 + totals) for _ in self.sums]

    @classmethod
    def of(cls, sets: Iterable[tuple[Sequence[float], float]], totals: int = 1) -> Self:
        """From each kind of set, with how often it came up."""
        moments = cls(totals)
        for vector, count in sets:
            moments.add(vector, count)
        return moments

    def add(self, vector: Sequence[float], count: float = 1.0) -> None:
        self.count += count
        for row, value in enumerate(vector):
            self.sums[row] += count * value
            self.products[row] = [
                total + count * value * other for total, other in zip(self.products[row], vector, strict=True)
            ]

    def weighted(self, weight: float) -> "Moments":
        """As if each set had come up `weight` times."""
        scaled = Moments()
        scaled.count, scaled.sums = weight * self.count, [weight * total for total in self.sums]
        scaled.products = [[weight * total for total in row] for row in self.products]
        return scaled

    @property
    def size(self) -> float:
        return self.sums[0]

    @property
    def mean(self) -> float:
        """Of the first total."""
        return self.sums[1] / self.size

    @property
    def scatter(self) -> float:
        """The sum of the squares by which the sets' first totals miss what the mean gives for their sizes."""
        (sizes, mixed, *_), (_, totals, *_), *_ = self.products
        return max(totals - 2 * self.mean * mixed + self.mean**2 * sizes, 0.0)
