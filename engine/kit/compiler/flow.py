"""Control flow: what the variables hold on each path, and how paths meet.

The C is in static single assignment form. A path that leads to a meeting point leaves a gap in the text, and once all
such paths are known, the gaps are filled with assignments to a new variable for each name on which they differ.
"""

from collections.abc import Callable, Collection, Hashable
from contextlib import suppress
from itertools import count
from typing import Any, NamedTuple, NoReturn

from trellis.kit.compiler.unit import Place, Unit
from trellis.kit.compiler.values import (
    BLANK,
    C_TYPES,
    CELL,
    CELLS,
    INT,
    NONE,
    SYMBOL,
    ArrayRef,
    BoardRef,
    Cases,
    Group,
    Scalar,
    Static,
    Unusable,
    Value,
    common_kind,
    describe,
    identity,
    kind_of,
)
from trellis.kit.compiler.writer import Dead, Lines, Writer

Name = tuple[object, str]  # A call's frame, and a variable in it
_MOST_NUMBERS = 128  # Of a whole number's values, so many are followed.
_MOST_PASSES = 20  # Over the body of a loop, in search of all that its variables can be
_RESTLESS = Unusable("takes ever new values in the loop; start it as a number or a cell, or choose it from a tuple")
_UNSET = Unusable("may have no value yet; give it one before the `if` or the loop")


class Edge(NamedTuple):
    """A path that ends at a meeting point."""

    variables: dict[Name, Value]
    gap: Lines
    value: Value


class Target:
    """Where `return`, `break` or `continue` leads."""

    def __init__(self, label: str) -> None:
        self.label = label
        self.edges: list[Edge] = []


class Flow(Writer):
    def __init__(self, unit: Unit, place: Place) -> None:
        super().__init__(unit, place)
        self.variables: dict[Name, Value] = {}  # Replaced, never changed, since edges keep it
        self.forks = 0  # How many branches and loops enclose the code at hand
        self.empty_lists: list[ArrayRef] = []
        self._labels = self._jumps = 0

    @property
    def path(self) -> tuple[int, int]:
        """Equal at two points if every run that passes the first comes to the second, once."""
        return self.forks, self._jumps

    def branch(self, test: Value, then: Callable[[], Value | None], otherwise: Callable[[], Value | None]) -> Value:
        """`test` is a flag. The answer is that of the arm that is taken."""
        if isinstance(test, Static):
            return (then() if test.value else otherwise()) or NONE
        assert isinstance(test, Scalar)
        before, edges = self.variables, []
        self.emit(f"if ({test.code}) {{")
        self.forks += 1
        for arm, closing in ((then, "} else {"), (otherwise, "}")):
            self.variables = before
            with suppress(Dead):
                edges.append(self._edge(arm() or NONE))
            self.emit(closing)
        self.forks -= 1
        return self._meet(edges)

    def each(self, value: Value, action: Callable[[Any], Value | None]) -> Value | None:
        """Translate an action once for each static object that a value can be. None if those are not known."""
        if isinstance(value, Static):
            return action(value.value) or NONE
        cases = self.cases(value)
        if cases is None:
            return None
        end = self.target()
        for meaning in {identity(one): one for one in cases.meanings.values()}.values():
            chosen = {at: identity(one) == identity(meaning) for at, one in cases.meanings.items()}
            try:
                self.branch(self.select(cases.key, chosen), lambda: self.jump(end, action(meaning)), lambda: None)  # noqa: B023
            except Dead:
                break
        return self.land(end)

    def target(self) -> Target:
        self._labels += 1
        return Target(f"to{self._labels}")

    def jump(self, target: Target, value: Value | None = None) -> NoReturn:
        target.edges.append(self._edge(value or NONE))
        self._jumps += 1
        self.emit(f"goto {target.label};")
        raise Dead

    def block(self, target: Target, body: Callable[[], object]) -> Value:
        """Translate code that ends at a target, by a jump or by running out."""
        try:
            body()
            if not target.edges:
                return NONE
            target.edges.append(self._edge(NONE))
            self._jumps += 1
        except Dead:
            pass
        return self.land(target)

    def land(self, target: Target) -> Value:
        self._jumps -= len(target.edges)
        if len(target.edges) == 1 and self.lines[-1] == f"goto {target.label};":
            self.lines.pop()
        elif target.edges:
            self.emit(f"{target.label}:;")
        return self._meet(target.edges)

    def loop(self, changing: Collection[Name], body: Callable[[], None]) -> None:
        """Repeat a body, which leaves by a jump. It is translated again until its variables' kinds hold all around."""
        entry, outer = self.variables, self.lines
        samples = {name: [entry[name]] for name in entry if name in changing}
        bytes_before = self._bytes
        self.forks += 1
        try:
            for passes in count(1):
                self.lines, self._bytes = [], bytes_before
                self.empty_lists = empty = [array for array in self.empty_lists if not array.code]
                empty = empty.copy()
                heads = {name: self._variable_for(values, in_loop=True) for name, values in samples.items()}
                self._assign([(head, entry[name]) for name, head in heads.items()])
                self.variables = entry | heads
                self.emit("for (;;) {")
                try:
                    body()
                except Dead:
                    break
                ends = {name: self.variables.get(name, _UNSET) for name in heads}
                misfits = [name for name, head in heads.items() if not self._fits(head, ends[name])]
                if not misfits and not any(array.code for array in empty):
                    self._assign([(head, ends[name]) for name, head in heads.items()])
                    break
                for name in misfits:
                    samples[name].append(ends[name] if passes < _MOST_PASSES else _RESTLESS)
            self.emit("}")
            outer.append(self.lines)
        finally:
            self.lines = outer
            self.forks -= 1
        raise Dead

    def _edge(self, value: Value) -> Edge:
        gap: Lines = []
        self.lines.append(gap)
        return Edge(self.variables, gap, value)

    def _meet(self, edges: list[Edge]) -> Value:
        if not edges:
            raise Dead
        self.variables = dict(edges[0].variables)
        if len(edges) == 1:
            return edges[0].value
        for name in {name: None for edge in edges for name in edge.variables}:
            self.variables[name] = self._merged(edges, [edge.variables.get(name, _UNSET) for edge in edges])
        return self._merged(edges, [edge.value for edge in edges])

    def _merged(self, edges: list[Edge], values: list[Value]) -> Value:
        first = values[0]
        if all(value is first or _same(value, first) for value in values):
            return first
        merged = self._variable_for(values, in_loop=False)
        for edge, value in zip(edges, values, strict=True):
            with self.writing(edge.gap):
                for name, _, code in self._copies(merged, value):
                    self.emit(f"{name} = {code};")
        return merged

    def _variable_for(self, values: list[Value], in_loop: bool) -> Value:
        """A new variable, or a group of them, that can hold each of these values."""
        for value in values:
            if isinstance(value, Unusable):
                return value
        if not (values := [value for value in values if value is not BLANK]):
            return BLANK
        if isinstance(values[0], ArrayRef | BoardRef) and all(value is values[0] for value in values):
            return values[0]
        if shape := next((value for value in values if isinstance(value, Group)), None):
            rows = [self._items(value, shape) for value in values]
            if all(row is not None for row in rows):
                columns = zip(*filter(None, rows), strict=True)
                parts = tuple(self._variable_for(list(column), in_loop) for column in columns)
                return Group(parts, shape.keys, shape.form)
        kinds = set(map(kind_of, values))
        kind = common_kind(kinds) or (SYMBOL if SYMBOL in kinds else None)
        if kind == SYMBOL and not all(map(self.cases, values)):  # An IntEnum may meet any whole number.
            kind = common_kind({INT if self._is_whole(value) else kind_of(value) for value in values}) or SYMBOL
        listed = [self.cases(value) for value in values] if kind == SYMBOL or (kind == INT and not in_loop) else [None]
        meanings = {identity(one): one for cases in listed if cases for one in cases.meanings.values()}
        if kind is None or (kind == SYMBOL and None in listed):
            return _clash(values)
        name = self.variable(C_TYPES[kind])
        if kind == SYMBOL:
            return Scalar(kind, name, Cases(name, dict(enumerate(meanings.values()))))
        if None not in listed and len(meanings) <= _MOST_NUMBERS:
            return Scalar(kind, name, Cases(name, {int(number): int(number) for number in meanings.values()}))
        return Scalar(kind, name, mask=self.variable(C_TYPES[CELLS]) if kind == CELL else "")

    def _is_whole(self, value: Value) -> bool:
        cases = self.cases(value) if kind_of(value) == SYMBOL else None
        return cases is not None and all(isinstance(one, int) for one in cases.meanings.values())

    def _items(self, value: Value, shape: Group) -> tuple[Value, ...] | None:
        """A value's parts, if it has the same shape as a group."""
        if value is BLANK:
            return (BLANK,) * len(shape.items)
        if isinstance(value, Group):
            if value.form is not shape.form:
                return None
            if shape.keys and value.keys and set(shape.keys) == set(value.keys):
                return tuple(value.items[value.keys.index(key)] for key in shape.keys)
            return value.items if (value.keys, len(value.items)) == (shape.keys, len(shape.items)) else None
        cases, keys = self.cases(value), shape.keys or range(len(shape.items))

        def is_alike(one: Any) -> bool:
            if shape.keys:
                return isinstance(one, dict) and one.keys() == set(keys)
            return isinstance(one, tuple | list) and type(one) is shape.form and len(one) == len(keys)

        if cases is None or not all(map(is_alike, cases.meanings.values())):
            return None
        return tuple(self.select(cases.key, {at: one[key] for at, one in cases.meanings.items()}) for key in keys)

    def _fits(self, variable: Value, value: Value) -> bool:
        if variable is BLANK or value is BLANK:
            return value is BLANK
        if isinstance(variable, Group):
            items = self._items(value, variable)
            return items is not None and all(map(self._fits, variable.items, items))
        if not isinstance(variable, Scalar):
            return isinstance(variable, Unusable) or value is variable
        if variable.kind == SYMBOL:
            cases = self.cases(value)
            return cases is not None and _numbering(variable).keys() >= set(map(identity, cases.meanings.values()))
        return common_kind({variable.kind, INT if self._is_whole(value) else kind_of(value)}) == variable.kind

    def _copies(self, variable: Value, value: Value) -> list[tuple[str, str, str]]:
        """The C variables that make up a variable, each with its kind and with what it gets from a value."""
        if isinstance(variable, Group):
            pairs = zip(variable.items, self._items(value, variable) or (), strict=True)
            return [copy for part, item in pairs for copy in self._copies(part, item)]
        if not isinstance(variable, Scalar):
            return []
        if value is BLANK:
            blanks = [(variable.code, variable.kind), (variable.mask, CELLS)]
            return [(name, kind, f"({C_TYPES[kind]}){{0}}") for name, kind in blanks if name]
        if variable.kind == SYMBOL:
            cases, numbering = self.cases(value), _numbering(variable)
            assert cases
            number = self.select(cases.key, {at: numbering[identity(one)] for at, one in cases.meanings.items()})
            return [(variable.code, INT, self.code(number, INT))]
        copies = [(variable.code, variable.kind, self.code(value, variable.kind))]
        return [*copies, (variable.mask, CELLS, self.code(value, CELLS))] if variable.mask else copies

    def _assign(self, pairs: list[tuple[Value, Value]]) -> None:
        """All at once, since one new value may be made of another variable's old one."""
        copies = [copy for variable, value in pairs for copy in self._copies(variable, value)]
        for name, kept in [(name, self.keep(kind, code)) for name, kind, code in copies]:
            self.emit(f"{name} = {kept.code};")


def _same(one: Value, other: Value) -> bool:
    return isinstance(one, Static) and isinstance(other, Static) and identity(one.value) == identity(other.value)


def _numbering(symbol: Scalar) -> dict[Hashable, int]:
    assert symbol.cases
    return {identity(meaning): number for number, meaning in symbol.cases.meanings.items()}


def _clash(values: list[Value]) -> Unusable:
    words = list(dict.fromkeys(map(describe, values)))
    if words == ["a list"]:
        return Unusable("is not the same list on every path; keep to one, and change its items")
    if words == ["a tuple"]:
        return Unusable("is a tuple whose length differs from path to path; use a list, or keep to one length")
    if len(words) == 1:
        return Unusable(f"is not the same {words[0].split()[-1]} on every path; use one, or give them two names")
    advice = "use -1, grid.nowhere or grid.none for None" if "None" in words else "keep it to one kind"
    return Unusable(f"is {words[0]} on one path and {words[1]} on another; {advice}")
