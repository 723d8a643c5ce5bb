"""How a task runs on a worker of a Dask cluster."""

import threading
from collections.abc import Callable
from typing import Any

from trellis.agents.abandonment import abandoned
from trellis.workers.worker import answer

_WATCH_SECONDS = 0.2


def entry_point() -> Callable[[bytes, str], tuple[str, bytes | str]]:
    """What Dask is given to call. It returns the worker's address, and its answer or why it can give none.

    Dask loses a worker that fails to unpickle a task, and its scheduler unpickles tasks too. So the task stays bytes
    until it runs, and this function, being local, travels by value and needs nothing installed.
    """

    def trellis_task(request: bytes, version: str) -> tuple[str, bytes | str]:
        from distributed import get_worker

        worker = get_worker()
        try:
            from trellis.base.version import __version__

            if __version__ != version:
                return worker.address, f"has Trellis {__version__}, but the run uses {version}"
            from trellis.workers.cluster_task import perform
        except Exception as error:
            return worker.address, f"cannot load Trellis {version}: {error}"
        return worker.address, perform(worker, request)

    return trellis_task


def perform(worker: Any, request: bytes) -> bytes | str:
    """Dask cannot end a thread. It only marks the task as cancelled, when the client drops it or goes away."""
    task = worker.state.tasks[worker.get_current_task()]
    cancelled, done = threading.Event(), threading.Event()

    def watch() -> None:
        while not done.wait(_WATCH_SECONDS):
            if task.state == "cancelled":
                cancelled.set()

    token = abandoned.set(cancelled)
    threading.Thread(target=watch, daemon=True).start()
    try:
        result = answer(request)
        # Dask may revive a cancelled task, and a search that was cut short must not pass for a whole one.
        return "gave up a task that had been cancelled" if cancelled.is_set() else result
    finally:
        done.set()
        abandoned.reset(token)
