from typing import Self, final

from trellis.cext.game import Game

@final
class Cups(Game):
    def __new__(
        cls, rows: int, columns: int, die: int, reach_end: bool, ahead: bool, weights: dict[str, float]
    ) -> Self: ...
    def pack(self, plants: int, zombies: int, plant_stash: int, zombie_stash: int, to_move: int) -> bytes: ...
    def unpack(self, state: bytes) -> tuple[int, int, tuple[int, int], tuple[int, int], int, int]: ...
