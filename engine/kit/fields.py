"""What a board holds beside its pieces: how an author declares it, and the arrays that keep to the declaration."""

from collections.abc import Callable, Iterator
from enum import Enum
from typing import Any, Generic, NamedTuple, TypeVar, cast

from trellis.base.errors import quote
from trellis.kit.cells import Cell, Cells

Item = TypeVar("Item")
LOWEST, HIGHEST = -(2**31), 2**31 - 1


class Slot(NamedTuple):
    """The values that a field, or each item of an array, can have."""

    kind: str  # flag, number, cell, cells or choice
    start: Any = None
    low: int = 0
    high: int = 0
    choices: tuple[Any, ...] = ()

    def checked(self, value: Any, name: str) -> Any:
        if self.kind == "number":
            if not isinstance(value, int):
                raise TypeError(f"`{name}` holds a whole number, not {quote(value)}")
            if not self.low <= value <= self.high:
                raise self.out_of_range(name)
            return int(value)
        if self.kind == "choice":
            if value not in self.choices:
                raise ValueError(f"`{name}` cannot be {quote(value)}; it is one of {', '.join(map(str, self.choices))}")
        elif not isinstance(value, {"flag": bool, "cell": Cell, "cells": Cells}[self.kind]):
            wanted = {"flag": "True or False", "cell": "one cell", "cells": "a set of cells"}[self.kind]
            raise TypeError(f"`{name}` holds {wanted}, not {quote(value)}")
        return value

    def out_of_range(self, name: str) -> ValueError:
        return ValueError(f"`{name}` would leave its range, which is {self.low} to {self.high}")


class Shaped(NamedTuple):
    """A declared array."""

    shape: str  # players, cells or items
    slot: Slot
    size: int | Callable[[Any], int] = 0


class Array(Generic[Item]):
    """A list of fixed length."""

    __slots__ = ("_items", "_name", "_slot")

    def __init__(self, name: str, slot: Slot, items: list[Item]) -> None:
        self._name, self._slot, self._items = name, slot, items

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[Item]:
        return iter(self._items)

    def __getitem__(self, index: int) -> Item:
        if isinstance(index, str):
            raise TypeError(f"expected a whole number, not {quote(index)}; players are numbers, from 0")
        return self._items[index]

    def __setitem__(self, index: int, value: Item) -> None:
        self._items[index] = self._slot.checked(value, self._name)

    def __repr__(self) -> str:
        return repr(self._items)


class PerCell(Generic[Item]):
    """A value for each cell: `board.seeds[cell]`."""

    __slots__ = ("_items", "_name", "_slot")

    def __init__(self, name: str, slot: Slot, items: list[Item]) -> None:
        self._name, self._slot, self._items = name, slot, items

    def __getitem__(self, cell: Cell) -> Item:
        return self._items[_bit_of(cell)]

    def __setitem__(self, cell: Cell, value: Item) -> None:
        self._items[_bit_of(cell)] = self._slot.checked(value, self._name)

    def fill(self, cells: Cells, value: Item) -> None:
        """Give each of some cells a value."""
        for cell in cells:
            self[cell] = value

    def add(self: "PerCell[int]", cells: Cells, amount: int = 1) -> None:
        """Add to the number of each of some cells."""
        for cell in cells:
            self[cell] += amount

    def at_least(self: "PerCell[int]", cells: Cells, count: int) -> Cells:
        """Those of some cells whose number is `count` or more."""
        return cells.grid.cells(cell for cell in cells if self[cell] >= count)

    def total(self: "PerCell[int]", cells: Cells) -> int:
        """The sum over some cells."""
        return sum(self[cell] for cell in cells)

    def __repr__(self) -> str:
        return repr(self._items)


OFF_THE_BOARD = IndexError("the cell is off the board")


def number(start: int = 0, *, low: int | None = None, high: int | None = None) -> int:
    """A whole number with bounds, which make the state small. With only `high`, it is at least 0."""
    low = (LOWEST if high is None else 0) if low is None else low
    slot = Slot("number", start, low, HIGHEST if high is None else high)
    if not LOWEST <= slot.low <= slot.high <= HIGHEST:
        raise ValueError(f"the bounds of a number must lie, in order, between {LOWEST} and {HIGHEST}")
    slot.checked(start, "start")
    return cast(int, slot)


def one_of(*choices: Item) -> Item:
    """One of a few words, pieces, directions or the like. It starts as the first."""
    if not 0 < len(choices) <= 256:
        raise ValueError("one_of needs 1 to 256 choices")
    return cast(Item, Slot("choice", choices[0], choices=choices))


def one_cell() -> Cell:
    """A cell. It starts as `grid.nowhere`."""
    return cast(Cell, Slot("cell"))


def cell_set() -> Cells:
    """A set of cells. It starts empty."""
    return cast(Cells, Slot("cells"))


def per_player(item: Item) -> Array[Item]:
    """One value for each player: `reserve = per_player(10)`."""
    return cast(Array[Item], Shaped("players", _item(item)))


def per_cell(item: Item) -> PerCell[Item]:
    """One value for each cell: `seeds = per_cell(number(4, high=48))`."""
    return cast(PerCell[Item], Shaped("cells", _item(item)))


def array(size: int | Callable[[Any], int], item: Item) -> Array[Item]:
    """So many values. The size may be a function of the game, and so of its options."""
    return cast(Array[Item], Shaped("items", _item(item), size))


def slot_for(value: object) -> Slot | None:
    """What a declaration, or a plain value that stands for one, allows."""
    if isinstance(value, Slot):
        return value
    if isinstance(value, Enum):
        return Slot("choice", value, choices=tuple(type(value)))
    if isinstance(value, bool):
        return Slot("flag", value)
    return cast(Slot, number(value)) if isinstance(value, int) else None


def _item(value: object) -> Slot:
    slot = slot_for(value)
    if slot is None:
        raise TypeError(
            "an array holds whole numbers, flags, enums, or one of number(), one_of(), one_cell(), cell_set()"
        )
    return slot


def _bit_of(cell: Cell) -> int:
    if not isinstance(cell, Cell):
        raise TypeError(f"expected one cell, not {quote(cell)}")
    if not cell:
        raise IndexError(*OFF_THE_BOARD.args)
    return cell.bit
