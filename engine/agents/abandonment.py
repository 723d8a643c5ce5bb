"""Lets games end early where their process cannot be ended: in a thread of a cluster's worker."""

from contextvars import ContextVar
from threading import Event

# Set once nobody waits for the result of the task that this thread runs
abandoned: ContextVar[Event | None] = ContextVar("abandoned", default=None)


class Abandoned(Exception):
    """Unwinds a task whose result nobody waits for."""


def stop_if_abandoned() -> None:
    if (event := abandoned.get()) and event.is_set():
        raise Abandoned
