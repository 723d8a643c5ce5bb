from typing import final

@final
class Region:
    def __init__(self, size: int) -> None: ...
    @property
    def size(self) -> int: ...
