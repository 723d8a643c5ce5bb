"""Tells games that were played before, and how much evidence is left once they are allowed for."""

from array import array
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Hashable
from functools import partial

_BUCKETS = 256  # Keeps each insertion short
_NOTABLE = 0.9  # A smaller share of effective games earns a warning.


class Repeats:
    """Counts games in eight bytes for each distinct one."""

    def __init__(self) -> None:
        self.games = self.distinct = 0
        self._squares = 0  # Of how often each distinct game was played
        self._digests: defaultdict[int, array[int]] = defaultdict(partial(array, "q"))  # Each bucket is sorted.
        self._again: Counter[int] = Counter()

    def add(self, game: Hashable) -> bool:
        """Count a game, and say whether it is new."""
        digest = hash(game)
        bucket = self._digests[digest % _BUCKETS]
        place = bisect_left(bucket, digest)
        self.games += 1
        if place < len(bucket) and bucket[place] == digest:
            self._again[digest] += 1
            self._squares += 2 * self._again[digest] + 1
            return False
        bucket.insert(place, digest)
        self.distinct += 1
        self._squares += 1
        return True

    @property
    def weight(self) -> float:
        """What a game is worth as evidence: 1 without repeats, and 1 / k if every game was played k times."""
        return self.games / self._squares if self.games else 1.0

    @property
    def effective(self) -> float:
        """Kish's effective sample size, which is at most the number of distinct games.

        Leaving repeats out instead would bias the scores of a short game, whose likeliest lines are bound to recur.
        """
        return self.games * self.weight


def warning(games: int, distinct: int, effective: float, which: str = "games") -> str | None:
    """What to tell the reader of figures that repeats have made notably less sure."""
    if effective >= _NOTABLE * games:
        return None
    return (
        f"{games - distinct:,} of {games:,} {which} repeat an earlier one, so as evidence the {games:,} count as "
        f"{effective:,.0f}; more --opening-steps make games differ"
    )
