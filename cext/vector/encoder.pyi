from typing import Self, final

from trellis.cext.game import Game

MAX_SOURCE_BYTES: int

@final
class Encoder:
    def __new__(
        cls,
        game: Game,
        names: tuple[str, ...],
        height: int,
        width: int,
        programs: list[list[bytes]],
        narrowings: bytes,
        features: bool,
        side_at: int | None,
    ) -> Self: ...
    @property
    def game(self) -> Game: ...
    @property
    def shape(self) -> tuple[int, int, int]: ...
    @property
    def names(self) -> tuple[str, ...]: ...
    @property
    def size(self) -> int: ...
    @property
    def action_count(self) -> int: ...
    def observation_of(self, state: bytes, observer: int = -1) -> bytearray: ...
    def mask_of(self, state: bytes) -> bytearray: ...
