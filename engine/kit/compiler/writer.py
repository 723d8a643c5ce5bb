"""Writes the body of one C function: its variables, its checks, and the conversions between kinds of value."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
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

Lines = list[Any]  # Of text, and of lists that are filled in later
_MOST_VARIABLES = 60_000
_LARGEST_TABLE = 150_000
_FLAGS = {0: False, 1: True}
_LATE_ERRORS = (LookupError, ArithmeticError)  # A line that raises one of these may never be reached in play.


class Dead(Exception):
    """No path goes on from here: the code has returned, jumped or failed."""


class Writer:
    def __init__(self, unit: Unit, place: Place) -> None:
        self.unit, self.place = unit, place
        self.grid = unit.layout.grid
        self.lines: Lines = []
        self._declarations: list[str] = []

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
        if own == SYMBOL and isinstance(value, Scalar) and value.cases:
            value = self._narrowed(value.cases, kind) or value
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
        listed = [cases for argument in arguments if (cases := self.cases(argument))]
        if len(listed) < len(arguments):
            return None
        keys = {cases.key: list(cases.meanings) for cases in listed if len(cases.meanings) > 1}
        if not keys:
            return self.compute(function, *(next(iter(cases.meanings.values())) for cases in listed))
        spans = [(min(numbers), max(numbers) - min(numbers) + 1) for numbers in keys.values()]
        key, size = "0", 1
        for name, (low, span) in zip(keys, spans, strict=True):
            key, size = f"({key} * {span} + {name} - ({low}))", size * span
        if size > _LARGEST_TABLE:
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
            except Exception as error:
                errors[at] = error
        return self._answer(self.keep(INT, key).code if len(keys) > 1 else next(iter(keys)), answers, errors)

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
        if errors:
            error = next(iter(errors.values()))
            if not answers and not isinstance(error, _LATE_ERRORS):
                raise error
            if isinstance(error, KeyError):
                error = KeyError("the key is not in the dict")
            if not answers:
                self.fail(error)
            self.fail_if(
                self.unit.lookup(BOOL, key, dict.fromkeys(answers, False) | dict.fromkeys(errors, True)), error
            )
        return self.select(key, answers)

    def _narrowed(self, cases: Cases, kind: str) -> Value | None:
        """A symbol, such as a cell or None, as a value of one kind. Any other meaning fails in play."""
        fitting = {at: one for at, one in cases.meanings.items() if common_kind({kind_of_object(one), kind}) == kind}
        error: Exception = TypeError(f"expected {describe(Scalar(kind, ''))}")
        others = {at: error for at in cases.meanings if at not in fitting}
        return self._answer(cases.key, fitting, others) if fitting else None
