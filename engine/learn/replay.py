"""The samples that the net has learned once, and learns again."""

from collections import deque

import numpy as np
from numpy.typing import NDArray

_MAX_BYTES = 640 * 2**20


class Replay:
    """Keeps the latest rounds."""

    def __init__(self, sample_size: int) -> None:
        self._sample_size = sample_size
        self._rounds: deque[NDArray[np.uint8]] = deque()
        self._added = self._kept = 0

    def add(self, samples: bytes, rounds: int, share: float) -> None:
        """So many rounds stay, or this share of all samples so far if that is more."""
        self._rounds.append(np.frombuffer(samples, np.uint8).reshape(-1, self._sample_size))
        self._added += len(self._rounds[-1])
        self._kept += len(self._rounds[-1])
        while self._kept * self._sample_size > _MAX_BYTES or (
            len(self._rounds) > rounds and self._kept > share * self._added
        ):
            self._kept -= len(self._rounds.popleft())

    def draw(self, rounds: int, seed: int) -> bytes:
        """About as many different samples as so many rounds hold."""
        rng = np.random.default_rng(seed)
        return b"".join(rows[rng.random(len(rows)) < rounds / len(self._rounds)].tobytes() for rows in self._rounds)
