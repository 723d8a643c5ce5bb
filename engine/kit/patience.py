"""Stops an author's Python that runs for ever."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

STEP_EVENTS = 3_000_000  # Lines and calls, for one call of the rules
SETUP_EVENTS = 30_000_000  # For what runs once
KIT_FOLDER = __file__.rpartition("patience.py")[0]


class Endless(RuntimeError):
    def __init__(self) -> None:
        super().__init__("this loop does not seem to end")


@contextmanager
def patience(events: int = STEP_EVENTS) -> Iterator[None]:
    """Raise Endless after so many lines and calls. A debugger, which needs the same hook, has all the time it wants."""

    def count(frame: FrameType, event: str, argument: Any) -> Any:
        nonlocal events
        events -= 1
        if frame.f_code.co_filename.startswith(KIT_FOLDER):
            return None
        if events < 0:
            raise Endless
        return count

    if sys.gettrace() is not None:
        yield
        return
    sys.settrace(count)
    try:
        yield
    finally:
        if sys.gettrace() is count:
            sys.settrace(None)
