from typing import final

NODE_BYTES: float

@final
class Tree:
    def __init__(self, memory: int) -> None: ...
