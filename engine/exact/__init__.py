"""Tables with the exact value of every position. Those of a game with an index are kept; listed.py makes others."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING

from trellis.exact.errors import DamagedTable, TooLarge, Unsettled
from trellis.rules.contract import Rules
from trellis.rules.traits import Trait, traits_of

if TYPE_CHECKING:
    from threading import Event

    from trellis.cext.exact.index import Index
    from trellis.exact.table import Table

__all__ = ["DamagedTable", "TooLarge", "Unsettled", "build_table", "find_table"]

_ACCEPTED = Trait.CHANCE  # A table has one value for a position, whatever the path to it.


def find_table(
    rules: Rules,
    state: bytes,
    *,
    memory: int,
    seconds: float,
    stop: "Event | None" = None,
    on_build: Callable[[float], None] | None = None,
) -> "Table | None":
    """The game's table if it is cached, or can be built in `memory` MB and `seconds`, which limit repairs too."""
    index = _index_of(rules)
    if index is None:
        return None
    from trellis.exact.cache import Shelf

    shelf = Shelf(rules.name, index, memory, seconds, stop, on_build)
    if (table := shelf.open()) and table.can_answer(state):
        return table
    return shelf.build() if shelf.is_within_limits() else None


def build_table(
    rules: Rules,
    state: bytes,
    *,
    memory: int,
    stop: "Event | None" = None,
    on_build: Callable[[float], None] | None = None,
) -> "Table | None":
    """The game's table, built unless a sound one is cached. None if the game has no index, or if `stop` is set first.

    `on_build` hears what fraction of a build is done. A build that needs more than `memory` MB is TooLarge.
    """
    index = _index_of(rules)
    if index is None:
        return None
    from trellis.exact.cache import Shelf

    shelf = Shelf(rules.name, index, memory, math.inf, stop, on_build)
    return shelf.open(check_all=True) or shelf.build()


@lru_cache(maxsize=8)
def _index_of(rules: Rules) -> "Index | None":
    return None if traits_of(rules) & ~_ACCEPTED else rules.index()
