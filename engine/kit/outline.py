"""What translating a game's rules tells about them. It is cached, so that a second start need not translate."""

from typing import Any, NamedTuple

from trellis.kit.directions import Direction
from trellis.kit.layout import Layout
from trellis.kit.moves import Family


class Outline(NamedTuple):
    families: list[Family]
    endings: list[str]
    piece_planes: int
    may_refuse: bool
    first_print: str  # The place of one that compiled rules leave out, if any
    move_kinds: list[str]  # Those that a player may be offered

    def to_json(self, layout: Layout) -> list[Any]:
        families = [
            [verb, kind, piece and layout.pieces.index(piece), way and way.direction.units, label, shape]
            for verb, kind, piece, way, label, shape in self.families
        ]
        return [families, *self[1:]]

    @classmethod
    def from_json(cls, data: list[Any], layout: Layout) -> "Outline":
        families = [
            Family(
                verb,
                kind,
                None if piece is None else layout.pieces[piece],
                None if units is None else layout.grid.way(Direction(*units)),
                label,
                tuple(shape),
            )
            for verb, kind, piece, units, label, shape in data[0]
        ]
        return cls(families, *data[1:])
