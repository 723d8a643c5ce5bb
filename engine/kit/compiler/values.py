"""What the translator knows of a value."""

from collections.abc import Callable, Hashable, Mapping
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from trellis.kit.cells import Cell, Cells
from trellis.kit.fields import Slot
from trellis.kit.moves import Family

if TYPE_CHECKING:
    from trellis.kit.compiler.frames import Frame
    from trellis.kit.compiler.sources import Definition

LONGEST_STATIC = 200_000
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


class Stream(tuple[Any, ...]):
    """All that a static iterator gave. Python would give it only once."""

    __slots__ = ()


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
    """A tuple, a NamedTuple, a list or, with `keys`, a dict that is not wholly static. It never changes."""

    __slots__ = ("form", "items", "keys")

    def __init__(self, items: tuple[Value, ...], keys: tuple[Any, ...] | None = None, form: type = tuple) -> None:
        self.items, self.keys, self.form = items, keys, form


class ArrayRef(Value):
    """An array of the board, or a list of the rules. One that grows has no `code` until something goes into it."""

    length = ""  # The C variable, if it grows. Then `size` is the most that it can hold.

    def __init__(
        self,
        code: str,
        name: str,
        slot: Slot,
        size: int,
        *,
        per_cell: bool = False,
        writable: bool = True,
        is_list: bool = False,
    ) -> None:
        self.code, self.name, self.slot, self.size = code, name, slot, size
        self.per_cell, self.writable, self.is_list = per_cell, writable, is_list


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
    def __init__(self, function: Callable[..., Any], receiver: Value) -> None:
        self.function, self.receiver = function, receiver


class Generator(Value):
    """`run(body)` translates the generator's code, and `body` at each `yield`."""

    def __init__(self, run: Callable[[Callable[[Value], None]], object]) -> None:
        self.run = run


class Range(Generator):
    """A `range` whose bounds are not all static."""

    def __init__(self, run: Callable[[Callable[[Value], None]], object], bounds: list[Value]) -> None:
        self.run, self.bounds = run, bounds


class Closure(Value):
    """A lambda or a nested function, and the frame that it was made in."""

    def __init__(self, node: "Definition", frame: "Frame", defaults: dict[str, Value]) -> None:
        self.node, self.frame, self.defaults = node, frame, defaults


class Unusable(Value):
    """A variable that has no one meaning here. That is an error only if it is read."""

    def __init__(self, reason: str) -> None:
        self.reason = reason


NONE = Static(None)
BLANK = Value()  # The prelude's variable before it has a value. It merges with any kind, and is never read in play.


def group(items: list[Value], form: Any = tuple) -> Value:
    if all(type(item) is Static for item in items):
        return Static(getattr(form, "_make", form)(item.value for item in items))  # type: ignore[attr-defined]
    return Group(tuple(items), None, form)


def finite(items: Any) -> tuple[Any, ...]:
    found = tuple(islice(items, LONGEST_STATIC + 1))
    if len(found) > LONGEST_STATIC:
        raise Unsupported("this has no end that the compiler can see; use `while`")
    return found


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
    if type(value) is tuple and len(value) <= 4:  # (1, 2) equals (1.0, 2), and a cell the set of it.
        return tuple(map(identity, value))
    try:
        hash(value)
    except TypeError:
        return id(value)
    return type(value), value


def describe(value: Value) -> str:
    """For messages."""
    if isinstance(value, Scalar) and value.cases and value.kind == SYMBOL:
        return describe(Static(next((one for one in value.cases.meanings.values() if one is not None), None)))
    if isinstance(value, Static) and kind_of(value) == SYMBOL:
        kind = type(value.value)
        if kind.__module__ == "numpy":
            return "a value of NumPy's (call .tolist() on the table)"
        names = {str: "text", type(None): "None", Stream: "a generator"}
        is_function = callable(value.value) and not isinstance(value.value, type)
        return "a function" if is_function else names.get(kind, f"a {kind.__name__}")
    if isinstance(value, Group):
        return f"a {value.form.__name__}"
    if isinstance(value, ArrayRef):
        return "a list" if value.is_list else "an array"
    others = {BoardRef: "a board", MoveRef: "a move", OfferRef: "the offer", Generator: "a generator", Range: "a range"}
    return _WORDS.get(kind_of(value) or "") or others.get(type(value), "a function")
