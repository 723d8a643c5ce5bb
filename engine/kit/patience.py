"""Stops an author's Python that runs for ever, at the line of the loop that does not end."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from time import monotonic, thread_time
from types import FrameType
from typing import Any

STEP_EVENTS = 3_000_000  # Lines and calls, for one call of the rules
SETUP_EVENTS = 30_000_000  # For what runs once
KIT_FOLDER = __file__.rpartition("patience.py")[0]
_EVENTS_A_SECOND = 300_000  # Lines that are far slower than this, on huge numbers say, run out of time instead.
_WATCHED_EVENTS = 100_000
_PYTHONS_FOLDER = os.__file__.rpartition("os.py")[0]


class Endless(RuntimeError):
    def __init__(self) -> None:
        super().__init__("this loop does not seem to end")


@cache
def is_authors_file(file: str) -> bool:
    """Whether it is neither the kit's nor Python's own."""
    if file.startswith(_PYTHONS_FOLDER):
        return "-packages" in file and not file.startswith(KIT_FOLDER) and f"{os.sep}numpy{os.sep}" not in file
    return not file.startswith((KIT_FOLDER, "<frozen ", "<string>"))


@contextmanager
def patience(events: int = STEP_EVENTS) -> Iterator[None]:
    """Raise Endless after so many lines and calls. A debugger, which needs the same hook, has all the time it wants."""
    if sys.gettrace() is not None:
        yield
        return
    last_second, next_look, watch = thread_time() + events / _EVENTS_A_SECOND, monotonic() + 1, None

    def count(frame: FrameType, event: str, argument: Any) -> Any:
        nonlocal events, next_look, watch
        events -= 1
        if event == "call":
            return count if is_authors_file(frame.f_code.co_filename) else None
        if events < 0:
            watch = watch or _Watch(frame)
            if event == "line" and watch.is_culprit(frame, -events):
                raise Endless
        if monotonic() > next_look:
            next_look = monotonic() + 1
            if thread_time() > last_second:
                raise Endless
        return count

    sys.settrace(count)
    try:
        yield
    finally:
        if sys.gettrace() is count:
            sys.settrace(None)


class _Watch:
    """Looks on a little longer. The outermost line that still comes round again begins the endless loop."""

    def __init__(self, frame: FrameType | None) -> None:
        self._heights: dict[FrameType, int] = {}
        while frame:
            self._heights[frame], frame = len(self._heights), frame.f_back
        self._seen: set[tuple[int, int]] = set()
        self._outermost = (-1, 0)

    def is_culprit(self, frame: FrameType, events: int) -> bool:
        if frame in self._heights:
            spot = self._heights[frame], -frame.f_lineno
            if spot in self._seen:
                self._outermost = max(self._outermost, spot)
            self._seen.add(spot)
            if events > _WATCHED_EVENTS and spot == self._outermost:
                return True
        return events > 2 * _WATCHED_EVENTS
