from typing import Self, final

@final
class Table:
    def __new__(cls, memory: int) -> Self: ...
