from collections.abc import Iterator
from typing import Self, final

from trellis.cext.search.memory import Region

def arenas(memory: int, count: int) -> Iterator[Region]: ...

@final
class Tree:
    def __new__(cls, arena: Region, player_count: int) -> Self: ...
