"""Finds the exact table of a game that is small enough to be solved while a person waits."""

from threading import Event

from trellis.exact import find_table
from trellis.exact.table import Table
from trellis.rules.position import Position, unwrap
from trellis.rules.traits import traits_of
from trellis.search.settings import DEFAULT_MEMORY

_SECONDS = 30.0
_FEW_POSITIONS, _FEW_STEPS = 10_000, 24


def table_for(position: Position, *, memory: int | None = None, stop: Event | None = None) -> Table | None:
    """The table from the cache, or built now and cached; None for a game that is too large."""
    return find_table(*unwrap(position), memory=int(memory or DEFAULT_MEMORY), seconds=_SECONDS, stop=stop)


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
