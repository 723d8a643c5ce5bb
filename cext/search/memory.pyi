from typing import Self, final

@final
class Region:
    def __new__(cls, size: int) -> Self: ...
    @property
    def size(self) -> int: ...
