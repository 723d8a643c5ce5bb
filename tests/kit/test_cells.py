"""The interpreter and the compiler share the code for sets of cells, so it is held to plain definitions here."""

import random
from collections import Counter
from itertools import product

import pytest

from tests.kit.programs import GRIDS
from trellis import kit
from trellis.kit import KNIGHT, Graph, HexGrid, SquareGrid, Track

VECTORS = {"N": (0, 1), "NE": (1, 1), "E": (1, 0), "SE": (1, -1), "S": (0, -1), "SW": (-1, -1), "W": (-1, 0)}
VECTORS |= {"NW": (-1, 1), "FORWARD": (1, 0), "BACKWARD": (-1, 0)}
SMALL = ["SquareGrid(1, 5)", "SquareGrid(7, 6)", "SquareGrid(2, diagonals=True)", "HexGrid(columns=8)", "Track(64)"]


class Plain:
    """With Python's sets, and the cells' coordinates."""

    def __init__(self, grid):
        self.grid, self.places = grid, {(cell.x, cell.y): cell for cell in grid.all}

    def step(self, cell, direction):
        grid, x, y = self.grid, cell.x, cell.y
        if isinstance(grid, Graph):  # Which line a direction follows is the grid's to say; that it is a line is not.
            to = cell.shift(direction)
            assert not to or {(cell.bit, to.bit), (to.bit, cell.bit)} & set(grid.edges)
            return to or None
        for unit in direction.units:
            east, north = VECTORS[unit]
            scale = 2 if isinstance(grid, HexGrid) and len(unit) == 1 else 1
            x, y = x + scale * east, y + scale * north
        return self.places.get((x % len(self.places) if isinstance(grid, Track) and grid.loop else x, y))

    def around(self, cells, directions):
        return {self.step(cell, direction) for cell in cells for direction in directions} - {None}

    def ray(self, cells, directions, through):
        found = set()
        for cell, direction in product(cells, directions):
            line = set()
            while (cell := self.step(cell, direction)) and cell not in line:
                line.add(cell)
                if cell not in through:
                    break
            found |= line
        return found

    def flood(self, cells, through, directions):
        found, fresh = set(cells), cells
        while fresh := self.around(fresh, directions) & through - found:
            found |= fresh
        return found

    def lines(self, cells, length, directions):
        for cell, direction in product(cells, directions):
            line = [cell]
            while len(line) < length and (cell := self.step(cell, direction)) in cells:
                line.append(cell)
            if len(line) == length:
                yield line


@pytest.mark.parametrize("written", [*GRIDS, *SMALL])
def test_each_operation_gives_what_its_definition_does(written):
    grid, rng = eval(written, vars(kit)), random.Random(written)
    plain, everything = Plain(grid), list(grid.all)

    def some(*shares):
        share = rng.choice(shares)
        return {cell for cell in everything if rng.random() < share}

    def listed(cells):
        assert not cells.bits & ~grid.all.bits
        return set(cells)

    leaps = [KNIGHT] if isinstance(grid, SquareGrid) else []
    leaps += [] if isinstance(grid, Graph) else [(2 * grid.directions[0], -3 * grid.directions[1])]
    for directions in [grid.directions, *leaps, (rng.choice(grid.directions),)] * (3 if len(everything) < 100 else 1):
        ours, over, goal, cell = some(0.05, 0.4), some(0.5, 0.8, 1), some(0.05), rng.choice(everything)
        cells, through, goals = map(grid.cells, (ours, over, goal))
        for direction in directions:
            assert listed(cells.shift(direction)) == plain.around(ours, [direction])
        assert listed(grid.edge(*directions)) == {one for one in everything if not plain.around([one], directions)}
        for count in range(4):
            shifted = [plain.around(over, [direction]) for direction in directions]
            crowded = {one for one in everything if sum(one in image for image in shifted) >= count}
            assert listed(through.crowded(count, directions)) == crowded
        for start, plain_start in ((cells, ours), (cell, {cell}), (grid.nowhere, set())):
            assert listed(start.neighbours(directions)) == plain.around(plain_start, directions)
            assert listed(start.ray(directions, through)) == plain.ray(plain_start, directions, over)
            flooded = plain.flood(plain_start, over, directions)
            assert listed(start.flood(through, directions)) == flooded
            assert start.reaches(goals, through, directions) == bool(plain.around(flooded, directions) & goal)
        assert through.connects(cells, goals, directions) == bool(plain.flood(ours & over, over, directions) & goal)
        for length in (1, 2, 3, 5, 8):
            straight = [one for one in directions if not one.units[0].startswith("OTHER")]
            on_lines = {one for line in plain.lines(over, length, straight) for one in line}
            assert through.has_line(length, directions=directions) == bool(on_lines)
            for one in rng.sample(everything, 4):
                assert through.has_line(length, one, directions) == (one in on_lines)

    ours = some(0.45)
    groups = {frozenset(plain.flood({cell}, ours, grid.directions)) for cell in ours}
    assert Counter(map(frozenset, grid.cells(ours).groups())) == Counter(groups)
    rim = {cell for cell in everything if not all(plain.step(cell, one) for one in grid.directions)}
    assert listed(grid.edge()) == rim
