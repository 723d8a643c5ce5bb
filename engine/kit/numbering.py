"""The number of each move. A family has a block of numbers: one for each cell, pair of cells, or index."""

from bisect import bisect_right
from collections.abc import Iterable
from functools import cache, cached_property
from itertools import accumulate

from trellis.kit.cells import Cell, Cells
from trellis.kit.grid import Grid
from trellis.kit.moves import Family, Move

MAX_ACTIONS, MAX_MOVES = 65_535, 2048  # In a game, and in one position
TOO_FAR = ValueError("on so large a board a move goes straight, or at most two steps; make it two steps of a turn")


class Numbering:
    """Families are sorted by what they are, so the numbers do not depend on the order of the offers."""

    def __init__(self, grid: Grid, families: Iterable[Family]) -> None:
        self.grid, self.cells = grid, list(grid.centers)
        self.families = sorted(set(families), key=_order)
        self.move = cache(self._move)
        self.kinds = sorted({family.kind for family in self.families})
        self.can_pass = any(family.verb == "pass" for family in self.families)
        self.is_short_sighted = False
        self.width = len(self.cells)  # The numbers that each origin of a `move` has
        if sum(map(self.size, self.families)) > MAX_ACTIONS:
            self.is_short_sighted = True
            self.width = max(map(len, self.reach.values()))
        *self._starts, self.count = accumulate(map(self.size, self.families), initial=0)
        self.starts = dict(zip(self.families, self._starts, strict=True))
        if self.count > MAX_ACTIONS:
            raise ValueError(
                f"the game has {self.count} different moves, and the limit is {MAX_ACTIONS}; "
                "make a move of several choices into several steps of a turn"
            )

    @cached_property
    def reach(self) -> dict[Cell, Cells]:
        """Where a move from each cell may go. That is anywhere, unless the pairs of cells would be too many."""
        grid = self.grid
        if not self.is_short_sighted:
            return dict.fromkeys(self.cells, grid.all)
        lines = grid.line_directions
        return {
            cell: cell | cell.ray(lines, grid.all) | cell.neighbours(lines).neighbours(lines) for cell in self.cells
        }

    def numbers(self, family: Family, origin: Cell, bits: int) -> list[int]:
        """`bits` are those of the targets, or of indices."""
        start, possible = self.starts[family], self.grid.all.bits if family.has_cells else -1
        if family.verb == "move":
            start, possible = start + origin.index * self.width, self.reach[origin].bits
            if bits & ~possible:
                raise ValueError(*TOO_FAR.args)
        return [start + (possible & (1 << bit) - 1).bit_count() for bit in range(bits.bit_length()) if bits >> bit & 1]

    def _move(self, number: int) -> Move:
        family = self.families[bisect_right(self._starts, number) - 1]
        index, nowhere = number - self.starts[family], self.grid.nowhere
        if not family.has_cells:
            return Move(family, index, nowhere, nowhere)
        if family.verb == "move":
            origin, rank = self.cells[index // self.width], index % self.width
            return Move(family, 0, origin, (list(self.reach[origin]) if self.is_short_sighted else self.cells)[rank])
        to = self.cells[index]
        return Move(family, 0, family.way.before[to.bit] if family.way else nowhere, to)

    def size(self, family: Family) -> int:
        if family.has_cells:
            return len(self.cells) * (self.width if family.verb == "move" else 1)
        return len(family.numbers)


def _order(family: Family) -> tuple[object, ...]:
    strides = family.way.strides if family.way else ()
    return not family.has_cells, family.verb, family.kind, repr(family.piece), strides, family.shape, family.label
