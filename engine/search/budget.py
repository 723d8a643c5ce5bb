"""What one call may spend, shared out among the searches that serve it."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event
from time import monotonic

from trellis.cext.game import Game
from trellis.cext.search.limits import Limits
from trellis.rules.result import SearchResult

_REPORT_SECONDS = 0.2


class Budget:
    """It holds its callbacks only while they are needed. They lead to the searches, whose limits lead back here."""

    def __init__(
        self,
        core: Game,
        time: float | None,
        nodes: int | None,
        depth: int | None,
        stop: Event | None,
    ) -> None:
        self.core, self.time, self.nodes, self.depth, self.stop = core, time, nodes, depth, stop
        self._listener: Callable[[SearchResult], None] | None = None
        self._so_far: Callable[[], SearchResult] | None = None
        self._started = self._reported = monotonic()

    @property
    def elapsed(self) -> float:
        return monotonic() - self._started

    @property
    def time_left(self) -> float:
        return math.inf if self.time is None else max(0.0, self.time - self.elapsed)

    @property
    def stopped(self) -> bool:
        return self.stop is not None and self.stop.is_set()

    @property
    def forbids_steps(self) -> bool:
        """Whether it is spent, in a game whose steps may be too slow for rounding off an answer."""
        return self.core.interpreted and (self.stopped or not self.time_left)

    @contextmanager
    def reporting_to(self, listener: Callable[[SearchResult], None] | None) -> Iterator[None]:
        self._listener = listener
        try:
            yield
        finally:
            self._listener = None

    @contextmanager
    def reporting_from(self, so_far: Callable[[], SearchResult]) -> Iterator[None]:
        self._so_far = so_far
        try:
            yield
        finally:
            self._so_far = None

    def limits(self, nodes: int | None, seconds: float = math.inf) -> Limits:
        """Limits for one search, within the time that is left."""
        seconds = min(seconds, self.time_left)
        timed = self.time is not None or seconds < math.inf
        return Limits(self.core, seconds if timed else None, nodes, self.depth, self._poll, self.stop)

    def _poll(self) -> bool:
        if self._so_far and self._listener and monotonic() - self._reported >= _REPORT_SECONDS:
            self._listener(self._so_far())
            self._reported = monotonic()
        return self.stopped
