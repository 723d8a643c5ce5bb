"""The moment at which a piece of training must end, however slow the game is."""

import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any

from trellis.cext.game import Game
from trellis.cext.search.limits import Limits
from trellis.workers.executor import Executor, InlineExecutor, Pending, Task

_POLL_SECONDS = 0.01


class Overdue(Exception):
    """Work was given up at its cutoff."""


class _Alarm(threading.Event):
    def __init__(self, cutoff: "Cutoff") -> None:
        super().__init__()
        self._cutoff = cutoff

    def is_set(self) -> bool:
        return self._cutoff.passed


class Cutoff:
    """So many seconds from now, or when `stop` is set. A worker gets the seconds that were left when it was sent."""

    def __init__(self, seconds: float = math.inf, stop: threading.Event | None = None) -> None:
        self._deadline, self._stop = time.monotonic() + seconds, stop

    @property
    def seconds(self) -> float:
        return max(0.0, self._deadline - time.monotonic())

    @property
    def passed(self) -> bool:
        return not self.seconds or (self._stop is not None and self._stop.is_set())

    @property
    def alarm(self) -> threading.Event:
        """The cutoff as the `stop` of a search."""
        return _Alarm(self)

    def check(self) -> None:
        if self.passed:
            raise Overdue

    def limits(self, core: Game) -> Limits:
        return Limits(core, self.seconds, stop=self._stop)

    def watch(self, executor: Executor) -> Executor:
        """An executor whose results raise `Overdue` rather than wait for a worker that is busy or still starting."""
        return executor if isinstance(executor, InlineExecutor) else _Watched(executor, self)

    def __reduce__(self) -> tuple[Any, ...]:
        return Cutoff, (self.seconds,)


NEVER = Cutoff()


class _Watched(Executor):
    def __init__(self, executor: Executor, cutoff: Cutoff) -> None:
        self._executor, self._cutoff = executor, cutoff

    @property
    def slots(self) -> int:
        return self._executor.slots

    def submit(self, function: Callable[[Task], object], task: Task) -> Pending:
        return _Awaited(self._executor.submit(function, task), self._cutoff)

    def close(self) -> None:
        self._executor.close()


class _Awaited:
    def __init__(self, pending: Pending, cutoff: Cutoff) -> None:
        self._pending, self._cutoff = pending, cutoff

    def result(self) -> Any:
        answer = Future[Any]()

        def fetch() -> None:
            try:
                answer.set_result(self._pending.result())
            except BaseException as error:
                answer.set_exception(error)

        threading.Thread(target=fetch, daemon=True).start()
        while not wait([answer], _POLL_SECONDS).done:
            self._cutoff.check()
        return answer.result()

    def cancel(self) -> object:
        return self._pending.cancel()
