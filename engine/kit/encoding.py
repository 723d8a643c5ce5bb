"""Derives the planes of a kit game's observation from its grid, its pieces and its fields."""

from collections.abc import Callable, Iterator
from functools import partial

from trellis.cext.game import Game
from trellis.kit import hooks
from trellis.kit.fields import HIGHEST
from trellis.kit.grid import Grid
from trellis.kit.grids import HexGrid
from trellis.kit.layout import Field, Layout
from trellis.rules.planes import Planes, Reading, Rows, bit, byte, constant, equals

Look = Callable[[int, int], Reading]  # Gets the offset of a field's item, and a cell.
_SPARSEST = 5  # A picture with more places than this for each cell is no use as a grid.


def planes_of(core: Game, layout: Layout, can_pass: bool, author_planes: int) -> Planes:
    """`author_planes` counts those of the game's own `planes()`."""
    rows = _rows(layout.grid)
    planes = Planes(core, rows, features=author_planes > 0)
    _add_pieces(planes, layout)
    for field in layout.own_fields:
        for suffix, look in _looks(planes, layout.grid, field):
            _add_field(planes, field, field.name + suffix, look)
    if can_pass:
        planes.add_number("passes", byte(layout.fields["_passes"].offset))
    first, words = len(hooks.plane_names(layout)), -(-layout.grid.bit_count // 64)
    for index in range(author_planes):
        planes.add(f"plane {index + 1}", partial(bit, planes.features_at + 8 * words * (first + index)))
    if not planes.names or any(None in row for row in rows):
        planes.add_number("board", constant(1))
    return planes


def _rows(grid: Grid) -> Rows:
    """Those of the picture, except that hexagons are pushed into a square lattice."""
    if isinstance(grid, HexGrid):
        upright = grid.style == "upright hexagons"
        places = {
            (-((cell.x + cell.y) // 2), cell.x) if upright else (-cell.y, (cell.x + cell.y) // 2): cell.bit
            for cell in grid.centers
        }
        rows, columns = (range(min(axis), max(axis) + 1) for axis in zip(*places, strict=True))
        return [[places.get((row, column)) for column in columns] for row in rows]
    table = [[cell.bit if cell else None for cell in row] for row in grid.table]
    shown = sum(cell is not None for row in table for cell in row)
    is_dense = shown == len(grid.centers) and len(table) * len(table[0]) <= _SPARSEST * shown
    return table if is_dense else [[cell.bit for cell in grid.centers]]


def _add_pieces(planes: Planes, layout: Layout) -> None:
    owned, kinds = layout.fields["_owned"], layout.fields["_kinds"]

    def is_of_kind(kind: int, cell: int) -> Reading:
        return bit(_item(kinds, kind), cell) if layout.kinds else ()

    def is_owned(kind: int, player: int, cell: int) -> Reading:
        return bit(_item(owned, player), cell) + is_of_kind(kind, cell)

    for kind, piece in enumerate(layout.pieces):
        if piece.neutral:
            planes.add(piece.name, partial(is_of_kind, kind))
        else:
            planes.add_each(piece.name, partial(is_owned, kind))


def _add_field(planes: Planes, field: Field, name: str, look: Look) -> None:
    if field.shape == "players":
        planes.add_each(name, lambda player, cell: look(_item(field, player), cell))
    elif field.shape == "cells":
        planes.add(name, lambda cell: look(_item(field, cell), cell))
    else:
        for index in range(field.size):
            planes.add(name if field.shape == "one" else f"{name} [{index}]", partial(look, _item(field, index)))


def _looks(planes: Planes, grid: Grid, field: Field) -> Iterator[tuple[str, Look]]:
    """The planes that one item needs, each with the end of its name."""
    slot = field.slot

    def share(divisor: int, offset: int, cell: int) -> Reading:
        return planes.narrowed(offset, field.width, field.code.islower(), divisor)

    def is_choice(index: int, offset: int, cell: int) -> Reading:
        return equals(offset, index)

    if field.shape == "cells" and slot.kind in ("cell", "cells"):
        for target in grid.centers:
            yield f" has {target.name}", partial(_holds, field, target.bit)
    elif slot.kind in ("cell", "cells"):
        yield "", lambda offset, cell: _holds(field, cell, offset, cell)
    elif slot.kind == "choice":
        for index, choice in enumerate(slot.choices[1:], start=1):
            yield f" is {getattr(choice, 'name', choice)}", partial(is_choice, index)
    else:
        yield "", partial(share, 1)
        if 255 < slot.high < HIGHEST:
            yield " / 256", partial(share, 256)
        if slot.low < 0:
            yield " below 0", partial(share, -1)


def _holds(field: Field, target: int, offset: int, cell: int) -> Reading:
    return bit(offset, target) if field.slot.kind == "cells" else equals(offset, target, field.width)


def _item(field: Field, index: int) -> int:
    return field.offset + index * field.width
