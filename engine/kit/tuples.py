"""Derives a net's n-tuples from a game's grid: the cells round each cell, and stretches of each line."""

import math
import random
from array import array
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from trellis.cext.game import Game
from trellis.cext.net.network import TUPLE_LIMIT, TUPLE_PADDING
from trellis.kit import hooks
from trellis.kit.cells import Cell
from trellis.kit.directions import STRAIGHT, Direction, E, N, S, W
from trellis.kit.grid import Grid
from trellis.kit.grids import Lattice, SquareGrid
from trellis.kit.layout import Layout
from trellis.rules.contract import NOBODY
from trellis.rules.tuples import Tuples


class Digit(NamedTuple):
    """How a tuple reads a cell."""

    base: int
    planes: tuple[tuple[int, int], ...]  # Each that counts, and what it adds


Shape = tuple[Cell, ...]
Pattern = dict[Cell, Digit]
Symmetry = dict[Cell, Cell]

_TABLE_SIZES = (65536, 20000, 5000, 1000, 1)  # The largest is taken at which all tables stay within
_ALL_ENTRIES = 1_200_000  # so many entries. Larger tables would need more games than an hour gives.
_MOST_DIGITS = 16  # For a cell, unless the sorts of piece alone are more
_LONGEST, _SHORTEST = 8, 4  # Of a stretch of a line
_RIM = 2  # Cells farther from the rim than this count as alike.
_SURVEYED, _SURVEYED_SLOWLY = 4000, 300  # Random steps, which show what can stand on each cell


def tuples_of(core: Game, start: bytes, layout: Layout, piece_planes: int, symmetries: list[Symmetry]) -> Tuples:
    """`symmetries` are the maps of the cells that keep the rules and the players, the identity first."""
    if layout.stacks and layout.has_chance:  # Tables of a few such cells learn more of the luck than of the game.
        return Tuples()
    grid, seen, counts = layout.grid, 0, []
    for features in _survey(core, start):
        seen |= features
        counts.append(features.bit_count())
    plane_bits = 64 * -(-grid.bit_count // 64)
    shown = [seen >> plane * plane_bits & grid.all.bits for plane in range(64 * core.feature_words // plane_bits)]
    digit = _digit(layout, piece_planes - len(hooks.derived_plane_names(layout)), shown)
    live = {cell for cell in grid.centers if any(shown[plane] >> cell.bit & 1 for plane, _ in digit.planes)}
    if not live:
        return Tuples()

    copies = core.stage_count * (core.player_count if core.player_count > 2 else 1)
    for size in _TABLE_SIZES:
        patterns = (_liberty_patterns if layout.has_liberties else _plain_patterns)(layout, live, digit, size)
        placed = [_placed(grid, pattern, symmetries) for pattern in patterns[:TUPLE_LIMIT]]
        sizes = {key: _size(pattern) for key, pattern in placed}
        if copies * sum(sizes.values()) <= _ALL_ENTRIES:
            break

    starts, entries = {}, 0
    for key, size in sizes.items():
        starts[key], entries = entries, entries + size
    stride = -(-len(placed) // TUPLE_PADDING) * TUPLE_PADDING
    steps = array("H", bytes(2 * 64 * core.feature_words * stride))
    for number, (_, pattern) in enumerate(placed):
        weight = 1
        for cell, (base, planes) in pattern.items():
            for plane, adds in planes:
                steps[(plane * plane_bits + cell.bit) * stride + number] = adds * weight
            weight *= base
    return Tuples(
        steps=steps.tobytes(),
        starts=array("i", (starts[key] for key, _ in placed)).tobytes(),
        entries=entries,
        site_entries=max(starts[key] + sizes[key] for key, _ in placed[: len(grid.centers)]),
        fewest=min(counts),
        most=max(max(counts), min(counts) + 1),
    )


def _survey(core: Game, start: bytes) -> Iterator[int]:
    """The features along random games."""
    rng, state = random.Random(0), start
    for _ in range(_SURVEYED_SLOWLY if core.interpreted else _SURVEYED):
        yield int.from_bytes(core.features_of(state), "little")
        state = core.after(state, rng.choice(core.moves_of(state)))
        state = start if core.turn_of(state) == NOBODY else state


def _digit(layout: Layout, piece_planes: int, shown: list[int]) -> Digit:
    """All that can stand on a cell. A group's planes exclude each other."""
    fields = hooks.planes_by_field(layout)
    first = sum(map(len, fields.values()))
    groups = [range(first, first + piece_planes)]
    for field, planes in fields.items():
        if field.shape == "cells":
            groups.append(planes)
        elif field.slot.kind == "cells":
            groups += [range(plane, plane + 1) for plane in planes]
    digits, base = dict[int, int](), 1
    for group in groups:
        levels = min(len(group), 255 if group is groups[0] else _MOST_DIGITS // base - 1)
        if levels > 0 and any(shown[plane] for plane in group):
            digits |= {plane: base * min(level, levels) for level, plane in enumerate(group, start=1)}
            base *= levels + 1
    return Digit(base, tuple(digits.items()))


def _size(pattern: Pattern) -> int:
    return math.prod(digit.base for digit in pattern.values())


def _plain_patterns(layout: Layout, live: set[Cell], digit: Digit, size: int) -> list[Pattern]:
    length = max(length for length in range(1, 17) if length == 1 or digit.base**length <= size)
    return [dict.fromkeys(shape, digit) for shape in _shapes(layout.grid, live, length)]


def _liberty_patterns(layout: Layout, live: set[Cell], digit: Digit, size: int) -> list[Pattern]:
    """First the ring round each cell, with the neighbours that have one liberty; then small shapes that tell more."""
    grid, players, first = layout.grid, len(layout.players), len(hooks.plane_names(layout))

    def telling(levels: int) -> Digit:
        planes = ((first + players + index, (1 + index // players) * players) for index in range(levels * players))
        return Digit(1 + (1 + levels) * players, (*digit.planes, *planes))

    def read(digit: Digit, cell: Cell, *directions: Direction) -> Pattern:
        return dict.fromkeys((each for each in _beside(grid, cell, *directions) if each in live), digit)

    if digit.base != 1 + players:  # A field has a value for each cell, which leaves no room.
        return _plain_patterns(layout, live, digit, size)
    sites, others, one, two = [], [], telling(1), telling(2)
    for cell in grid.centers:
        ring, near = read(digit, cell, *grid.line_directions), read(one, cell, *grid.directions)
        sites.append(next(each for each in (ring | near, near, {}) if _size(each) <= size))
        others += [{cell: two} | read(two, cell, *grid.directions), {cell: digit} | ring]
        if isinstance(grid, SquareGrid) and len(block := {cell: two} | read(two, cell, N, E, N + E)) == 4:
            others.append(block)
    return sites + [pattern for pattern in others if _size(pattern) <= size]


def _beside(grid: Grid, cell: Cell, *directions: Direction) -> list[Cell]:
    return [grid.way(direction).after.get(cell.bit, grid.nowhere) for direction in directions]


def _shapes(grid: Grid, live: set[Cell], length: int) -> list[Shape]:
    """Of at most `length` cells on which something can stand: first one round each cell, and then the rest."""

    def alive(*cells: Cell) -> Shape:
        return tuple(cell for cell in dict.fromkeys(cells) if cell in live)

    sites, others = [], []
    for cell in grid.centers:
        ring = alive(cell, *_beside(grid, cell, *grid.line_directions))
        cross = alive(cell, *_beside(grid, cell, *STRAIGHT)) if isinstance(grid, SquareGrid) else ring
        sites.append(next(shape for shape in (ring, cross, (cell,)) if len(shape) <= length) if cell in live else ())
        if isinstance(grid, SquareGrid) and len(ring) > length >= 4:
            others += [alive(cell, *_beside(grid, cell, up, aside, up + aside)) for up in (N, S) for aside in (E, W)]
    stretch = min(length, _LONGEST)
    for line in _lines(grid, stretch):
        if len(line) >= min(stretch, _SHORTEST):
            last = max(len(line) - stretch, 0)
            firsts = {*range(0, last, 1 + stretch // _LONGEST), last}
            others += [alive(*line[first : first + stretch]) for first in sorted(firsts)]
    taken = set(map(frozenset, sites))
    distinct = {frozenset(shape): shape for shape in others if len(shape) > 1}
    return sites + [shape for cells, shape in distinct.items() if cells not in taken]


def _lines(grid: Grid, overlap: int) -> Iterator[list[Cell]]:
    """One that is a loop goes on past its start."""
    for axis in grid.axes(None):
        way, left = grid.way(axis), dict.fromkeys(grid.centers)
        for cell in sorted(grid.centers, key=lambda cell: cell in way.targets):
            line = []
            while cell in left:
                line.append(cell)
                del left[cell]
                cell = way.after.get(cell.bit, grid.nowhere)
            yield line + line[: overlap - 1] * (line[:1] == [cell])


def _placed(grid: Grid, pattern: Pattern, symmetries: list[Symmetry]) -> tuple[object, Pattern]:
    """A key that patterns share if a symmetry, or a shift that keeps the rim in place, maps one onto the other.

    The cells come back in the order of the key.
    """
    images = []
    for symmetry in symmetries:
        cells = sorted(pattern, key=lambda cell: (symmetry[cell].x, symmetry[cell].y, symmetry[cell].index))
        mapped = [symmetry[cell] for cell in cells]
        if isinstance(grid, Lattice):
            gaps = tuple((after.x - before.x, after.y - before.y) for before, after in pairwise(mapped))
            key = (*gaps, *(_room(grid, cell) for cell in mapped))
        else:
            key = tuple((cell.index,) for cell in mapped)
        images.append(((key, tuple(pattern[cell] for cell in cells)), {cell: pattern[cell] for cell in cells}))
    return min(images, key=lambda image: image[0])


def _room(grid: Grid, cell: Cell) -> tuple[int, ...]:
    """Whether the board goes on in each direction, up to `_RIM` steps."""
    return tuple(
        sum(cell.bit in grid.way(steps * one).after for steps in range(1, _RIM + 1)) for one in grid.line_directions
    )
