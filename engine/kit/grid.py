"""What all grids share: named cells, their places in a bitboard and in a picture, and where each direction leads."""

import math
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from trellis.base.errors import quote
from trellis.kit.cells import Cell, Cells
from trellis.kit.directions import Direction, Directions
from trellis.kit.marks import tabulated

Point = tuple[float, float]
MAX_BITS = 512


class Spot(NamedTuple):
    """What a kind of grid says of each of its cells."""

    name: str
    bit: int
    x: int
    y: int
    center: Point  # In the picture, where y grows downwards
    column: int = 0
    row: int = 0


class Way:
    """Where one direction leads on one grid."""

    def __init__(self, grid: "Grid", direction: Direction) -> None:
        self.direction = direction
        self.after = after = grid._follow(direction)  # By the bit that it starts from
        self.targets = grid.cells(after.values())
        sources: dict[int, int] = {}
        for bit, target in after.items():
            sources[target.bit - bit] = sources.get(target.bit - bit, 0) | 1 << bit
        self.strides = tuple(sorted(sources.items()))  # Each shift of the bitboard, with the bits that it is for
        self.offset = self.strides[0][0] if len(sources) == 1 else 0  # The only shift, if there is only one
        clean = self.offset and grid.all._offset(self.offset) & grid.all == self.targets
        self.loose_offset = self.offset if clean else 0  # The same, if it takes no cell round the edge of the board
        self._grid = grid

    @cached_property
    def before(self) -> dict[int, Cell]:
        """The cell that it starts from, by the bit that it leads to."""
        return {target.bit: self._grid.at[bit] for bit, target in self.after.items()}

    @cached_property
    def doublings(self) -> tuple[int, ...]:
        """1, 2, 4 and so on, until they add up to all but one of the steps of the longest line."""
        steps, ends = 0, set(self.after)
        while ends and steps < len(self._grid.centers):
            steps, ends = steps + 1, {self.after[bit].bit for bit in ends} & self.after.keys()
        return tuple(1 << power for power in range(max(steps - 1, 0).bit_length()))


class Grid:
    """The cells of a board. `grid["a1"]` is a cell, and `grid.all` and `grid.none` are sets."""

    directions: tuple[Direction, ...]  # Those of a cell's neighbours
    style = "plain"
    labels: tuple[tuple[str, Point], ...] = ()  # The coordinates round the picture

    def __init__(self, spots: Iterable[Spot]) -> None:
        ordered = sorted(spots, key=lambda spot: spot.bit)
        if not ordered or ordered[-1].bit >= MAX_BITS:
            raise ValueError("a grid has at least one cell, and at most as many as fit into 19 by 19")
        self.bit_count = ordered[-1].bit + 1
        self.lanes = lanes_for(self.bit_count)
        self.nowhere = self._cell(Spot("nowhere", self.bit_count, 0, 0, (0, 0)), -1, 0)
        self.at = [self.nowhere] * (self.bit_count + 1)  # By bit
        self.centers: dict[Cell, Point] = {}
        for index, spot in enumerate(ordered):
            cell = self.at[spot.bit] = self._cell(spot, index, 1 << spot.bit)
            self.centers[cell] = spot.center
        self.named = {cell.name: cell for cell in self.centers}
        if len(self.named) < len(ordered):
            raise ValueError("two cells have the same name")
        self.none = Cells(self, 0)
        self.all = self.cells(self.centers)
        self._ways: dict[Direction, Way] = {}
        self._strides: dict[tuple[Direction, ...], tuple[tuple[int, int], ...]] = {}
        self._distinct_ways: dict[tuple[tuple[int, int], ...], Way] = {}

    def __getitem__(self, name: str) -> Cell:
        if name not in self.named:
            raise KeyError(f"the grid has no cell {quote(name)}")
        return self.named[name]

    def cells(self, cells: str | Iterable[Cells]) -> Cells:
        """The set of some cells, or of their names: `grid.cells("d4 e5")`."""
        found = self.none
        for cell in self._named(cells) if isinstance(cells, str) else cells:
            found |= cell
        return found

    @tabulated
    def rows(self, *numbers: int) -> Cells:
        """The cells with one of these numbers in their name."""
        return self.cells(cell for cell in self.centers if cell.row in numbers)

    @tabulated
    def columns(self, letters: str) -> Cells:
        """The cells with one of these letters in their name."""
        return self.cells(cell for cell in self.centers if cell.name[0] in letters)

    @tabulated
    def edge(self, *directions: Direction) -> Cells:
        """The cells from which each of these directions leaves the board; with none, the whole rim."""
        leaves = all if directions else any
        return self.cells(
            cell for cell in self.centers if leaves(not cell.shift(one) for one in directions or self.directions)
        )

    # ---- For the kit itself

    @tabulated
    def way(self, direction: Direction) -> Way:
        """Directions that lead alike, such as `N + E` and `NE`, get the same one."""
        if not isinstance(direction, Direction):
            raise TypeError(f"expected a direction, such as N or N + E, not {quote(direction)}")
        if direction not in self._ways:
            way = Way(self, direction)
            self._ways[direction] = self._distinct_ways.setdefault(way.strides, way)
        return self._ways[direction]

    def strides(self, directions: tuple[Direction, ...]) -> tuple[tuple[int, int], ...]:
        """Those of all these ways. Where the padding allows, a stride is for all bits, and may lead to no cell."""
        if directions not in self._strides:
            ways = map(self.way, directions)
            each = ([(way.loose_offset, -1)] if way.loose_offset else way.strides for way in ways)
            self._strides[directions] = tuple(chain.from_iterable(each))
        return self._strides[directions]

    @tabulated
    def each(self, directions: Directions) -> tuple[Direction, ...]:
        if directions is None:
            return self.directions
        return tuple(directions) if isinstance(directions, tuple | list) else (directions,)

    @tabulated
    def axes(self, directions: Directions) -> tuple[Direction, ...]:
        """One of each pair of opposite directions."""
        given = self.line_directions if directions is None else self.each(directions)
        return tuple(one for index, one in enumerate(given) if -one not in given[:index])

    @property
    def line_directions(self) -> tuple[Direction, ...]:
        return self.directions

    @cached_property
    def table(self) -> list[list[Cell]]:
        """The cells in the rows and columns of the picture, with `nowhere` in the gaps."""
        places = {(round(x, 2), round(y, 2)): cell for cell, (x, y) in self.centers.items()}
        columns, rows = (sorted({place[axis] for place in places}) for axis in (0, 1))
        return [[places.get((x, y), self.nowhere) for x in columns] for y in rows]

    @cached_property
    def symmetries(self) -> list[dict[Cell, Cell]]:
        """The rotations and reflections that map the picture onto itself, the identity first."""
        middle = sum(complex(*center) for center in self.centers.values()) / len(self.centers)
        places = {cell: complex(*center) - middle for cell, center in self.centers.items()}
        by_place = {_rounded(place): cell for cell, place in places.items()}
        found: list[dict[Cell, Cell]] = []
        for mirrored in (False, True):
            for angle in (0, 60, 90, 120, 180, 240, 270, 300):
                turn = complex(math.cos(math.radians(angle)), math.sin(math.radians(angle)))
                image = {}
                for cell, place in places.items():
                    twin = by_place.get(_rounded(turn * (place.conjugate() if mirrored else place)))
                    if twin is None:
                        break
                    image[cell] = twin
                if len(image) == len(places) and image not in found:
                    found.append(image)
        return found

    def _follow(self, direction: Direction) -> dict[int, Cell]:
        """The cell that a direction leads to, by the bit of each cell from which it stays on the board."""
        raise NotImplementedError

    def _unknown(self, unit: str, known: Mapping[str, object]) -> ValueError:
        return ValueError(f"a {type(self).__name__} has no direction {unit}; it has {', '.join(known)}")

    @tabulated
    def _named(self, names: str) -> Iterator[Cell]:
        return (self[name] for name in names.split())

    def _cell(self, spot: Spot, index: int, bits: int) -> Cell:
        cell = Cell(self, bits)
        cell.name, cell.bit, cell.x, cell.y, _, cell.column, cell.row = spot
        cell.index = index
        return cell


def lanes_for(bits: int) -> int:
    """The 64-bit words of a vector that holds so many bits."""
    return 1 << ((bits - 1) // 64).bit_length()


def _rounded(place: complex) -> tuple[int, int]:
    return round(place.real * 97 + 0.123), round(place.imag * 97 + 0.123)
