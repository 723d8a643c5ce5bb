from typing import Self, final

from trellis.cext.rules.library import Library

@final
class Amaf:
    def __new__(cls, game: Library, memory: int) -> Self: ...
