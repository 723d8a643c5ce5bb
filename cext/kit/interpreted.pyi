from typing import final

from trellis.cext.game import Game

@final
class Interpreted(Game):
    def __init__(
        self, rules: object, sizes: dict[str, int], offsets: tuple[int, ...], repeated: bytes, positional: bool
    ) -> None: ...
