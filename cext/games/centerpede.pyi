from collections.abc import Sequence
from typing import Literal, TypeAlias, final

from trellis.cext.game import Game

_Colony: TypeAlias = tuple[Sequence[int], Sequence[Sequence[int]], Sequence[int], int]

@final
class Centerpede(Game):
    def pack(self, colonies: Sequence[_Colony], black_to_move: bool, two_actions: bool) -> bytes: ...
    def unpack(self, state: bytes) -> tuple[list[_Colony], bool, bool]: ...
    def describe(self, state: bytes, move: int) -> tuple[Literal["step", "slide", "grow", "remove"], int, int]: ...
