"""Sets of cells, and single cells.

The operators, `shift`, `neighbours` and `first` work on the bitboard. All else is written with those, so the
interpreter runs, and the compiler translates, the same lines.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NoReturn

from trellis.kit.directions import Direction, Directions
from trellis.kit.marks import tabulated

if TYPE_CHECKING:
    from trellis.kit.grid import Grid


class Cells:
    """A set of cells, which never changes. It has `| & - ^ ~ <= in`, `len` and iteration, and is false if empty."""

    __slots__ = ("bits", "grid")

    def __init__(self, grid: "Grid", bits: int) -> None:
        self.grid, self.bits = grid, bits

    def __or__(self, other: "Cells") -> "Cells":
        return Cells(self.grid, self.bits | (other if isinstance(other, Cells) else _no_set(other)).bits)

    def __and__(self, other: "Cells") -> "Cells":
        return Cells(self.grid, self.bits & (other if isinstance(other, Cells) else _no_set(other)).bits)

    def __sub__(self, other: "Cells") -> "Cells":
        return Cells(self.grid, self.bits & ~(other if isinstance(other, Cells) else _no_set(other)).bits)

    def __xor__(self, other: "Cells") -> "Cells":
        return Cells(self.grid, self.bits ^ (other if isinstance(other, Cells) else _no_set(other)).bits)

    def __invert__(self) -> "Cells":
        return self.grid.all - self

    def __le__(self, other: "Cells") -> bool:
        return not self - other

    def __ge__(self, other: "Cells") -> bool:
        return not other - self

    def __contains__(self, cell: "Cell") -> bool:
        if not isinstance(cell, Cell):
            raise TypeError("only a single cell can be `in` a set of cells; compare sets with & or <=")
        return bool(self & cell)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Cells) and self.bits == other.bits

    def __hash__(self) -> int:
        return hash(self.bits)

    def __bool__(self) -> bool:
        return self.bits != 0

    def __len__(self) -> int:
        return self.bits.bit_count()

    def __iter__(self) -> Iterator["Cell"]:
        rest = self
        while rest:
            cell = rest.first
            rest = rest._without_first()
            yield cell

    def __repr__(self) -> str:
        return "{" + ", ".join(cell.name for cell in self) + "}"

    @property
    def first(self) -> "Cell":
        """The cell that iteration begins with; `grid.nowhere` if there is none."""
        return self.grid.at[(self.bits & -self.bits).bit_length() - 1]

    @property
    def last(self) -> "Cell":
        return self.grid.at[self.bits.bit_length() - 1]

    def shift(self, direction: Direction) -> "Cells":
        """Every cell moved one way. Those that leave the board are lost."""
        bits = 0
        for offset, sources in self.grid.way(direction).strides:
            bits |= (self.bits & sources) << offset if offset >= 0 else (self.bits & sources) >> -offset
        return Cells(self.grid, bits)

    def neighbours(self, directions: Directions = None) -> "Cells":
        """The cells that are a step from any of these, which may include some of these."""
        bits = 0
        for offset, sources in self.grid.strides(self.grid.each(directions)):
            bits |= (self.bits & sources) << offset if offset >= 0 else (self.bits & sources) >> -offset
        return Cells(self.grid, bits & self.grid.all.bits)

    def crowded(self, count: int, directions: Directions = None) -> "Cells":
        """The cells that are a step from at least `count` of these."""
        if count <= 0:
            return self.grid.all
        levels = [self.grid.none] * count
        for direction in self.grid.each(directions):
            shifted = self._loosely(direction, 1)
            for level in range(count - 1, 0, -1):
                levels[level] |= levels[level - 1] & shifted
            levels[0] |= shifted
        return levels[count - 1] & self.grid.all

    def ray(self, directions: Directions, through: "Cells") -> "Cells":
        """The cells reached in straight lines over `through`, with the cell that stops each line."""
        found = self.grid.none
        for direction in self.grid.each(directions):
            way = self.grid.way(direction)
            reached, open_ = self, through & way.targets
            for length in way.doublings:  # Kogge and Stone's fill
                if way.offset:
                    reached |= open_ & reached._offset(length * way.offset)
                    open_ &= open_._offset(length * way.offset)
                else:
                    reached |= open_ & reached.shift(length * direction)
                    open_ &= open_.shift(length * direction)
            found |= reached.shift(direction)
        return found

    def flood(self, through: "Cells", directions: Directions = None) -> "Cells":
        """These cells, and all of `through` that a path over `through` joins to them."""
        found = self
        while True:
            grown = found | found.neighbours(directions) & through
            if grown == found:
                return found
            found = grown

    def reaches(self, goal: "Cells", through: "Cells", directions: Directions = None) -> bool:
        """Whether a path of one step or more leads from one of these cells, over `through`, onto `goal`."""
        found, around = self, self.neighbours(directions)
        while not around & goal:
            fresh = (around & through) - found
            if not fresh:
                return False
            found |= fresh
            around = found.neighbours(directions)
        return True

    def connects(self, one: "Cells", other: "Cells", directions: Directions = None) -> bool:
        """Whether a chain of these cells has a cell in `one` and a cell in `other`."""
        return bool(self & other and (self & one).flood(self, directions) & other)

    def groups(self, directions: Directions = None) -> Iterator["Cells"]:
        """Each connected part."""
        rest = self
        while rest:
            group = rest.first.flood(rest, directions)
            rest -= group
            yield group

    def has_line(self, length: int, through: "Cell | None" = None, directions: Directions = None) -> bool:
        """Whether `length` or more of these cells lie in an unbroken straight line, which holds `through` if given."""
        found = self.grid.none
        for direction in self.grid.axes(directions):
            ends = self
            for stretch in _stretches(length):
                ends &= ends._loosely(direction, stretch)
            found |= ends if through is None else ends & through._run(direction, length)
        return bool(found)

    def _loosely(self, direction: Direction, steps: int) -> "Cells":
        """`shift` without its mask, where the padding between rows allows. Bits that are no cell may be left over."""
        offset = self.grid.way(direction).loose_offset
        return self._offset(steps * offset) if offset else self.shift(steps * direction)

    def _offset(self, bits: int) -> "Cells":
        return Cells(self.grid, self.bits << bits if bits >= 0 else self.bits >> -bits)

    def _mirrored(self) -> "Cells":
        """The bits of a set of several words in reverse order."""
        return Cells(self.grid, int(f"{self.bits:0{64 * self.grid.lanes}b}"[::-1], 2))

    def _without_first(self) -> "Cells":
        return Cells(self.grid, self.bits & self.bits - 1)

    def _up_to_first(self) -> "Cells":
        """All bits up to the first cell's, its own included; all bits if there is none."""
        return Cells(self.grid, self.bits ^ self.bits - 1)


class Cell(Cells):
    """One cell, which is also the set that holds just it. `grid.nowhere` lies off the board, and is false."""

    __slots__ = ("bit", "column", "index", "name", "row", "x", "y")
    bit: int
    index: int  # Its place in `grid.all`, from 0
    name: str
    column: int  # Its letter, from 1
    row: int  # Its number
    x: int  # Grows to the east and
    y: int  # to the north. Along a line of hexagons that runs that way, it grows by 2.

    def __repr__(self) -> str:
        return self.name

    @tabulated
    def shift(self, direction: Direction) -> "Cell":
        return self.grid.way(direction).after.get(self.bit, self.grid.nowhere)

    @tabulated
    def neighbours(self, directions: Directions = None) -> Cells:
        return self.grid.cells(self.shift(direction) for direction in self.grid.each(directions))

    def ray(self, directions: Directions, through: Cells) -> Cells:
        found, image, is_wide = self.grid.none, self.grid.none, self.grid.lanes > 1
        for direction in self.grid.each(directions):
            offset = self.grid.way(direction).offset
            if offset < 0 and is_wide:  # The last bit of a vector is dear to find, so look for the first in a mirror.
                line = self._mirrored_beyond(direction)
                image |= line & (line - through._mirrored())._up_to_first()
            elif offset:
                line = self._beyond(direction)
                stops = line - through
                found |= line & stops._up_to_first() if offset > 0 else line - stops.last._beyond(direction)
            else:
                found |= Cells.ray(self, direction, through)
        return found | image._mirrored() if is_wide else found

    @tabulated
    def _mirrored_beyond(self, direction: Direction) -> Cells:
        return self._beyond(direction)._mirrored()

    @tabulated
    def _beyond(self, direction: Direction) -> Cells:
        return self._run(direction, len(self.grid.all)) - self

    @tabulated
    def _run(self, direction: Direction, length: int) -> Cells:
        """This cell and those that follow it one way, `length` in all if the board allows."""
        after, bits, cell = self.grid.way(direction).after, 0, self
        for _ in range(length):
            if not cell.bits & ~bits:
                break
            bits, cell = bits | cell.bits, after.get(cell.bit, cell)
        return Cells(self.grid, bits)


def _no_set(other: object) -> NoReturn:
    advice = '; grid["a1"] is a cell, and grid.cells(...) a set' * isinstance(other, str | list | tuple | set)
    raise TypeError(f"expected a set of cells, not {type(other).__name__}{advice}")


@tabulated
def _stretches(length: int) -> list[int]:
    """Shifts that make a run of one into a run of `length`, at most doubling it each time."""
    found, run = [], 1
    while run < length:
        found.append(min(run, length - run))
        run += found[-1]
    return found
