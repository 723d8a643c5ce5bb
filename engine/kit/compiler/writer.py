"""Writes the body of one C function: its variables, its checks, and the conversions between kinds of value."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import product
from typing import Any, NoReturn

from trellis.kit.compiler.unit import Place, Unit
from trellis.kit.compiler.values import (
    BOOL,
    C_TYPES,
    CELL,
    CELLS,
    FLOAT,
    INT,
    SYMBOL,
    Cases,
    Group,
    Scalar,
    Static,
    Unsupported,
    Value,
    common_kind,
    describe,
    identity,
    kind_of,
    kind_of_object,
)
from trellis.kit.patience import Endless

Lines = list[Any]  # Of text, and of lists that are filled in later
_MOST_VARIABLES = 60_000
_MOST_BYTES = 2**21  # Of lists and boards, which lie on the stack
_LARGEST_TABLE = 150_000
_FLAGS = {0: False, 1: True}
_LATE_ERRORS = (LookupError, ArithmeticError)  # A line that raises one of these may never be reached in play.
_VAGUE_ERRORS: dict[type, Exception] = {KeyError: KeyError("the key is not in the dict")}


class Dead(Exception):
    """No path goes on from here: the code has returned, jumped or failed."""


class Writer:
    def __init__(self, unit: Unit, place: Place) -> None:
        self.unit, self.place = unit, place
        self.grid = unit.layout.grid
        self.lines: Lines = []
        self._declarations: list[str] = []
        self._bytes = 0

    def emit(self, line: str) -> None:
        self.lines.append(line)

    @contextmanager
    def writing(self, lines: Lines) -> Iterator[None]:
        before, self.lines = self.lines, lines
        try:
            yield
        finally:
            self.lines = before

    def variable(self, c_type: str, suffix: str = "") -> str:
        if len(self._declarations) > _MOST_VARIABLES:
            raise Unsupported(
                "the rules grow too large here, since each call is written out in full; "
                "call large helpers in fewer places, or from one loop"
            )
        name = f"v{len(self._declarations)}"
        self._declarations.append(f"{c_type} {name}{suffix};")
        return name

    def array(self, c_type: str, size: int) -> str:
        layout = self.unit.layout
        self._bytes += size * {"Set": 8 * layout.lanes, "State": layout.size, "int": 4}.get(c_type, 8)
        if self._bytes > _MOST_BYTES:
            raise Unsupported("the lists of these rules take too much memory; make fewer, or use sets of cells")
        return self.variable(c_type, f"[{size}]")

    def keep(self, kind: str, code: str, cases: Mapping[int, Any] | None = None) -> Scalar:
        """A variable with the value that an expression has now."""
        name = self.variable(C_TYPES[kind])
        self.emit(f"{name} = {code};")
        return Scalar(kind, name, Cases(name, cases) if cases else None)

    def text(self) -> str:
        def flattened(lines: Lines) -> Iterator[str]:
            for line in lines:
                if isinstance(line, str):
                    yield line
                else:
                    yield from flattened(line)

        return " ".join(self._declarations) + "\n" + "\n".join(flattened(self.lines))

    # ---- Failing

    def fail_if(self, condition: str, error: BaseException, place: Place | None = None) -> None:
        self.emit(f"if (UNLIKELY({condition})) return {self.unit.site(place or self.place, error)};")

    def fail(self, error: BaseException) -> NoReturn:
        self.emit(f"return {self.unit.site(self.place, error)};")
        raise Dead

    def compute(self, function: Callable[..., Any], *arguments: Any) -> Static:
        """Let Python work out a static value."""
        try:
            return Static(function(*arguments))
        except _LATE_ERRORS as error:
            self.fail(error)

    # ---- Values as C

    def code(self, value: Value, kind: str, role: str = "") -> str:
        """The C for a value as one of this kind. `role` says what it is for."""
        if type(value) is Scalar and value.kind == kind:
            return value.code
        own = kind_of(value)
        if own == SYMBOL:
            value = self.plain(value, kind)
            own = kind_of(value)
        if common_kind({own, kind}) != kind:
            wanted = describe(Scalar(kind, ""))
            advice = "; `.first` gives a cell of a set" if (own, kind) == (CELLS, CELL) else ""
            raise Unsupported(f"{role or 'this'} must be {wanted}, not {describe(value)}{advice}")
        if isinstance(value, Static):
            return self.unit.literal(kind, value.value)
        assert isinstance(value, Scalar)
        if (own, kind) == (CELL, CELLS):
            return value.mask or f"only({value.code})"
        if (own, kind) == (INT, FLOAT) and not value.cases:
            too_large = OverflowError("the number is too large to be exact as a float")
            self.fail_if(f"{value.code} > 1LL << 53 || {value.code} < -(1LL << 53)", too_large)
        return value.code if own == kind else f"({C_TYPES[kind]}){value.code}"

    def plain(self, value: Value, kind: str | None = None) -> Value:
        """A symbol, such as an IntEnum or a cell that may be None, as a value of one kind. Any other fails in play."""
        if kind_of(value) != SYMBOL or not (cases := self.cases(value)):
            return value
        meanings = {at: _plain(one) for at, one in cases.meanings.items()}
        kinds = {at: kind_of_object(one) for at, one in meanings.items()}
        kind = kind or common_kind({kinds[at] for at, one in meanings.items() if one is not None})
        fitting = {at: one for at, one in meanings.items() if common_kind({kinds[at], kind}) == kind}
        if not fitting or kind in (None, SYMBOL):
            return value
        wanted = describe(Scalar(str(kind), ""))
        others: dict[int, Exception] = {
            at: TypeError(f"expected {wanted}, not {describe(Static(one))}")
            for at, one in meanings.items()
            if at not in fitting
        }
        return self._answer(cases.key, fitting, others)

    def cases(self, value: Value) -> Cases | None:
        """Every value that something can have, if they are few."""
        if isinstance(value, Static):
            return Cases("0", {0: value.value})
        if not isinstance(value, Scalar):
            return None
        if value.cases or value.kind not in (BOOL, CELL):
            return value.cases
        if value.kind == BOOL:
            return Cases(value.code, _FLAGS)
        return Cases(value.code, {cell.bit: cell for cell in (*self.grid.centers, self.grid.nowhere)})

    def tabulate(self, function: Callable[..., Any], arguments: Sequence[Value]) -> Value | None:
        """Call a function on all the values that its arguments can have, and look its answer up. None if too many."""
        table = self.table_of(function, arguments)
        return table and table()

    def table_of(self, function: Callable[..., Any], arguments: Sequence[Value]) -> Callable[[], Value] | None:
        """The part of `tabulate` that calls the function. It returns the rest."""
        for at, tuple_ in enumerate(arguments):
            if isinstance(tuple_, Group) and tuple_.form is tuple:
                end = at + len(tuple_.items)
                spread = [*arguments[:at], *tuple_.items, *arguments[at + 1 :]]
                return self.table_of(lambda *one: function(*one[:at], one[at:end], *one[end:]), spread)  # noqa: B023
        listed = [cases for argument in arguments if (cases := self.cases(argument))]
        if len(listed) < len(arguments):
            return None
        keys = {cases.key: list(cases.meanings) for cases in listed if len(cases.meanings) > 1}
        if not keys:
            try:
                return partial(Static, function(*(next(iter(cases.meanings.values())) for cases in listed)))
            except _LATE_ERRORS as error:
                return partial(self.fail, error)
        spans = [(min(numbers), max(numbers) - min(numbers) + 1) for numbers in keys.values()]
        key, size = "0", 1
        for name, (low, span) in zip(keys, spans, strict=True):
            key, size = f"({key} * {span} + ({name} - ({low})))", size * span
        if size > _LARGEST_TABLE and len(keys) > 1:
            return None
        answers: dict[int, Any] = {}
        errors: dict[int, Exception] = {}
        for numbers in product(*keys.values()):
            chosen, at = dict(zip(keys, numbers, strict=True)), 0
            for number, (low, span) in zip(numbers, spans, strict=True):
                at = at * span + number - low
            at = at if len(keys) > 1 else numbers[0]
            try:
                given = (
                    meanings[chosen[name]] if name in chosen else next(iter(meanings.values()))
                    for name, meanings in listed
                )
                answers[at] = function(*given)
            except (Endless, Unsupported):
                raise
            except Exception as error:
                errors[at] = error
        return lambda: self._answer(self.keep(INT, key).code if len(keys) > 1 else next(iter(keys)), answers, errors)

    def select(self, key: str, values: Mapping[int, Any]) -> Value:
        """`values[key]`, for static values."""
        first = next(iter(values.values()))
        mark = identity(first)
        if all(value is first or identity(value) == mark for value in values.values()):
            return Static(first)
        kind = common_kind(set(map(kind_of_object, values.values()))) or SYMBOL
        code = key if kind == SYMBOL else self.unit.lookup(kind, key, values)
        return Scalar(kind, code, Cases(key, values))

    def _answer(self, key: str, answers: dict[int, Any], errors: dict[int, Exception]) -> Value:
        firsts = {type(error): error for error in reversed(errors.values())}
        if not answers and not any(isinstance(error, (*_LATE_ERRORS, ValueError)) for error in firsts.values()):
            raise next(iter(errors.values()))
        for kind, error in firsts.items():
            fails = dict.fromkeys(answers, False) | {at: type(one) is kind for at, one in errors.items()}
            if len({str(one) for one in errors.values() if type(one) is kind}) > 1:
                error = _VAGUE_ERRORS.get(kind, error)
            self.fail_if(self.unit.lookup(BOOL, key, fails), error)
        if not answers:
            raise Dead
        return self.select(key, answers)


def _plain(value: object) -> object:
    if isinstance(value, int | float) and kind_of_object(value) == SYMBOL:
        return int(value) if isinstance(value, int) else float(value)
    return value
