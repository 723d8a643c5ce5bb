from typing import Self, final

@final
class Tree:
    def __new__(cls, memory: int, player_count: int) -> Self: ...
