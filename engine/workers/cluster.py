"""Workers on a Dask cluster."""

import logging
import math
import pickle
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from itertools import count
from typing import Any, NamedTuple

from trellis.base.errors import PositionError, WorkerError, printable, quote, reworded
from trellis.base.version import __version__
from trellis.workers.cluster_task import entry_point
from trellis.workers.executor import Executor, Pending, Task

CONNECT_SECONDS = 10.0
JOIN_SECONDS = 600.0  # For a first worker, which a batch system may have yet to start
REJOIN_SECONDS = 30.0  # For another, once the last one is lost
_RECOUNT_SECONDS = 1.0
# From the moment that it loses its scheduler, Dask's client logs tracebacks here, from a thread of its own.
_CLIENT_LOGS = ("distributed.client", "distributed.batched")


class ClusterExecutor(Executor):
    """The scheduler runs a task again if its worker dies. With no workers, tasks wait a while for one to join."""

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
            kind = WorkerError if isinstance(error, OSError) else PositionError
            raise kind(f"{self._place}: cannot connect: {printable(str(error))}") from None
        self._hush = lambda record: False
        for name in _CLIENT_LOGS:
            logging.getLogger(name).addFilter(self._hush)
        self._order = count()
        self._entry_point = entry_point()
        self._workers: dict[str, int] = {}  # Their threads, by address
        self._counted_at = -math.inf
        self._vacancy: tuple[float, str] | None = None  # While there are none: when to give up, and what to say then

    @property
    def slots(self) -> int:
        self._count_workers()
        return sum(self._workers.values())

    def submit(self, function: Callable[[Task], object], task: Task) -> Pending:
        request = pickle.dumps((function, task))
        with self._reporting():
            future = self._client.submit(
                self._entry_point, request, __version__, pure=False, priority=-next(self._order), fifo_timeout="0ms"
            )
        return _ClusterPending(future, self._result_of)

    def close(self) -> None:
        try:
            self._client.close()
        finally:
            for name in _CLIENT_LOGS:
                logging.getLogger(name).removeFilter(self._hush)

    def _result_of(self, future: Any) -> object:
        while not (reply := self._poll(future)):
            self._count_workers()
            if self._vacancy and time.monotonic() > self._vacancy[0]:
                raise WorkerError(f"{self._place}: {self._vacancy[1]}; the same command resumes the run")
        address, answer = reply
        if isinstance(answer, str):
            raise WorkerError(printable(f"worker {address} {answer}"))
        done, outcome = pickle.loads(answer)
        if done:
            return outcome
        if isinstance(outcome, PositionError):
            raise reworded(outcome, f"worker {printable(address)}: {outcome}")
        raise outcome

    def _poll(self, future: Any) -> tuple[str, bytes | str] | None:
        from distributed import KilledWorker

        with self._reporting():
            try:
                reply: tuple[str, bytes | str] = future.result(timeout=_RECOUNT_SECONDS)
            except (TimeoutError, UnboundLocalError):  # Dask raises the second if its timeout races with the result.
                return None
            except KilledWorker as error:
                last = printable(error.last_worker.address)
                raise WorkerError(f"worker {last} died, and so did the others that had the same task") from None
        return reply

    def _count_workers(self) -> None:
        """Tell of workers that have gone, and note since when there are none."""
        if (now := time.monotonic()) - self._counted_at < _RECOUNT_SECONDS:
            return
        with self._reporting():
            workers: dict[str, int] = self._client.nthreads()
        gone = printable(", ".join(sorted(self._workers.keys() - workers.keys())))
        self._workers, self._counted_at = workers, now
        log = logging.getLogger("trellis")
        if workers:
            self._vacancy = None
            if gone:
                log.warning("lost worker %s; the others take over its games", gone)
        elif gone:
            self._vacancy = now + REJOIN_SECONDS, f"lost worker {gone}, and no other joined"
            log.warning("lost worker %s; waiting %g s for another to join", gone, REJOIN_SECONDS)
        elif not self._vacancy:
            self._vacancy = now + JOIN_SECONDS, "no worker joined"
            log.warning("%s has no workers; waiting %g s for one to join", self._place, JOIN_SECONDS)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        """For calls to Dask alone: how they fail depends on the moment at which the scheduler goes."""
        from distributed.client import ClosedClientError

        lost = WorkerError(f"{self._place}: lost the scheduler; the same command resumes the run")
        if self._client.status != "running":
            raise lost
        try:
            yield
        except (CancelledError, ClosedClientError, OSError):
            raise lost from None


class _ClusterPending(NamedTuple):
    future: Any
    wait: Callable[[Any], object]

    def result(self) -> object:
        return self.wait(self.future)

    def cancel(self) -> None:
        self.future.release()
