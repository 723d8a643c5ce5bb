from typing import Self, final

NODE_BYTES: float

@final
class Tree:
    def __new__(cls, memory: int) -> Self: ...
