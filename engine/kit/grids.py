"""The kinds of grid: squares, hexagons, tracks and graphs."""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import count, pairwise
from typing import Literal

from trellis.base.errors import quote
from trellis.kit.cells import Cell
from trellis.kit.directions import BACKWARD, COMPASS, FORWARD, STRAIGHT, Direction, Directions
from trellis.kit.grid import Grid, Point, Spot, lanes_for
from trellis.kit.marks import tabulated

LETTERS = "abcdefghijklmnopqrstuvwxyz"
LARGEST_SIDE = 19
Outline = Callable[[int, int], bool]
_Vectors = Mapping[str, tuple[int, int]]

_SQUARE = {"N": (0, 1), "NE": (1, 1), "E": (1, 0), "SE": (1, -1), "S": (0, -1), "SW": (-1, -1), "W": (-1, 0)}
_SQUARE["NW"] = (-1, 1)
_SLANTS = {unit: _SQUARE[unit] for unit in ("NE", "SE", "SW", "NW")}
_ROW_HEIGHT = math.sqrt(3) / 2


class Lattice(Grid):
    """A grid on which a direction is the same vector everywhere, and so one shift of the bitboard."""

    def __init__(self, spots: list[Spot], vectors: _Vectors) -> None:
        super().__init__(spots)
        self._vectors = vectors
        self._by_place = {(cell.x, cell.y): cell for cell in self.centers}

    def _follow(self, direction: Direction) -> dict[int, Cell]:
        east = north = 0
        for unit in direction.units:
            if unit not in self._vectors:
                raise self._unknown(unit, self._vectors)
            east, north = east + self._vectors[unit][0], north + self._vectors[unit][1]
        places = self._by_place
        return {
            cell.bit: places[x + east, y + north] for (x, y), cell in places.items() if (x + east, y + north) in places
        }


class SquareGrid(Lattice):
    """Squares, with a1 at the bottom left, or at the top left if `top_down`.

    Neighbours share a side, or with `diagonals` a corner; lines run diagonally too. `outline(column, row)`, both from
    1, says which squares exist. The style "lines" draws the cells as the crossings of lines, as in Go.
    """

    def __init__(
        self,
        columns: int,
        rows: int | None = None,
        *,
        diagonals: bool = False,
        outline: Outline | None = None,
        letters: str = LETTERS,
        top_down: bool = False,
        style: Literal["plain", "checkered", "lines"] = "plain",
    ) -> None:
        width, height = _side(columns, "columns"), _side(columns if rows is None else rows, "rows")
        if style not in ("plain", "checkered", "lines"):
            raise ValueError(f"unknown style {quote(style)}; expected plain, checkered or lines")

        def y_of(row: int) -> int:
            return height - row if top_down else row - 1

        spots = [
            Spot(f"{letters[column - 1]}{row}", 0, column - 1, y_of(row), (column - 1, -y_of(row)), column, row)
            for column in range(1, width + 1)
            for row in range(1, height + 1)
            if outline is None or outline(column, row)
        ]
        super().__init__(_pack(spots, [(spot.x, spot.y) for spot in spots], 1), _SQUARE)
        self.directions, self.style = COMPASS if diagonals else STRAIGHT, style
        self.labels = (
            *((letters[x], (x, 0.8)) for x in range(width)),
            *((str(row), (-0.8, -y_of(row))) for row in range(1, height + 1)),
        )

    @property
    def line_directions(self) -> tuple[Direction, ...]:
        return COMPASS


class HexGrid(Lattice):
    """Hexagons, in rows that run from west to east.

    With `side`, the board is a hexagon: its rows have letters from the top, and their cells numbers from the left.
    If it is `upright` it stands on a corner: its files have letters from the left, and their cells numbers from the
    bottom. With `columns` and `rows` it is a rhombus as in Hex, with a1 at the top left. `outline(column, row)`, for
    a cell's letter and number from 1, says which cells exist.
    """

    def __init__(
        self,
        side: int | None = None,
        *,
        columns: int | None = None,
        rows: int | None = None,
        upright: bool = False,
        outline: Outline | None = None,
    ) -> None:
        if (side is None) == (columns is None) or (upright and side is None):
            raise ValueError("a HexGrid is a hexagon with a `side`, which may be `upright`, or a rhombus of `columns`")
        # Each cell's letter and number, its place along its line in half cells, and its line
        if side is not None:
            reach = _side(side, "side", largest=(LARGEST_SIDE + 1) // 2) - 1
            places = [
                (line + 1, number + 1, 2 * number + abs(line - reach), line)
                for line in range(2 * reach + 1)
                for number in range(2 * reach + 1 - abs(line - reach))
            ]
        else:
            width, height = _side(columns, "columns"), _side(columns if rows is None else rows, "rows")
            places = [(x + 1, line + 1, 2 * x + line, line) for x in range(width) for line in range(height)]
        places = [place for place in places if outline is None or outline(*place[:2])]
        top = max((line for *_, line in places), default=0)

        def spot(column: int, row: int, along: int, line: int) -> Spot:
            x, y = (line, along) if upright else (along, top - line)
            center = (x * _ROW_HEIGHT, -y / 2) if upright else (x / 2, -y * _ROW_HEIGHT)
            return Spot(f"{LETTERS[column - 1]}{row}", 0, x, y, center, column, row)

        spots = [spot(*place) for place in places]
        vectors = _SLANTS | ({"N": (0, 2), "S": (0, -2)} if upright else {"E": (2, 0), "W": (-2, 0)})
        super().__init__(_pack(spots, [(one.y, one.x) if upright else (one.x, one.y) for one in spots], 2), vectors)
        self.directions = tuple(direction for direction in COMPASS if direction.units[0] in vectors)
        self.style = "upright hexagons" if upright else "hexagons"
        if side is not None:
            starts = (spot(column, 0, along - 2, line) for column, row, along, line in places if row == 1)
            self.labels = tuple((start.name[0], start.center) for start in starts)
        else:
            self.labels = (
                *((LETTERS[x], spot(1, 0, 2 * x - 1, -1).center) for x in range(width)),
                *((str(line + 1), spot(1, 0, line - 2, line).center) for line in range(height)),
            )


class Track(Grid):
    """Cells in a row, which go `FORWARD` and `BACKWARD`: a number of them, p1 and so on, or their names.

    A `loop` joins its end to its start, and is drawn as two rows that run anticlockwise. `centers` places the cells in
    the picture instead; y grows upwards.
    """

    directions = (FORWARD, BACKWARD)
    style = "pits"

    def __init__(self, cells: int | Sequence[str], *, loop: bool = False, centers: Sequence[Point] | None = None):
        names = cells.split() if isinstance(cells, str) else cells
        names = [f"p{number + 1}" for number in range(min(names, 1000))] if isinstance(names, int) else names
        across = (len(names) + 1) // 2 if loop else 10

        def snake(index: int) -> Point:
            line, place = divmod(index, across)
            return across - 1 - place if line % 2 else place, line if loop else 1.5 * line

        points = [snake(index) for index in range(len(names))] if centers is None else centers
        if len(points) != len(names):
            raise ValueError(f"the track has {len(names)} cells, but {len(points)} centers")
        super().__init__(
            Spot(_cell_name(name), index, index, 0, (x, -y), 1, index + 1)
            for index, (name, (x, y)) in enumerate(zip(names, points, strict=True))
        )
        self.loop = loop
        taken = set(self.centers.values())
        self.labels = tuple(
            (cell.name, (x, y - 0.7 if (x, y + 1) in taken else y + 0.7)) for cell, (x, y) in self.centers.items()
        )

    def _follow(self, direction: Direction) -> dict[int, Cell]:
        known, length = {"FORWARD": 1, "BACKWARD": -1}, self.bit_count
        for unit in set(direction.units) - known.keys():
            raise self._unknown(unit, known)
        steps = sum(known[unit] for unit in direction.units)
        return {bit: self.at[(bit + steps) % length] for bit in range(length) if self.loop or 0 <= bit + steps < length}


class Graph(Grid):
    """Points joined by lines. `points` gives each name its place, with y upwards, and each of `paths` joins its names
    in order, as in "a1 d1 g1".

    A direction follows the line that points nearest that way, so rays and lines run straight on through a point.
    """

    style = "graph"

    def __init__(self, points: Mapping[str, Point], paths: Iterable[str | Sequence[str]]) -> None:
        super().__init__(
            Spot(_cell_name(name), index, round(x), round(y), (x, -y), round(x) + 1, round(y) + 1)
            for index, (name, (x, y)) in enumerate(points.items())
        )
        names = (path.split() if isinstance(path, str) else path for path in paths)
        self.edges = sorted({(self[a].bit, self[b].bit) for path in names for a, b in pairwise(path)})
        self._units: dict[str, dict[int, Cell]] = {direction.units[0]: {} for direction in COMPASS}
        for start, end in sorted({*self.edges, *((b, a) for a, b in self.edges)}):
            (x, y), (to_x, to_y) = self.centers[self.at[start]], self.centers[self.at[end]]
            unit = COMPASS[round(math.atan2(to_x - x, y - to_y) / (math.pi / 4)) % 8].units[0]
            for extra in count(1):  # A second line the same way still makes a neighbour.
                steps = self._units.setdefault(unit, {})
                if start not in steps and self.at[end] not in steps.values():
                    steps[start] = self.at[end]
                    break
                unit = f"OTHER{extra}"
        self.directions = tuple(Direction(unit) for unit, steps in self._units.items() if steps)
        self.labels = tuple((cell.name, (x - 0.45, y + 0.45)) for cell, (x, y) in self.centers.items())

    @tabulated
    def axes(self, directions: Directions) -> tuple[Direction, ...]:
        return super().axes([one for one in self.each(directions) if not one.units[0].startswith("OTHER")])

    def _follow(self, direction: Direction) -> dict[int, Cell]:
        after = {cell.bit: cell for cell in self.centers}
        for unit in direction.units:
            if unit not in self._units:
                raise self._unknown(unit, self._units)
            steps = self._units[unit]
            after = {bit: steps[cell.bit] for bit, cell in after.items() if cell.bit in steps}
        return after


def _pack(spots: list[Spot], places: list[tuple[int, int]], unit: int) -> list[Spot]:
    """Lay the lines of cells end to end in a bitboard, with a spare bit between them unless that takes a wider one.

    A place is a position along a line, in which neighbours differ by `unit`, and the number of that line.
    """
    if not spots:
        return spots
    diagonals = [(along + side, line + 1) for along, line in places for side in (-1, 1)]
    outside = {*diagonals, *((along + unit, line) for along, line in places)} - set(places)
    tight = None
    for stride in count(1, unit):
        keys = [along + stride * line for along, line in places]
        if len(set(keys)) == len(keys):
            least = min(keys)
            bits = [(key - least) // unit for key in keys]
            tight = tight or bits
            if lanes_for(max(bits) + 1) > lanes_for(max(tight) + 1):
                bits = tight
                break
            if set(keys).isdisjoint(along + stride * line for along, line in outside):
                break
    return [spot._replace(bit=bit) for spot, bit in zip(spots, bits, strict=True)]


def _side(length: object, name: str, largest: int = LARGEST_SIDE) -> int:
    if not isinstance(length, int) or not 1 <= length <= largest:
        raise ValueError(f"`{name}` is {quote(length)}; expected 1 to {largest}")
    return length


def _cell_name(name: str) -> str:
    if not isinstance(name, str) or not re.fullmatch(r"[a-z0-9]{1,12}", name):
        raise ValueError(f"a cell is called {quote(name)}; expected up to 12 of a-z and 0-9")
    return name
