"""Translates calls, attributes, subscripts and iteration: all that depends on what a value is rather than on syntax."""

import ast
import operator
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from itertools import islice
from types import FunctionType, MemberDescriptorType, MethodType
from typing import Any

from trellis.kit.cells import Cell, Cells
from trellis.kit.compiler import expressions, operators, places, prelude, statements
from trellis.kit.compiler.flow import Flow, Name
from trellis.kit.compiler.frames import Frame, bind, is_authors
from trellis.kit.compiler.natives import NATIVES
from trellis.kit.compiler.sources import Sources, yields_in
from trellis.kit.compiler.unit import Place, Unit
from trellis.kit.compiler.values import (
    BOOL,
    CELL,
    CELLS,
    INT,
    SYMBOL,
    ArrayRef,
    BoardRef,
    Generator,
    Group,
    Method,
    MoveRef,
    OfferRef,
    Scalar,
    Static,
    Unsupported,
    Unusable,
    Value,
    describe,
    group,
    kind_of,
)
from trellis.kit.compiler.writer import Dead
from trellis.kit.fields import PerCell
from trellis.kit.marks import TABULATED
from trellis.kit.moves import Move, Offer
from trellis.kit.patience import patience

_DEEPEST_CALL = 30
_LONGEST_STATIC = 200_000
_MOST_COPIES = 100  # Of the body of the author's loops, when they are unrolled
_IMPURE = ("random", "_random", "time", "os", "posix", "secrets", "uuid", "datetime", "io", "_io")
_CHANGERS = {"append", "extend", "insert", "pop", "popitem", "remove", "discard", "add", "clear", "update", "sort"}
_CHANGERS |= {"setdefault", "reverse"}


class Translator(Flow):
    frame: Frame

    def __init__(self, unit: Unit, sources: Sources, place: Place) -> None:
        super().__init__(unit, place)
        self.sources = sources
        self.consumed = frozenset[Name]()  # What the body of the `for` that is starting assigns
        self.outer_loops: list[
            tuple[Place, bool]
        ] = []  # The author's loops that are open, and whether each is a `while`
        self._depth, self._unrolled, self._collecting = 0, 1, False

    @contextmanager
    def within(self, frame: Frame, place: Place) -> Iterator[None]:
        """An exception other than Dead leaves `place` where it arose."""
        before = getattr(self, "frame", frame), self.place
        self.frame, self.place = frame, place
        try:
            yield
        except Dead:
            self.frame, self.place = before
            raise
        self.frame, self.place = before

    # ---- Calls

    def call(self, callee: Value, given: list[Value], named: dict[str, Value]) -> Value:
        function: Any
        if isinstance(callee, Method):
            function, given = callee.function, [callee.receiver, *given]
        elif isinstance(callee, Static):
            function = callee.value
            if isinstance(function, MethodType):
                function, given = function.__func__, [Static(function.__self__), *given]
        elif kind_of(callee) == SYMBOL and (answer := self.each(callee, lambda f: self.call(Static(f), given, named))):
            return answer
        else:
            raise Unsupported(f"{describe(callee)} cannot be called")

        values = [*given, *named.values()]
        if not all(type(value) is Static for value in values):
            if function in NATIVES:
                return NATIVES[function](self, *given, **named)
            function = prelude.STAND_INS.get(function, function)
            if isinstance(function, FunctionType) and function not in TABULATED and not _is_impure(function):
                return self.inline(function, given, named)
        _require_pure(function)
        count = len(given)

        def run(*arguments: Any) -> Any:
            answer = function(*arguments[:count], **dict(zip(named, arguments[count:], strict=True)))
            return _finite(answer) if isinstance(answer, Iterator) else answer

        if is_authors(function):
            with patience():
                answer = self.tabulate(run, values)
        else:
            answer = self.tabulate(run, values)
        if answer is None:
            unknown = next((value for value in values if not self.cases(value)), values[-1])
            raise Unsupported(_advice(getattr(function, "__name__", "this"), unknown))
        return answer

    def inline(self, function: FunctionType, given: list[Value], named: dict[str, Value]) -> Value:
        node = self.sources.definition(function, keep=is_authors(function))
        bound = bind(function, node, given, named)

        def run(consumer: Callable[[Value], None] | None) -> Value:
            if self._depth == _DEEPEST_CALL:
                raise Unsupported(f"{function.__name__}() calls itself, which cannot be compiled; write a loop")
            frame = Frame(function, node, self.target())
            frame.consumer, frame.consumed = consumer, self.consumed if consumer else frozenset()
            self.variables = self.variables | {(frame, name): value for name, value in bound.items()}
            self._depth += 1
            try:
                with self.within(frame, self.place):
                    answer = self.block(frame.end, lambda: statements.block(self, node.body))
            finally:
                self._depth -= 1
            self.forget(frame)
            return answer

        return Generator(run) if yields_in(node) else run(None)

    def forget(self, frame: Frame) -> None:
        self.variables = {name: value for name, value in self.variables.items() if name[0] is not frame}

    # ---- Attributes and items

    def attribute(self, value: Value, name: str) -> Value:
        if isinstance(value, Static):
            found = getattr(type(value.value), name, None)
            if isinstance(found, property | cached_property) and is_authors(getattr(found, "fget", None) or found.func):  # type: ignore[union-attr]
                with patience():
                    return self.compute(getattr, value.value, name)
            return self.compute(getattr, value.value, name)
        kind = kind_of(value)
        if name == "grid" and (kind in (CELL, CELLS) or isinstance(value, BoardRef)):
            return Static(self.grid)
        if own := self._own_attribute(value, name):
            return own
        found = getattr(self._class_of(value), name, None)
        if isinstance(found, property):
            return self.call(Static(found.fget), [value], {})
        if isinstance(found, FunctionType):
            static = isinstance(
                next(vars(c)[name] for c in self._class_of(value).__mro__ if name in vars(c)), staticmethod
            )
            return Static(found) if static else Method(found, value)
        if kind == SYMBOL or (kind == CELL and isinstance(found, MemberDescriptorType) and "bit" not in name):
            if answer := self.tabulate(operator.attrgetter(name), [value]):
                return answer
        elif found is not None and isinstance(value, BoardRef):
            return Static(found)
        raise Unsupported(_no_attribute(value, name, self._class_of(value)))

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
        return value.board if isinstance(value, OfferRef) and name == "_board" else None

    def _class_of(self, value: Value) -> type:
        if isinstance(value, ArrayRef) and value.per_cell:
            return PerCell
        classes: dict[object, type] = {BoardRef: self.unit.layout.board_class, MoveRef: Move, OfferRef: Offer}
        return classes.get(type(value)) or {CELL: Cell, CELLS: Cells}.get(kind_of(value) or "", object)

    def item(self, value: Value, index: Value) -> Value:
        if isinstance(value, ArrayRef):
            return places.read_item(self, value, index)
        if isinstance(value, BoardRef):
            return self.call(self.attribute(value, "__getitem__"), [index], {})
        if isinstance(value, Group):
            parts: Any = value.items if value.keys is None else dict(zip(value.keys, value.items, strict=True))

            def part(key: Any) -> Value:
                found = self.compute(operator.getitem, parts, key).value
                return group(list(found)) if isinstance(found, tuple) else found

            answer = self.each(self._bounded(index, [parts]), part)
        elif kind_of(value) == SYMBOL and (cases := self.cases(value)):
            answer = self.tabulate(operator.getitem, [value, self._bounded(index, list(cases.meanings.values()))])
        else:
            advice = "; loop over it, or take .first" if kind_of(value) in (CELL, CELLS) else ""
            raise Unsupported(f"{describe(value)} has no items{advice}")
        if answer is None:
            raise Unsupported(f"a table cannot be looked up by {describe(index)} here; use a cell, or a small number")
        return answer

    def _bounded(self, index: Value, tables: list[Any]) -> Value:
        """A number whose values are not known, once it has passed the check that it lies within some tables."""
        if kind_of(index) != INT or self.cases(index):
            return index
        if all(isinstance(table, Mapping) for table in tables):
            keys = [key for table in tables for key in table if isinstance(key, int)] or [0]
            low, high, error = min(keys), max(keys), LookupError("the key is not in the dict")
        else:
            high = max(len(table) for table in tables if hasattr(table, "__len__")) - 1
            low, error = -high - 1, IndexError("index out of range")
        if not 0 <= high - low <= _LONGEST_STATIC:
            return index
        code = self.code(index, INT)
        self.fail_if(f"{code} < {low}LL || {code} > {high}LL", error)
        return self.keep(INT, code, {number: number for number in range(low, high + 1)})

    def contains(self, container: Value, wanted: Value) -> Value:
        if kind_of(container) in (CELL, CELLS) and not (isinstance(container, Static) and isinstance(wanted, Static)):
            self.code(wanted, CELL, "what is `in` a set of cells")
            return self.keep(BOOL, f"any({self.code(wanted, CELLS)} & {self.code(container, CELLS)})")
        if answer := self.tabulate(operator.contains, [container, wanted]):
            return answer
        return self.call(Static(prelude.contains_), [container, wanted], {})

    # ---- Iteration

    def iterate(self, value: Value, body: Callable[[Value], None]) -> None:
        """Translate `body` for the items of a value: once for each of a few static ones, or else once in a loop."""
        if isinstance(value, Static) and not isinstance(value.value, Cells | range | tuple):
            value = Static(_finite(value.value))
        if isinstance(value, Generator):
            value.run(body)
        elif isinstance(value, Group):
            self._unroll(list(value.items if value.keys is None else map(Static, value.keys)), body)
        elif isinstance(value, Static) and self._is_short(value.value):
            self._unroll(list(map(Static, value.value)), body)
        elif kind_of(value) in (CELL, CELLS):
            self.iterate(self.inline(Cells.__iter__, [self.keep(CELLS, self.code(value, CELLS))], {}), body)  # type: ignore[arg-type]
        elif isinstance(value, Static) and isinstance(steps := value.value, range):
            bounds: list[Value] = [Static(steps.start), Static(steps.stop), Static(steps.step)]
            known = {number: number for number in steps} if len(steps) <= _MOST_COPIES else None
            counter = self.inline(prelude.count_, bounds, {})  # type: ignore[arg-type]
            self.iterate(counter, lambda number: body(self.keep(INT, self.code(number, INT), known)))
        elif kind_of(value) == SYMBOL or (isinstance(value, ArrayRef) and not value.per_cell):
            listed = self.tabulate(_finite, [value]) if isinstance(value, Scalar) else value
            self.iterate(self.inline(prelude.items_, [listed or value], {}), body)  # type: ignore[arg-type]
        else:
            advice = "; loop over cells, and look each up" if isinstance(value, ArrayRef) else ""
            raise Unsupported(f"a loop cannot run over {describe(value)}{advice}")

    def collect(self, value: Value) -> list[Value]:
        """The items of something whose length is known before play."""
        items: list[Value] = []
        forks = self.forks

        def add(item: Value) -> None:
            if self.forks != forks:
                raise Unsupported(
                    "a list must have the same length in every position; use a set of cells, as in "
                    "grid.cells(... for ...), or leave out the brackets inside sum(), any() or all()"
                )
            items.append(item)

        before, self._collecting = self._collecting, True
        try:
            self.iterate(value, add)
        finally:
            self._collecting = before
        return items

    def _is_short(self, items: Any) -> bool:
        if self._collecting or (not self.frame.is_authors and self.frame.consumer is None):
            return len(items) <= (4 if isinstance(items, Cells) and not self._collecting else 64)
        return len(items) <= (16 if isinstance(items, tuple) else 8) and len(items) * self._unrolled <= _MOST_COPIES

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


def _finite(items: Any) -> tuple[Any, ...]:
    found = tuple(islice(items, _LONGEST_STATIC + 1))
    if len(found) > _LONGEST_STATIC:
        raise Unsupported("this has no end that the compiler can see; use `while`")
    return found


def _is_impure(function: Any) -> bool:
    owner = getattr(function, "__self__", None)
    module = getattr(function, "__module__", None) or type(owner).__module__
    return module in _IMPURE or module.startswith("numpy.random") or function in (input, open, next, id)


def _require_pure(function: Any) -> None:
    name = getattr(function, "__name__", "")
    if _is_impure(function):
        raise Unsupported(
            f"the rules must depend on the board alone, and {name}() does not; for dice, use board.chance()"
        )
    if name in _CHANGERS and isinstance(getattr(function, "__self__", None), list | dict | set):
        raise Unsupported(
            f"compiled rules have no {name}(); gather cells in a set with `|=`, and numbers in a list such as [0] * 6"
        )


def _advice(name: str, unknown: Value) -> str:
    if name in ("sorted", "set", "frozenset", "dict", "map", "filter", "str", "format"):
        return f"{name}() cannot be compiled; use a loop, a set of cells, or a list of fixed length such as [0] * 6"
    return (
        f"{name}() cannot be compiled for {describe(unknown)} that changes in play; "
        "write it as a function of your own, or look the answer up in a table that __init__ makes"
    )


def _no_attribute(value: Value, name: str, kind: type) -> str:
    from trellis.base.errors import nearest

    guess = nearest(name, [known for known in dir(kind) if not known.startswith("_")], 1, likeness=0.6)
    if kind is Cells and hasattr(Cell, name):
        return f"a set of cells has no `{name}`; loop over it, or take .first"
    if isinstance(value, ArrayRef):
        return f"an array has no `{name}` in compiled rules; its length is fixed, so use its items or a loop"
    return f"{describe(value)} has no `{name}`" + (f"; did you mean `{guess[0]}`?" if guess else "")
