"""What the translator knows of a value."""

from collections.abc import Callable, Hashable, Mapping
from types import FunctionType
from typing import Any, NamedTuple

from trellis.kit.cells import Cell, Cells
from trellis.kit.fields import Slot
from trellis.kit.moves import Family

BOOL, INT, FLOAT, CELL, CELLS, SYMBOL = "bool", "int", "float", "cell", "cells", "symbol"
C_TYPES = {BOOL: "int", INT: "int64_t", FLOAT: "double", CELL: "int", CELLS: "Set", SYMBOL: "int"}
_WORDS = {BOOL: "a flag", INT: "a whole number", FLOAT: "a float", CELL: "a cell", CELLS: "a set of cells"}


class Unsupported(Exception):
    """Python that cannot be compiled. The message says what to write instead."""


class Value:
    __slots__ = ()


class Static(Value):
    """Any Python object that is known before play."""

    __slots__ = ("value",)

    def __init__(self, value: Any) -> None:
        self.value = value


class Cases(NamedTuple):
    """All the values that something can have, by the C integer that selects one."""

    key: str
    meanings: Mapping[int, Any]


class Scalar(Value):
    """A C expression without side effects, over variables that are assigned once.

    A symbol is one of several static objects, such as pieces or words: it has only its `cases`. A cell may also be at
    hand as a set, in `mask`.
    """

    __slots__ = ("cases", "code", "kind", "mask")

    def __init__(self, kind: str, code: str, cases: Cases | None = None, mask: str = "") -> None:
        self.kind, self.code, self.cases, self.mask = kind, code, cases, mask


class Group(Value):
    """A tuple, or with `keys` a dict, that is not wholly static. It exists only in the translator."""

    __slots__ = ("items", "keys")

    def __init__(self, items: tuple[Value, ...], keys: tuple[Any, ...] | None = None) -> None:
        self.items, self.keys = items, keys


class ArrayRef(Value):
    def __init__(self, code: str, name: str, slot: Slot, size: int, *, per_cell: bool = False, writable: bool = True):
        self.code, self.name, self.slot, self.size = code, name, slot, size
        self.per_cell, self.writable = per_cell, writable


class BoardRef(Value):
    def __init__(self, code: str, mover: int, writable: bool) -> None:
        self.code, self.mover, self.writable = code, mover, writable


class MoveRef(Value):
    def __init__(self, families: list[Family]) -> None:
        self.families = families


class OfferRef(Value):
    def __init__(self, board: BoardRef, by_chance: bool, slots: str) -> None:
        self.board, self.by_chance = board, by_chance
        self.slots = slots  # The C for how many families there will be in the end
        self.families: list[Family] = []  # A family's place here is its slot in the C struct.


class Method(Value):
    def __init__(self, function: FunctionType, receiver: Value) -> None:
        self.function, self.receiver = function, receiver


class Generator(Value):
    """`run(body)` translates the generator's code, and `body` at each `yield`."""

    def __init__(self, run: Callable[[Callable[[Value], None]], object]) -> None:
        self.run = run


class Unusable(Value):
    """A variable that has no one meaning here. That is an error only if it is read."""

    def __init__(self, reason: str) -> None:
        self.reason = reason


NONE = Static(None)


def group(items: list[Value]) -> Value:
    if all(type(item) is Static for item in items):
        return Static(tuple(item.value for item in items))  # type: ignore[attr-defined]
    return Group(tuple(items))


def kind_of_object(value: object) -> str:
    if isinstance(value, Cells):
        return CELL if isinstance(value, Cell) else CELLS
    return {bool: BOOL, int: INT, float: FLOAT}.get(type(value), SYMBOL)


def kind_of(value: Value) -> str | None:
    """None for what no C variable can hold."""
    if isinstance(value, Scalar):
        return value.kind
    return kind_of_object(value.value) if isinstance(value, Static) else None


def common_kind(kinds: set[str | None]) -> str | None:
    """The kind that holds values of all these kinds, if there is one."""
    if len(kinds) == 1:
        return next(iter(kinds))
    for kind, narrower in ((INT, {BOOL, INT}), (FLOAT, {BOOL, INT, FLOAT}), (CELLS, {CELL, CELLS})):
        if kinds <= narrower:
            return kind
    return None


def identity(value: object) -> Hashable:
    """Equal for static objects that can stand for one another."""
    try:
        hash(value)
    except TypeError:
        return id(value)
    return type(value), value


def describe(value: Value) -> str:
    """For messages."""
    if isinstance(value, Scalar) and value.cases and value.kind == SYMBOL:
        return describe(Static(next(iter(value.cases.meanings.values()))))
    if isinstance(value, Static) and kind_of(value) == SYMBOL:
        name = {str: "text"}.get(type(value.value), f"a {type(value.value).__name__}")
        return "None" if value.value is None else name
    names = {Group: "a tuple", ArrayRef: "an array", BoardRef: "a board", MoveRef: "a move", OfferRef: "the offer"}
    return _WORDS.get(kind_of(value) or "") or names.get(type(value), f"a {type(value).__name__.lower()}")
