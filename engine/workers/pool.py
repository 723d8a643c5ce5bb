"""Worker processes on this machine.

`ProcessPoolExecutor` would not do: one dead worker breaks the whole pool, workers outlive a killed parent, and a
caller's script would need a `__main__` guard.
"""

import pickle
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from multiprocessing.connection import Connection

from trellis.agents.process import GuardedProcess, describe_exit
from trellis.base.errors import WorkerError
from trellis.workers.executor import Executor, Pending, Task

_ATTEMPTS = 4  # A task that this many workers died on is taken to be the cause.
_EXIT_SECONDS = 2.0


class _Worker:
    def __init__(self) -> None:
        ours, theirs = socket.socketpair()
        with theirs:
            command = [sys.executable, "-P", "-m", "trellis.workers.worker", str(theirs.fileno())]
            # What a task prints goes to standard error, as standard output may be promised to JSON.
            self.process = GuardedProcess(command, pass_fds=[theirs.fileno()], stdin=subprocess.DEVNULL, stdout=2)
        self.connection = Connection(ours.detach())
        self.connection.send(sys.path)


class PoolExecutor(Executor):
    """Each thread of a thread pool starts one process when it first has a task, and another if that one dies."""

    def __init__(self, workers: int) -> None:
        self._count = workers
        self._threads = ThreadPoolExecutor(workers, thread_name_prefix="trellis-worker")
        self._workers: dict[int, _Worker] = {}  # By thread
        self._lock = threading.Lock()
        self._closed = False

    @property
    def slots(self) -> int:
        return self._count

    def submit(self, function: Callable[[Task], object], task: Task) -> Pending:
        return self._threads.submit(self._run, pickle.dumps((function, task)))

    def close(self) -> None:
        with self._lock:
            self._closed = True
            workers, self._workers = list(self._workers.values()), {}
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in workers:
            worker.process.child.terminate()
        deadline = time.monotonic() + _EXIT_SECONDS
        for worker in workers:
            worker.process.end(max(0.0, deadline - time.monotonic()))
        self._threads.shutdown()
        for worker in workers:
            worker.connection.close()

    def _run(self, request: bytes) -> object:
        status = None
        for _ in range(_ATTEMPTS):
            worker = self._own_worker()
            try:
                worker.connection.send_bytes(request)
                answer = worker.connection.recv_bytes()
            except (EOFError, OSError):
                status = self._bury_own_worker()
                continue
            done, outcome = pickle.loads(answer)
            if not done:
                raise outcome
            return outcome
        cause = "" if status is None else f"; the last {describe_exit(status)}"
        raise WorkerError(f"{_ATTEMPTS} workers in a row died on the same task{cause}")

    def _own_worker(self) -> _Worker:
        with self._lock:
            if self._closed:
                raise CancelledError
            if (thread := threading.get_ident()) not in self._workers:
                try:
                    self._workers[thread] = _Worker()
                except OSError as error:
                    raise WorkerError(f"cannot start a worker: {error.strerror}; ask for fewer workers") from None
            return self._workers[thread]

    def _bury_own_worker(self) -> int | None:
        with self._lock:
            if self._closed:
                raise CancelledError
            worker = self._workers.pop(threading.get_ident())
        worker.connection.close()
        return worker.process.end(_EXIT_SECONDS)
