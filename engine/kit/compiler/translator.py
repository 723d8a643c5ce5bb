"""Translates attributes, subscripts and iteration: all that depends on what a value is rather than on syntax."""

import ast
import operator
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from functools import cached_property
from types import FunctionType, MemberDescriptorType
from typing import Any

from trellis.kit.cells import Cell, Cells
from trellis.kit.compiler import calls, expressions, lists, operators, places, prelude
from trellis.kit.compiler.flow import Flow, Name, Target
from trellis.kit.compiler.frames import Frame, is_authors
from trellis.kit.compiler.purity import harmless
from trellis.kit.compiler.sources import Definition, Sources
from trellis.kit.compiler.unit import Place, Unit
from trellis.kit.compiler.values import (
    BOOL,
    CELL,
    CELLS,
    FLOAT,
    INT,
    LONGEST_STATIC,
    SYMBOL,
    ArrayRef,
    BoardRef,
    Closure,
    Generator,
    Group,
    Method,
    MoveRef,
    OfferRef,
    Range,
    Scalar,
    Static,
    Unsupported,
    Unusable,
    Value,
    describe,
    finite,
    group,
    kind_of,
)
from trellis.kit.compiler.writer import Dead
from trellis.kit.fields import PerCell
from trellis.kit.moves import Move, Offer

_MOST_COPIES = 100  # Of the body of the author's loops, when they are unrolled
_CLASSES: dict[object, type] = {BOOL: bool, INT: int, FLOAT: float, CELL: Cell, CELLS: Cells}
_CLASSES |= {MoveRef: Move, OfferRef: Offer, Range: range}


class Translator(Flow):
    def __init__(self, unit: Unit, sources: Sources, place: Place) -> None:
        super().__init__(unit, place)
        self.sources = sources
        self.frame: Frame = Frame(prelude.any_, ast.Pass(), Target(""))  # type: ignore[arg-type]  # Stands for the engine
        self.calling: list[Definition] = []
        self.consumed = frozenset[Name]()  # What the body of the `for` that is starting assigns
        self.shared: set[Name] = set()  # What is assigned from another frame, by `nonlocal` or by `:=`
        self.outer_loops: list[tuple[Place, bool]] = []  # The author's open loops, and whether each is a `while`
        self.collecting = False  # Whether the items of a list are being gathered
        self._unrolled = 1

    @contextmanager
    def within(self, frame: Frame, place: Place) -> Iterator[None]:
        """An exception other than Dead leaves `place` where it arose."""
        before = self.frame, self.place
        self.frame, self.place = frame, place
        try:
            yield
        except Dead:
            self.frame, self.place = before
            raise
        self.frame, self.place = before

    def call(self, callee: Value, given: list[Value], named: dict[str, Value]) -> Value:
        return calls.call(self, callee, given, named)

    def inline(self, function: Callable[..., Any], given: list[Value], named: dict[str, Value]) -> Value:
        return calls.inline(self, function, given, named)

    def generator(self, function: Callable[..., Iterator[Any]], given: list[Value]) -> Generator:
        found = self.inline(function, given, {})
        assert isinstance(found, Generator)
        return found

    def forget(self, frame: Frame, answer: Value | None = None) -> None:
        """Drop the variables of a frame that has ended, unless its answer may still read them."""
        if not isinstance(answer, Generator | Closure):
            self.variables = {name: value for name, value in self.variables.items() if name[0] is not frame}

    # ---- Attributes and items

    def attribute(self, value: Value, name: str) -> Value:
        if isinstance(value, Static):
            found = getattr(type(value.value), name, None)
            runs = isinstance(found, property | cached_property) and is_authors(_getter(found))
            with harmless(f"`{name}`", [value.value]) if runs else nullcontext():
                return self.compute(getattr, value.value, name)
        if kind_of(value) == SYMBOL and (hasattr(Cell, name) or name == "grid"):
            value = self.plain(value, CELL if self._may_be(value, Cell) else CELLS)
            if isinstance(value, Static):
                return self.attribute(value, name)
        kind, owner = kind_of(value), self.class_of(value)
        if name == "grid" and (kind in (CELL, CELLS) or isinstance(value, BoardRef)):
            return Static(self.grid)
        if own := self._own_attribute(value, name):
            return own
        found = next((vars(base)[name] for base in owner.__mro__ if name in vars(base)), self)
        if isinstance(found, property):
            return self.call(Static(found.fget), [value], {})
        if isinstance(found, FunctionType):
            return Method(found, value)
        if isinstance(found, cached_property):
            raise Unsupported(f"`{name}` cannot be cached on what changes in play; make it a plain @property")
        if kind == SYMBOL or (kind == CELL and isinstance(found, MemberDescriptorType) and "bit" not in name):
            if answer := self.tabulate(operator.attrgetter(name), [value]):
                return answer
        elif found is not self and (isinstance(value, BoardRef) or hasattr(owner, "_fields")):
            return Static(getattr(owner, name))
        raise Unsupported(_no_attribute(value, name, owner))

    def _may_be(self, symbol: Value, kind: type) -> bool:
        cases = self.cases(symbol)
        return cases is not None and all(one is None or isinstance(one, kind) for one in cases.meanings.values())

    def _own_attribute(self, value: Value, name: str) -> Value | None:
        layout = self.unit.layout
        if isinstance(value, BoardRef):
            if name in layout.fields:
                return places.read_field(self, value, layout.fields[name])
            return Static(layout) if name == "_layout" else None
        if isinstance(value, MoveRef):
            if name == "_family":
                return self.select("move.slot", dict(enumerate(value.families)))
            if name in ("origin", "to"):
                return Scalar(CELL, f"move.{name}", mask=f"move.{name}_set")
            return Scalar(INT, "move.index") if name == "_index" else None
        if isinstance(value, Group) and name in (fields := getattr(value.form, "_fields", ())):
            return self.usable(value.items[fields.index(name)], f"`{name}`")
        if isinstance(value, Group | ArrayRef) and (method := prelude.method_of(self.class_of(value), name)):
            if isinstance(value, Group) and value.form is list and name not in ("index", "count", "copy"):
                raise Unsupported(calls.cannot_change([]))
            return Method(method, value)
        return value.board if isinstance(value, OfferRef) and name == "_board" else None

    def class_of(self, value: Value) -> type:
        """The class that a value has in Python, as far as that is known."""
        if isinstance(value, ArrayRef):
            return PerCell if value.per_cell else list if value.is_list else object
        if isinstance(value, Static | Group):
            return value.form if isinstance(value, Group) else type(value.value)
        if isinstance(value, BoardRef):
            return self.unit.layout.board_class
        return _CLASSES.get(kind_of(value) or type(value), object)

    def item(self, value: Value, index: Value) -> Value:
        if isinstance(value, ArrayRef):
            if isinstance(index, Static) and isinstance(index.value, slice) and not value.per_cell:
                if value.length:
                    raise Unsupported("a list whose length changes in play has no slices; use list(), pop() or a loop")
                indices = range(value.size)[index.value]
                return group([places.read_item(self, value, Static(at)) for at in indices], list)
            return places.read_item(self, value, index)
        if isinstance(value, BoardRef):
            return self.call(self.attribute(value, "__getitem__"), [index], {})
        if isinstance(value, Group):
            parts: Any = value.items if value.keys is None else dict(zip(value.keys, value.items, strict=True))

            def part(key: Any) -> Value:
                found = self.compute(operator.getitem, parts, key).value
                return group(list(found), list if value.form is list else tuple) if isinstance(found, tuple) else found

            answer = self.each(self._bounded(index, [parts]), part)
        elif kind_of(value) == SYMBOL and (cases := self.cases(value)):
            answer = self.tabulate(operator.getitem, [value, self._bounded(index, list(cases.meanings.values()))])
        else:
            is_many = kind_of(value) in (CELL, CELLS) or isinstance(value, Generator)
            advice = "; loop over it, or take .first" if kind_of(value) == CELLS else "; loop over it" * is_many
            raise Unsupported(f"{describe(value)} has no items by number{advice}")
        if answer is None:
            raise Unsupported(f"a table cannot be looked up by {describe(index)} here; use a cell, or a small number")
        return answer

    def _bounded(self, index: Value, tables: list[Any]) -> Value:
        """A number whose values are not known, once it has passed the check that it lies within some tables."""
        if kind_of(index) != INT or self.cases(index) or any(hasattr(table, "__missing__") for table in tables):
            return index
        if all(isinstance(table, Mapping) for table in tables):
            keys = [key for table in tables for key in table if isinstance(key, int)] or [0]
            low, high, error = min(keys), max(keys), LookupError("the key is not in the dict")
        else:
            high = max((len(table) for table in tables if hasattr(table, "__len__")), default=1) - 1
            if high < 0:
                self.fail(IndexError("index out of range"))
            low, error = -high - 1, IndexError("index out of range")
        if not 0 <= high - low <= LONGEST_STATIC:
            return index
        code = self.code(index, INT)
        self.fail_if(f"{code} < {low}LL || {code} > {high}LL", error)
        return self.keep(INT, code, {number: number for number in range(low, high + 1)})

    def contains(self, container: Value, wanted: Value) -> Value:
        if kind_of(container) in (CELL, CELLS) and not (isinstance(container, Static) and isinstance(wanted, Static)):
            self.code(wanted, CELL, "what is `in` a set of cells")
            return self.keep(BOOL, f"any({self.code(wanted, CELLS)} & {self.code(container, CELLS)})")
        if isinstance(container, Group) and container.keys is not None:
            container = Static(container.keys)
        if answer := self.tabulate(operator.contains, [container, wanted]):
            return answer
        if isinstance(container, Static) and isinstance(steps := container.value, range):
            container = self._range(steps)
        if isinstance(container, Range) and kind_of(wanted) in (BOOL, INT):
            return self.call(Static(prelude.range_has), [*container.bounds, wanted], {})
        return self.call(Static(prelude.contains_), [container, wanted], {})

    # ---- Iteration

    def iterate(self, value: Value, body: Callable[[Value], None]) -> None:
        """Translate `body` for the items of a value: once for each of a few static ones, or else once in a loop."""
        if isinstance(value, Static) and not isinstance(value.value, Cells | range | tuple):
            if isinstance(value.value, Iterator):
                raise Unsupported("an iterator would be used up by the first loop over it; keep a tuple() of it")
            value = Static(finite(value.value))
        if isinstance(value, Generator):
            value.run(body)
        elif isinstance(value, Group):
            self._unroll(list(value.items if value.keys is None else map(Static, value.keys)), body)
        elif isinstance(value, Static) and self._is_short(value.value):
            self._unroll(list(map(Static, value.value)), body)
        elif kind_of(value) in (CELL, CELLS):
            self.generator(Cells.__iter__, [self.keep(CELLS, self.code(value, CELLS))]).run(body)
        elif isinstance(value, Static) and isinstance(steps := value.value, range):
            known = None if steps[_MOST_COPIES:] else {number: number for number in steps}
            self._range(steps).run(lambda number: body(self.keep(INT, self.code(number, INT), known)))
        elif kind_of(value) == SYMBOL or (isinstance(value, ArrayRef) and not value.per_cell):
            listed = self.tabulate(finite, [value]) if isinstance(value, Scalar) else value
            is_growing = isinstance(value, ArrayRef) and value.length
            self.generator(prelude.growing_items if is_growing else prelude.items_, [listed or value]).run(body)
        else:
            advice = "; loop over cells, and look each up" if isinstance(value, ArrayRef) else ""
            advice = "; loop over a set of cells, such as board.mine" if isinstance(value, BoardRef) else advice
            raise Unsupported(f"a loop cannot run over {describe(value)}{advice}")

    def _range(self, steps: range) -> Range:
        bounds: list[Value] = [Static(steps.start), Static(steps.stop), Static(steps.step)]
        return Range(self.generator(prelude.count_, bounds).run, bounds)

    def collect(self, value: Value) -> list[Value]:
        """The items of something whose length is known before play."""
        found = lists.gather(self, value)
        if isinstance(found, ArrayRef):
            raise Unsupported("here the number of items must be the same in every position; use a list, or a loop")
        return list(found.items) if isinstance(found, Group) else list(map(Static, found.value))  # type: ignore[attr-defined]

    def _is_short(self, items: Any) -> bool:
        length = len(items[: lists.LONGEST_LIST + 1] if isinstance(items, range) else items)
        if self.collecting:
            return length <= 64 and length * self._unrolled <= lists.LONGEST_LIST
        if not self.frame.is_authors and self.frame.consumer is None:
            return length <= (4 if isinstance(items, Cells) else 64)
        return length <= (16 if isinstance(items, tuple) else 8) and length * self._unrolled <= _MOST_COPIES

    def _unroll(self, items: list[Value], body: Callable[[Value], None]) -> None:
        before = self._unrolled
        self._unrolled *= len(items) if self.frame.is_authors or self.frame.consumer else 1
        try:
            for item in items:
                body(item)
        finally:
            self._unrolled = before

    def usable(self, value: Value, what: str) -> Value:
        if isinstance(value, Unusable):
            raise Unsupported(f"{what} {value.reason}")
        return value

    def evaluate(self, node: ast.expr) -> Value:
        return expressions.evaluate(self, node)

    def truth(self, value: Value) -> Value:
        return operators.truth(self, value)


def _getter(found: Any) -> object:
    return found.fget if isinstance(found, property) else found.func


def _no_attribute(value: Value, name: str, kind: type) -> str:
    from trellis.base.errors import nearest

    guess = nearest(name, [known for known in dir(kind) if not known.startswith("_")], 1, likeness=0.6)
    if issubclass(kind, Cells) and hasattr(set, name):
        return f"a set of cells has no `{name}`; it never changes, so use | & - ^ <=, as in `cells |= cell`"
    if kind is Cells and hasattr(Cell, name):
        return f"a set of cells has no `{name}`; loop over it, or take .first"
    if isinstance(value, ArrayRef) and not value.is_list and not value.per_cell:
        return f"an array has no `{name}` in compiled rules; its length is fixed, so use its items or a loop"
    if hasattr(kind, name):
        return f"`{name}` of {describe(value)} cannot be compiled; write it as a function of your own"
    return f"{describe(value)} has no `{name}`" + (f"; did you mean `{guess[0]}`?" if guess else "")
