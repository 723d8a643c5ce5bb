"""The one interface through which work reaches this machine's cores or a cluster."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Generator, Iterable
from itertools import islice
from typing import Any, Protocol, Self, TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")

_TASKS_PER_SLOT = 8  # How far the others may run ahead of a slow task


class Pending(Protocol):
    def result(self) -> Any: ...
    def cancel(self) -> object: ...


class Executor(ABC):
    """Runs tasks somewhere. Close it, or use it in a `with` block."""

    @property
    @abstractmethod
    def slots(self) -> int:
        """How many tasks can run at once just now."""

    @abstractmethod
    def submit(self, function: Callable[[Task], object], task: Task) -> Pending:
        """Start one task."""

    @abstractmethod
    def close(self) -> None:
        """Abandon unfinished tasks, and end the processes that this executor started."""

    def map(self, function: Callable[[Task], Result], tasks: Iterable[Task]) -> Generator[Result, None, None]:
        """Yield `function(task)` for each task, in their order, taking only a few tasks ahead of the results.

        The function must be importable; tasks and results must pickle. A task whose worker dies runs again, so it
        should have no effect but its result. An exception in the function is raised here.
        """
        tasks = iter(tasks)
        window: deque[Pending] = deque()
        try:
            while True:
                for task in islice(tasks, max(0, _TASKS_PER_SLOT * max(self.slots, 1) - len(window))):
                    window.append(self.submit(function, task))
                if not window:
                    return
                result = window[0].result()
                window.popleft()
                yield result
        finally:
            for pending in window:
                pending.cancel()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class InlineExecutor(Executor):
    """Runs each task in the caller's own thread, when its result is asked for."""

    slots = 1

    def submit(self, function: Callable[[Task], object], task: Task) -> Pending:
        return _Deferred(lambda: function(task))

    def close(self) -> None:
        pass


class _Deferred:
    def __init__(self, work: Callable[[], object]) -> None:
        self._work = work

    def result(self) -> object:
        return self._work()

    def cancel(self) -> None:
        pass
