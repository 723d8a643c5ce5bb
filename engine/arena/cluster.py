"""Workers on a Dask cluster."""

import logging
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from itertools import count
from typing import Any

from trellis import __version__
from trellis.arena.executor import Executor, Pending, Task
from trellis.errors import PositionError, printable, quote

CONNECT_SECONDS = 10.0
_RECOUNT_SECONDS = 1.0


class ClusterExecutor(Executor):
    """The scheduler runs a task again if its worker dies. With no workers, tasks wait for one to join."""

    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise PositionError("cluster: needs Dask; install it with: pip install 'trellis[cluster]'") from None
        self._place = f"cluster {quote(address)}"
        if not address.strip():  # Dask would start a cluster of its own.
            raise PositionError("cluster: expected a scheduler's address, such as tcp://127.0.0.1:8786")
        connect: Any = distributed.Client
        try:
            self._client = connect(address.strip(), timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise PositionError(f"{self._place}: cannot connect: {printable(str(error))}") from None
        self._order = count()
        self._slots, self._counted_at = 1, -_RECOUNT_SECONDS

    @property
    def slots(self) -> int:
        if time.monotonic() - self._counted_at >= _RECOUNT_SECONDS:
            with _reporting(self._place, OSError):
                slots = sum(self._client.nthreads().values())
            if self._slots and not slots:
                logging.getLogger("trellis").warning("%s has no workers; waiting for one to join", self._place)
            self._slots, self._counted_at = slots, time.monotonic()
        return self._slots

    def submit(self, function: Callable[[Task], object], task: Task) -> Pending:
        job = _Job(function, task, __version__)
        with _reporting(self._place):
            future = self._client.submit(_Job.run, job, pure=False, priority=-next(self._order), fifo_timeout="0ms")
        return _ClusterPending(future, self._place)

    def close(self) -> None:
        log = logging.getLogger("distributed")
        level = log.level
        log.setLevel(logging.CRITICAL)  # A client that is still trying to reconnect logs a traceback as it closes.
        try:
            self._client.close()
        finally:
            log.setLevel(level)


class _Job:
    """Keeps a task opaque: Dask would look into tuples and lists for work of its own."""

    def __init__(self, function: Callable[[Any], object], task: object, version: str) -> None:
        self.function, self.task, self.version = function, task, version

    def run(self) -> object:
        if self.version != __version__:
            raise PositionError(f"a worker has Trellis {__version__}, but the run uses {self.version}")
        return self.function(self.task)


class _ClusterPending:
    def __init__(self, future: Any, place: str) -> None:
        self._future, self._place = future, place

    def result(self) -> object:
        with _reporting(self._place):
            return self._future.result()

    def cancel(self) -> None:
        self._future.release()


@contextmanager
def _reporting(place: str, *signs_of_loss: type[Exception]) -> Iterator[None]:
    from distributed import KilledWorker
    from distributed.client import ClosedClientError
    from distributed.comm.core import CommClosedError

    lost: tuple[type[Exception], ...] = (CancelledError, ClosedClientError, CommClosedError, *signs_of_loss)
    try:
        yield
    except KilledWorker:
        raise PositionError(f"{place}: several workers in a row died on the same task") from None
    except lost:
        raise PositionError(f"{place}: lost the scheduler; the same command resumes the run") from None
