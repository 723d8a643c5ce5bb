"""Finds the exact table of a game that is small enough to be solved while a person waits."""

from contextlib import suppress
from threading import Event

from trellis.exact import TooLarge, Unsettled, find_table
from trellis.exact.listed import Lister
from trellis.exact.table import Table
from trellis.rules.position import Position, unwrap
from trellis.rules.repetition import REPETITIONS
from trellis.rules.traits import traits_of
from trellis.search.settings import DEFAULT_MEMORY

_SECONDS = 30.0
_LISTED_STEPS, _LISTED_STEPS_IN_PYTHON = 2**19, 2**12
_FEW_POSITIONS, _FEW_STEPS = 10_000, 24


def table_for(position: Position, *, memory: int | None = None, stop: Event | None = None) -> Table | None:
    """The table from the cache, or built now and cached; None for a game that is too large."""
    return find_table(*unwrap(position), memory=int(memory or DEFAULT_MEMORY), seconds=_SECONDS, stop=stop)


def listed_table(position: Position) -> Table | None:
    """The table of a short listing, or None. Its limit is in steps, so that every machine gives the same answer."""
    rules, state = unwrap(position)
    if rules.core.repetition and REPETITIONS[rules.core.repetition] != "draw":
        return None  # Each history would be listed, which is slow and all but never ends.
    lister = Lister(rules, state, int(DEFAULT_MEMORY))
    limit = _LISTED_STEPS_IN_PYTHON if rules.core.interpreted else _LISTED_STEPS
    with suppress(TooLarge, Unsettled):
        for fraction in lister.work():
            if fraction is None and lister.steps > limit:
                break
    return lister.table


def is_small(position: Position, stop: Event | None = None) -> bool:
    """Whether two play without chance, and so few positions can follow that any search may as well prove its value."""
    rules, start = unwrap(position)
    if traits_of(rules):
        return False
    seen, unexplored = {rules.identity(start)}, [(start, 0)]
    while unexplored:
        state, depth = unexplored.pop()
        for move in rules.core.moves_of(state):
            if len(seen) > _FEW_POSITIONS or depth > _FEW_STEPS or (stop is not None and stop.is_set()):
                return False
            if (key := rules.identity(child := rules.core.after(state, move))) not in seen:
                seen.add(key)
                unexplored.append((child, depth + 1))
    return True
