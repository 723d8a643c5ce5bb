from typing import final

from trellis.cext.game import Game

@final
class Breakthrough(Game):
    def pack(self, white: int, black: int, black_to_move: bool) -> bytes: ...
    def unpack(self, state: bytes) -> tuple[int, int, bool]: ...
