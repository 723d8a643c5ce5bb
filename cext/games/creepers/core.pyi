from collections.abc import Container, Iterable, Mapping, Sequence
from typing import Any, Self, TypeAlias, final

from trellis.cext.game import Game

_End: TypeAlias = tuple[int, int, int]
_Tile: TypeAlias = tuple[int, int, int, _End]

@final
class Creepers(Game):
    def __new__(
        cls,
        limit: int,
        points: Sequence[int],
        solid: Container[int],
        sticks: Sequence[Sequence[int]],
        starts: Sequence[_End],
        weights: Sequence[Sequence[float]],
    ) -> Self: ...
    def pack(
        self,
        sides: Sequence[Mapping[str, Any]],
        tiles: Iterable[_Tile],
        mover: int,
        *,
        opening: bool = False,
        first_turn: bool = False,
        eight_reached: bool = False,
    ) -> bytes: ...
    def sides_of(self, state: bytes) -> tuple[dict[str, Any], dict[str, Any]]: ...
    def tiles_of(self, state: bytes) -> list[_Tile]: ...
    def ends_of(self, state: bytes) -> list[tuple[int, _End, bool]]: ...
    def progress_of(self, state: bytes) -> dict[str, int]: ...
    def describe(self, state: bytes, move: int) -> tuple[str, tuple[int, ...]]: ...
    def measures_of(self, state: bytes) -> tuple[list[int], list[list[int]], float]: ...
