"""Python's operators, with Python's meaning: `//` and `%` round down, and a number that needs over 64 bits fails."""

import ast
import operator
from collections.abc import Callable
from typing import Any

from trellis.kit.compiler.flow import Flow
from trellis.kit.compiler.unit import INT_LIMIT
from trellis.kit.compiler.values import (
    BOOL,
    CELL,
    CELLS,
    FLOAT,
    INT,
    SYMBOL,
    ArrayRef,
    Group,
    OfferRef,
    Scalar,
    Static,
    Unsupported,
    Value,
    common_kind,
    describe,
    kind_of,
)

Operator = tuple[str, Callable[[Any, Any], Any]]
BINARY: dict[type, Operator] = {
    ast.Add: ("+", operator.add),
    ast.Sub: ("-", operator.sub),
    ast.Mult: ("*", operator.mul),
    ast.Div: ("/", operator.truediv),
    ast.FloorDiv: ("//", operator.floordiv),
    ast.Mod: ("%", operator.mod),
    ast.Pow: ("**", operator.pow),
    ast.LShift: ("<<", operator.lshift),
    ast.RShift: (">>", operator.rshift),
    ast.BitOr: ("|", operator.or_),
    ast.BitAnd: ("&", operator.and_),
    ast.BitXor: ("^", operator.xor),
    ast.MatMult: ("@", operator.matmul),
}
COMPARISONS: dict[type, Operator] = {
    ast.Eq: ("==", operator.eq),
    ast.NotEq: ("!=", operator.ne),
    ast.Lt: ("<", operator.lt),
    ast.LtE: ("<=", operator.le),
    ast.Gt: (">", operator.gt),
    ast.GtE: (">=", operator.ge),
    ast.Is: ("is", operator.is_),
    ast.IsNot: ("is not", operator.is_not),
}
ADD, SUBTRACT, MULTIPLY = BINARY[ast.Add], BINARY[ast.Sub], BINARY[ast.Mult]
EQUAL = COMPARISONS[ast.Eq]
_ON_SETS = {"|": "|", "&": "&", "^": "^", "-": "& ~"}
_CHECKED = {"+": "add", "-": "sub", "*": "mul"}
_MOST_PAIRS = 100  # The values of a sum are followed while its terms have at most this many combinations.
_LARGEST_POWER = 10_000
_OVERFLOW = OverflowError("the number needs more than 64 bits")


def binary(flow: Flow, operation: Operator, left: Value, right: Value) -> Value:
    sign, function = operation
    if sign in ("**", "<<") and isinstance(right, Static) and kind_of(right) == INT and right.value > _LARGEST_POWER:
        flow.fail(_OVERFLOW)
    if isinstance(left, Static) and isinstance(right, Static):
        if sign in ("<<", ">>") and kind_of(right) == INT and right.value < 0:
            flow.fail(ValueError("negative shift count"))
        return flow.compute(function, left.value, right.value)
    kind = common_kind({kind_of(left), kind_of(right)})
    if kind in (CELL, CELLS) and sign in _ON_SETS:
        if sign != "&" and isinstance(right, Static) and not right.value:
            return left if kind_of(left) == CELLS else Scalar(CELLS, flow.code(left, CELLS))
        return flow.keep(CELLS, f"{flow.code(left, CELLS)} {_ON_SETS[sign]} {flow.code(right, CELLS)}")
    if kind == BOOL and sign in "|&^":
        return flow.keep(BOOL, f"{flow.code(left, BOOL)} {sign} {flow.code(right, BOOL)}")
    if kind in (BOOL, INT, FLOAT) and sign == "**":
        return _power(flow, left, right)
    if kind in (BOOL, INT) and sign not in "/@":
        return _whole(flow, operation, left, right)
    if kind in (BOOL, INT, FLOAT) and sign in ("+", "-", "*", "/"):
        a, b = flow.code(left, FLOAT), flow.code(right, FLOAT)
        if sign == "/":
            flow.fail_if(f"{b} == 0", ZeroDivisionError("division by zero"))
        return flow.keep(FLOAT, f"{a} {sign} {b}")
    if sign == "+" and (parts := items_of(left)) is not None and (more := items_of(right)) is not None:
        return Group((*parts, *more))
    if SYMBOL in (kind_of(left), kind_of(right)):
        if answer := flow.tabulate(function, [left, right]):
            return answer
        advice = (
            "; loop over the few values that it can have, or keep it in a field with bounds, such as number(high=6)"
        )
    else:
        advice = "; use .shift(), .index, .x or .y" if CELL in (kind_of(left), kind_of(right)) else ""
    raise Unsupported(f"compiled rules have no `{sign}` between {describe(left)} and {describe(right)}{advice}")


def unary(flow: Flow, operation: ast.unaryop, value: Value) -> Value:
    if isinstance(operation, ast.Not):
        return negation(flow, truth(flow, value))
    function: Any = {ast.USub: operator.neg, ast.UAdd: operator.pos, ast.Invert: operator.invert}[type(operation)]
    kind = kind_of(value)
    if isinstance(value, Static) or kind == SYMBOL:
        return flow.tabulate(function, [value]) or value
    if function is operator.invert and kind in (CELL, CELLS):
        return flow.keep(CELLS, f"{flow.code(Static(flow.grid.all), CELLS)} & ~{flow.code(value, CELLS)}")
    if function is operator.invert:
        return flow.keep(INT, f"~{flow.code(value, INT, 'what follows `~`')}")
    if kind == FLOAT:
        return flow.keep(FLOAT, f"-{flow.code(value, FLOAT)}") if function is operator.neg else value
    return binary(flow, SUBTRACT if function is operator.neg else ADD, Static(0), value)


def compare(flow: Flow, operation: Operator, left: Value, right: Value) -> Value:
    sign, function = operation
    if isinstance(left, Static) and isinstance(right, Static):
        return flow.compute(function, left.value, right.value)
    kinds = {kind_of(left), kind_of(right)}
    kind = common_kind(kinds)
    if sign in ("!=", "is not"):
        opposite = EQUAL if sign == "!=" else COMPARISONS[ast.Is]
        return negation(flow, compare(flow, opposite, left, right))
    if sign == "is":
        if SYMBOL not in kinds and kinds != {BOOL}:
            raise Unsupported(f"compare {describe(left)} with `==`, not with `is`")
    elif kind == CELL and sign == "==":
        return flow.keep(BOOL, f"{flow.code(left, CELL)} == {flow.code(right, CELL)}")
    elif kind in (CELL, CELLS):
        if sign in "<>":
            raise Unsupported("sets of cells have `<=` and `>=`; to order single cells, compare their .index")
        a, b = flow.code(left, CELLS), flow.code(right, CELLS)
        return flow.keep(BOOL, "!any({})".format({"==": f"{a} ^ {b}", "<=": f"{a} & ~{b}", ">=": f"{b} & ~{a}"}[sign]))
    elif kind in (BOOL, INT, FLOAT):
        return flow.keep(BOOL, f"{flow.code(left, kind)} {sign} {flow.code(right, kind)}")
    if sign == "==" and (parts := items_of(left)) is not None and (others := items_of(right)) is not None:
        equal: Value = Static(len(parts) == len(others))
        for part, other in zip(parts, others, strict=False):
            equal = binary(flow, BINARY[ast.BitAnd], equal, compare(flow, operation, part, other))
        return equal
    if SYMBOL in kinds or kinds == {BOOL}:
        if any(isinstance(one, Static) and one.value is None for one in (left, right)) and kinds != {SYMBOL}:
            return Static(False)
        if answer := flow.tabulate(function, [left, right]):
            return answer
    raise Unsupported(f"compiled rules cannot compare {describe(left)} with {describe(right)} by `{sign}`")


def truth(flow: Flow, value: Value) -> Value:
    """The value as a flag."""
    if isinstance(value, Static):
        return Static(bool(value.value))
    if isinstance(value, OfferRef):
        return flow.keep(BOOL, f"has_offers(offers, {value.slots})")
    if not isinstance(value, Scalar):
        if isinstance(value, ArrayRef | Group):
            raise Unsupported(f"{describe(value)} is always true; use any() or all()")
        return Static(True)
    if value.kind == SYMBOL:
        return flow.tabulate(bool, [value]) or value
    if value.kind == CELL:
        return Scalar(BOOL, f"({value.code} != NOWHERE)")
    return (
        value
        if value.kind == BOOL
        else Scalar(BOOL, f"any({value.code})" if value.kind == CELLS else f"({value.code} != 0)")
    )


def negation(flow: Flow, flag: Value) -> Value:
    return Static(not flag.value) if isinstance(flag, Static) else Scalar(BOOL, f"(!{flow.code(flag, BOOL)})")


def items_of(value: Value) -> tuple[Value, ...] | None:
    """The parts of a tuple."""
    if isinstance(value, Static) and isinstance(value.value, tuple):
        return tuple(map(Static, value.value))
    return value.items if isinstance(value, Group) and value.keys is None else None


def _whole(flow: Flow, operation: Operator, left: Value, right: Value) -> Value:
    sign = operation[0]
    a, b = flow.code(left, INT), flow.code(right, INT)
    numbers = _results(flow, operation, left, right)
    if sign in _CHECKED and not numbers:
        name = flow.variable("int64_t")
        flow.fail_if(f"__builtin_{_CHECKED[sign]}_overflow({a}, {b}, &{name})", _OVERFLOW)
        return Scalar(INT, name)
    if sign in ("//", "%"):
        flow.fail_if(f"{b} == 0", ZeroDivisionError("division by zero"))
        if sign == "//":
            flow.fail_if(f"{b} == -1 && {a} == INT64_MIN", _OVERFLOW)
        elif isinstance(right, Static) and 0 < right.value <= _MOST_PAIRS:
            numbers = {number: number for number in range(right.value)}
        return flow.keep(INT, f"{'floor_divide' if sign == '//' else 'modulo'}({a}, {b})", numbers)
    if sign in ("<<", ">>"):
        flow.fail_if(f"{b} < 0", ValueError("negative shift count"))
        if sign == "<<":
            flow.fail_if(f"shift_right(shift_left({a}, {b}), {b}) != {a}", _OVERFLOW)
        return flow.keep(INT, f"shift_{'left' if sign == '<<' else 'right'}({a}, {b})", numbers)
    return flow.keep(INT, f"{a} {sign} {b}", numbers)


def _results(flow: Flow, operation: Operator, left: Value, right: Value) -> dict[int, int] | None:
    """All that an operation on small numbers can give, so that the result may still choose a direction, say."""
    one, other = flow.cases(left), flow.cases(right)
    if not one or not other or len(one.meanings) * len(other.meanings) > _MOST_PAIRS or operation[0] in "<<>>":
        return None
    divides = operation[0] in ("//", "%")
    found = {
        int(operation[1](a, b)) for a in one.meanings.values() for b in other.meanings.values() if b or not divides
    }
    return {number: number for number in sorted(found)} if all(abs(number) < INT_LIMIT for number in found) else None


def _power(flow: Flow, base: Value, exponent: Value) -> Value:
    if isinstance(base, Static) and base.value == 2 and kind_of(base) == INT and kind_of(exponent) in (BOOL, INT):
        return binary(flow, BINARY[ast.LShift], Static(1), exponent)
    if not (isinstance(exponent, Static) and kind_of(exponent) == INT and 0 <= exponent.value < 64):
        raise Unsupported("compiled rules have `2 ** n`, and `x ** n` for a constant whole n; use a loop or a table")
    power: Value = Static(1)
    for _ in range(exponent.value):
        power = binary(flow, MULTIPLY, power, base)
    return power
