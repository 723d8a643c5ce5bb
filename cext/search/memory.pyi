from typing import Self, final

@final
class Region:
    def __new__(cls, size: int, whole: Region | None = None, offset: int = 0) -> Self: ...
    @property
    def size(self) -> int: ...
