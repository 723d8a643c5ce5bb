"""Finds the exact table of a game that is small enough to be solved while a person waits."""

from threading import Event

from trellis.exact import find_table
from trellis.exact.table import Table
from trellis.rules.position import Position, unwrap
from trellis.search.settings import DEFAULT_MEMORY

_SECONDS = 30.0


def table_for(position: Position, *, memory: int | None = None, stop: Event | None = None) -> Table | None:
    """The table from the cache, or built now and cached; None for a game that is too large."""
    return find_table(*unwrap(position), memory=int(memory or DEFAULT_MEMORY), seconds=_SECONDS, stop=stop)
