from typing import final

@final
class Table:
    def __init__(self, memory: int) -> None: ...
