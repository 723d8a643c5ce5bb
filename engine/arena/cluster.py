"""Workers on a Dask cluster."""

import logging
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import AbstractContextManager, contextmanager
from itertools import count
from typing import Any

from trellis import __version__
from trellis.arena.executor import Executor, Pending, Task
from trellis.errors import PositionError, printable, quote

CONNECT_SECONDS = 10.0
_RECOUNT_SECONDS = 1.0
# From the moment that it loses its scheduler, Dask's client logs tracebacks here, from a thread of its own.
_CLIENT_LOGS = ("distributed.client", "distributed.batched")


class ClusterExecutor(Executor):
    """The scheduler runs a task again if its worker dies. With no workers, tasks wait for one to join."""

    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise PositionError("cluster: needs Dask; install it with: pip install distributed") from None
        self._place = f"cluster {quote(address)}"
        if not address.strip():  # Dask would start a cluster of its own.
            raise PositionError("cluster: expected a scheduler's address, such as tcp://127.0.0.1:8786")
        connect: Any = distributed.Client
        try:
            self._client = connect(address.strip(), timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise PositionError(f"{self._place}: cannot connect: {printable(str(error))}") from None
        self._hush = lambda record: False
        for name in _CLIENT_LOGS:
            logging.getLogger(name).addFilter(self._hush)
        self._order = count()
        self._slots, self._counted_at = 1, -_RECOUNT_SECONDS

    @property
    def slots(self) -> int:
        if time.monotonic() - self._counted_at >= _RECOUNT_SECONDS:
            with self._reporting():
                slots = sum(self._client.nthreads().values())
            if self._slots and not slots:
                logging.getLogger("trellis").warning("%s has no workers; waiting for one to join", self._place)
            self._slots, self._counted_at = slots, time.monotonic()
        return self._slots

    def submit(self, function: Callable[[Task], object], task: Task) -> Pending:
        job = _Job(function, task, __version__)
        with self._reporting():
            future = self._client.submit(_Job.run, job, pure=False, priority=-next(self._order), fifo_timeout="0ms")
        return _ClusterPending(future, self._reporting)

    def close(self) -> None:
        try:
            self._client.close()
        finally:
            for name in _CLIENT_LOGS:
                logging.getLogger(name).removeFilter(self._hush)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        """For calls to Dask alone: how they fail depends on the moment at which the scheduler goes."""
        from distributed.client import ClosedClientError

        lost = PositionError(f"{self._place}: lost the scheduler; the same command resumes the run")
        if self._client.status != "running":
            raise lost
        try:
            yield
        except (CancelledError, ClosedClientError, OSError):
            raise lost from None


class _Job:
    """Keeps a task opaque: Dask would look into tuples and lists for work of its own."""

    def __init__(self, function: Callable[[Any], object], task: object, version: str) -> None:
        self.function, self.task, self.version = function, task, version

    def run(self) -> object:
        if self.version != __version__:
            raise PositionError(f"a worker has Trellis {__version__}, but the run uses {self.version}")
        return self.function(self.task)


class _ClusterPending:
    def __init__(self, future: Any, reporting: Callable[[], AbstractContextManager[None]]) -> None:
        self._future, self._reporting = future, reporting

    def result(self) -> object:
        from distributed import KilledWorker

        with self._reporting():
            try:
                return self._future.result()
            except KilledWorker:
                raise PositionError("several workers of the cluster in a row died on the same task") from None
            except Exception as error:
                if self._future.status != "error":
                    raise
                failure = error
        raise failure  # The task's own, which says nothing about the scheduler even if it is an OSError

    def cancel(self) -> None:
        self._future.release()
