"""Keeps solved tables in the user's cache folder, and sees that only one process at a time builds each."""

import io
import re
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from trellis.base.cache import cache_folder
from trellis.base.errors import BusyError, printable
from trellis.base.locks import locked
from trellis.cext.exact.index import Index
from trellis.cext.exact.runs import MAX_SIZE
from trellis.cext.exact.solution import Solution
from trellis.exact.errors import DamagedTable, TooLarge, Unaffordable
from trellis.exact.solver import Solver, memory_needed
from trellis.exact.storage import TableFile
from trellis.exact.table import StoredTable

if TYPE_CHECKING:
    from threading import Event

_SECONDS_PER_POSITION = 3e-7  # A first guess at the time of a build
_MOST_LAG = 0.2  # A build this far behind its schedule gives up, so that a search gets the rest of the time.

# What this process has learned about the table that belongs at each path
_unsaved: dict[Path, bytes] = {}  # The last one that could not be written
_too_short: dict[Path, float] = {}  # Seconds in which a build did not finish
_checked: dict[Path, int] = {}  # When the file was last changed, if it was sound throughout


class Shelf:
    """The place of one index's table, which may be empty, and what filling it may take from now on."""

    def __init__(
        self,
        game: str,
        index: Index,
        memory: int,
        seconds: float,
        stop: "Event | None",
        on_build: Callable[[float], None] | None,
    ) -> None:
        self._memory, self._deadline, self._stop, self._on_build = memory, time.monotonic() + seconds, stop, on_build
        self._game = game
        self._index = index
        self._path = cache_folder() / (re.sub(r"[^\w-]", "_", f"{game}-{index.key}")[:200] + ".table")

    def open(self, *, check_all: bool = False) -> StoredTable | None:
        """The table, unless it is missing or is seen to be damaged."""
        file = self._file()
        changed = self._changed()
        check_all = check_all and _checked.get(self._path) != changed
        if self._index.size > MAX_SIZE or not file.is_sound(check_all=check_all):
            return None
        if check_all:
            _checked[self._path] = changed
        return StoredTable(self._index, file, self._repair)

    def is_within_limits(self) -> bool:
        """Whether a build is likely to succeed with the memory and the time that is left."""
        size, seconds = self._index.size, self._deadline - time.monotonic()
        expected = max(size * _SECONDS_PER_POSITION, 2 * _too_short.get(self._path, 0))
        return size <= MAX_SIZE and memory_needed(self._index) <= self._memory and expected < seconds

    def build(self) -> StoredTable | None:
        """Solve the game, or wait for the process that is solving it. None if time is too short, or on `stop`."""
        self._require_room()
        began, reported = time.monotonic(), -1.0
        seconds, stop, on_build = self._deadline - began, self._stop, self._on_build

        def go_on(fraction: float) -> bool:
            nonlocal reported
            if on_build and fraction >= reported + 0.005:
                on_build(reported := fraction)
            if time.monotonic() - began > seconds * min(1, fraction + _MOST_LAG):
                _too_short[self._path] = seconds
                return False
            return not (stop and stop.is_set())

        with ExitStack() as held:
            while not self._try_lock(held):
                if not go_on(0):
                    return None
            _checked.pop(self._path, None)
            if not self.open(check_all=True):
                solver = self._solver()
                if not all(map(go_on, solver.work())):
                    return None
                self._save(solver.solution)
        if on_build:
            on_build(1.0)
        return StoredTable(self._index, self._file(), self._repair)

    def _repair(self) -> TableFile:
        if not (self.is_within_limits() and self.build()):
            raise DamagedTable
        return self._file()

    def _require_room(self) -> None:
        needed, memory = memory_needed(self._index), self._memory
        cause = f"solving this game whole takes {_in_figures(needed)} MB for {_in_figures(self._index.size)} positions"
        if self._index.size > MAX_SIZE:
            raise TooLarge(f"memory: {cause}, and a table holds at most {MAX_SIZE}; analyze it instead")
        if needed > memory:
            raise TooLarge(f"memory: {cause}, but the limit is {memory} MB; raise it, or analyze instead")

    def _solver(self) -> Solver:
        try:
            return Solver(self._index, self._memory)
        except MemoryError:
            raise Unaffordable(f"memory: this machine cannot spare {memory_needed(self._index)} MB") from None

    def _try_lock(self, held: ExitStack) -> bool:
        """Wait a moment for the right to build. Where no lock can be made, everyone has it."""
        try:
            held.enter_context(locked(self._path.with_suffix(".lock"), 0.02))
        except BusyError:
            return False
        except (OSError, NotImplementedError):
            pass
        return True

    def _save(self, solution: Solution) -> None:
        partial = self._path.with_suffix(".partial")  # A fixed name, so that a killed build leaves nothing for long
        try:
            with partial.open("wb", buffering=2**20) as file:
                self._file().write(solution, file)
            partial.replace(self._path)
            _unsaved.pop(self._path, None)
        except OSError as error:
            self._keep_in_memory(solution, error)
        finally:
            with suppress(OSError):
                partial.unlink()

    def _keep_in_memory(self, solution: Solution, error: OSError) -> None:
        import logging

        logging.getLogger("trellis").warning(
            "cannot save the solved table in %s (%s), so the next run solves it again; set TRELLIS_CACHE to a folder "
            "that can be written",
            printable(str(self._path.parent)),
            error.strerror,
        )
        _unsaved.clear()
        buffer = io.BytesIO()
        self._file().write(solution, buffer)
        _unsaved[self._path] = buffer.getvalue()

    def _file(self) -> TableFile:
        content = _unsaved.get(self._path)

        def opener() -> BinaryIO:
            return self._path.open("rb") if content is None else io.BytesIO(content)

        return TableFile(self._game, self._index, opener)

    def _changed(self) -> int:
        try:
            return self._path.stat().st_mtime_ns
        except OSError:
            return 0


def _in_figures(number: int) -> str:
    return str(number) if number < 10**12 else f"about {number:.1e}"
