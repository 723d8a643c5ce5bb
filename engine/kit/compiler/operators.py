"""Python's operators, with Python's meaning: `//` and `%` round down, and a number that needs over 64 bits fails."""

import ast
import operator
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from trellis.kit.compiler import mathematics, prelude
from trellis.kit.compiler.mathematics import OVERFLOW
from trellis.kit.compiler.unit import INT_LIMIT
from trellis.kit.compiler.values import (
    BLANK,
    BOOL,
    CELL,
    CELLS,
    FLOAT,
    INT,
    SYMBOL,
    ArrayRef,
    Group,
    OfferRef,
    Range,
    Scalar,
    Static,
    Unsupported,
    Value,
    common_kind,
    describe,
    group,
    kind_of,
)

if TYPE_CHECKING:
    from trellis.kit.compiler.translator import Translator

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


def binary(t: "Translator", operation: Operator, left: Value, right: Value) -> Value:
    sign, function = operation
    if isinstance(left, Static) and isinstance(right, Static):
        if sign in ("**", "<<") and kind_of(left) == kind_of(right) == INT and right.value > _LARGEST_POWER:
            t.fail(OVERFLOW)
        if sign in ("<<", ">>") and kind_of(right) == INT and right.value < 0:
            t.fail(ValueError("negative shift count"))
        known = t.compute(function, left.value, right.value)
        if kind_of(known) == INT and known.value.bit_length() > _LARGEST_POWER:
            t.fail(OVERFLOW)
        return known
    kind = common_kind({kind_of(left), kind_of(right)})
    if kind in (CELL, CELLS) and sign in _ON_SETS:
        if sign != "&" and isinstance(right, Static) and not right.value:
            return left if kind_of(left) == CELLS else Scalar(CELLS, t.code(left, CELLS))
        return t.keep(CELLS, f"{t.code(left, CELLS)} {_ON_SETS[sign]} {t.code(right, CELLS)}")
    if kind == BOOL and sign in "|&^":
        return t.keep(BOOL, f"{t.code(left, BOOL)} {sign} {t.code(right, BOOL)}")
    if kind in (BOOL, INT, FLOAT) and sign == "**":
        return _power(t, left, right)
    if kind in (BOOL, INT) and sign not in "/@":
        return _whole(t, operation, left, right)
    if kind in (BOOL, INT, FLOAT) and sign in ("+", "-", "*", "/"):
        a, b = t.code(left, FLOAT), t.code(right, FLOAT)
        if sign == "/":
            t.fail_if(f"{b} == 0", ZeroDivisionError("division by zero"))
        return t.keep(FLOAT, f"{a} {sign} {b}")
    if sign == "+" and (pair := _alike(left, right)):
        return group([*pair[0], *pair[1]], list if t.class_of(left) is list else tuple)
    kinds = kind_of(left), kind_of(right)
    if SYMBOL in kinds:
        if (pair_ := (t.plain(left), t.plain(right))) != (left, right) and SYMBOL not in map(kind_of, pair_):
            return binary(t, operation, *pair_)
        if not (CELL in kinds and sign in "+-") and (answer := t.tabulate(function, [left, right])):
            return answer
    raise Unsupported(
        f"compiled rules have no `{sign}` between {describe(left)} and {describe(right)}{_advice(sign, left, right)}"
    )


def _advice(sign: str, left: Value, right: Value) -> str:
    kinds, words = {kind_of(left), kind_of(right)}, {describe(left), describe(right)}
    if kinds <= {CELL, CELLS}:
        return "; sets of cells have | & - ^, and a cell has .index, .x and .y"
    if kinds & {CELL, CELLS}:
        return "; use .shift(direction), len(), or a cell's .index, .x or .y"
    if "a list" in words:
        return "; give the list a name, as in `row = [0] * 6`, and use append() or extend()"
    if "a Direction" in words and sign == "*":
        return "; loop over the few values that it can have, or keep it in a field with bounds, such as number(high=6)"
    if "text" in words:
        return "; choose among fixed words"
    return "; use `/` and math.floor()" if FLOAT in kinds and sign in ("//", "%") else ""


def unary(t: "Translator", operation: ast.unaryop, value: Value) -> Value:
    if isinstance(operation, ast.Not):
        return negation(t, truth(t, value))
    function: Any = {ast.USub: operator.neg, ast.UAdd: operator.pos, ast.Invert: operator.invert}[type(operation)]
    kind = kind_of(value)
    if isinstance(value, Static) or kind == SYMBOL:
        return t.tabulate(function, [value]) or value
    if function is operator.invert and kind in (CELL, CELLS):
        return t.keep(CELLS, f"{t.code(Static(t.grid.all), CELLS)} & ~{t.code(value, CELLS)}")
    if function is operator.invert:
        return t.keep(INT, f"~{t.code(value, INT, 'what follows `~`')}")
    if kind == FLOAT:
        return t.keep(FLOAT, f"-{t.code(value, FLOAT)}") if function is operator.neg else value
    return binary(t, SUBTRACT if function is operator.neg else ADD, Static(0), value)


def compare(t: "Translator", operation: Operator, left: Value, right: Value) -> Value:
    sign, function = operation
    if left is BLANK or right is BLANK:  # No run comes here.
        return Static(False)
    if isinstance(left, Static) and isinstance(right, Static):
        return t.compute(function, left.value, right.value)
    kinds = {kind_of(left), kind_of(right)}
    kind = common_kind(kinds)
    if sign in ("!=", "is not"):
        opposite = EQUAL if sign == "!=" else COMPARISONS[ast.Is]
        return negation(t, compare(t, opposite, left, right))
    if sign == "is" and SYMBOL not in kinds and kinds not in ({BOOL}, {CELL}):
        raise Unsupported(f"compare {describe(left)} with `==`, not with `is`")
    if kind == CELL and sign in ("==", "is"):
        return t.keep(BOOL, f"{t.code(left, CELL)} == {t.code(right, CELL)}")
    if kind in (CELL, CELLS):
        if sign in "<>":
            raise Unsupported("sets of cells have `<=` and `>=`; to order single cells, compare their .index")
        a, b = t.code(left, CELLS), t.code(right, CELLS)
        return t.keep(BOOL, "!any({})".format({"==": f"{a} ^ {b}", "<=": f"{a} & ~{b}", ">=": f"{b} & ~{a}"}[sign]))
    if kind in (BOOL, INT, FLOAT):
        return t.keep(BOOL, f"{t.code(left, kind)} {sign.replace('is', '==')} {t.code(right, kind)}")
    if sign != "is" and None in kinds and (pair := _alike(left, right)):
        return _in_order(t, operation, *pair)
    if SYMBOL in kinds:
        if any(isinstance(one, Static) and one.value is None for one in (left, right)) and kinds != {SYMBOL}:
            if sign in ("==", "is"):
                return Static(False)
        elif (answer := t.tabulate(function, [left, right])) or (
            sign != "is" and (answer := _compare_plainly(t, operation, left, right))
        ):
            return answer
    advice = "; compare their items" if "a list" in (describe(left), describe(right)) else ""
    raise Unsupported(f"compiled rules cannot compare {describe(left)} with {describe(right)} by `{sign}`{advice}")


def _compare_plainly(t: "Translator", operation: Operator, left: Value, right: Value) -> Value | None:
    """For an IntEnum, or for what may be None, against a value that cannot be tabulated."""
    symbol = left if kind_of(left) == SYMBOL else right
    with t.writing([]):
        if SYMBOL in (kind_of(t.plain(left)), kind_of(t.plain(right))):
            return None
    is_none = compare(t, COMPARISONS[ast.Is], symbol, Static(None)) if operation is EQUAL else Static(False)
    return t.branch(is_none, lambda: Static(False), lambda: compare(t, operation, t.plain(left), t.plain(right)))


def _in_order(t: "Translator", operation: Operator, parts: Sequence[Value], others: Sequence[Value]) -> Value:
    """Two tuples compare as their first items that differ do."""
    if not parts or not others or (operation is EQUAL and len(parts) != len(others)):
        return Static(operation[1](len(parts), len(others)))
    return t.branch(
        compare(t, EQUAL, parts[0], others[0]),
        lambda: _in_order(t, operation, parts[1:], others[1:]),
        lambda: Static(False) if operation is EQUAL else compare(t, operation, parts[0], others[0]),
    )


def truth(t: "Translator", value: Value) -> Value:
    """The value as a flag."""
    if isinstance(value, Static):
        return Static(bool(value.value))
    if isinstance(value, OfferRef):
        return t.keep(BOOL, f"has_offers(offers, {value.slots})")
    if not isinstance(value, Scalar):
        if isinstance(value, ArrayRef) and not value.is_list:
            raise Unsupported("an array is always true; use any() or all()")
        if isinstance(value, ArrayRef | Group | Range):
            return truth(t, t.call(Static(len), [value], {}))
        return Static(True)
    if value.kind == SYMBOL:
        return t.tabulate(bool, [value]) or value
    if value.kind == CELL:
        return Scalar(BOOL, f"({value.code} != NOWHERE)")
    return (
        value
        if value.kind == BOOL
        else Scalar(BOOL, f"any({value.code})" if value.kind == CELLS else f"({value.code} != 0)")
    )


def negation(t: "Translator", flag: Value) -> Value:
    return Static(not flag.value) if isinstance(flag, Static) else Scalar(BOOL, f"(!{t.code(flag, BOOL)})")


def _alike(left: Value, right: Value) -> tuple[Sequence[Value], Sequence[Value]] | None:
    """The parts of two tuples, or of two lists that never change."""
    found: list[tuple[bool, Sequence[Value]]] = []
    for value in (left, right):
        if isinstance(value, Static) and isinstance(value.value, tuple | list):
            found.append((isinstance(value.value, list), tuple(map(Static, value.value))))
        elif isinstance(value, Group) and value.keys is None:
            found.append((value.form is list, value.items))
    return (found[0][1], found[1][1]) if len(found) == 2 and found[0][0] == found[1][0] else None


def _whole(t: "Translator", operation: Operator, left: Value, right: Value) -> Value:
    sign = operation[0]
    a, b = t.code(left, INT), t.code(right, INT)
    numbers = _results(t, operation, left, right)
    if sign in _CHECKED and not numbers:
        name = t.variable("int64_t")
        t.fail_if(f"__builtin_{_CHECKED[sign]}_overflow({a}, {b}, &{name})", OVERFLOW)
        return Scalar(INT, name)
    if sign in ("//", "%"):
        t.fail_if(f"{b} == 0", ZeroDivisionError("division by zero"))
        if sign == "//":
            t.fail_if(f"{b} == -1 && {a} == INT64_MIN", OVERFLOW)
        elif isinstance(right, Static) and 0 < right.value <= _MOST_PAIRS:
            numbers = {number: number for number in range(right.value)}
        return t.keep(INT, f"{'floor_divide' if sign == '//' else 'modulo'}({a}, {b})", numbers)
    if sign in ("<<", ">>"):
        t.fail_if(f"{b} < 0", ValueError("negative shift count"))
        if sign == "<<":
            t.fail_if(f"shift_right(shift_left({a}, {b}), {b}) != {a}", OVERFLOW)
        return t.keep(INT, f"shift_{'left' if sign == '<<' else 'right'}({a}, {b})", numbers)
    return t.keep(INT, f"{a} {sign} {b}", numbers)


def _results(t: "Translator", operation: Operator, left: Value, right: Value) -> dict[int, int] | None:
    """All that an operation on small numbers can give, so that the result may still choose a direction, say."""
    one, other = t.cases(left), t.cases(right)
    if not one or not other or len(one.meanings) * len(other.meanings) > _MOST_PAIRS or operation[0] in "<<>>":
        return None
    divides = operation[0] in ("//", "%")
    found = {
        int(operation[1](a, b)) for a in one.meanings.values() for b in other.meanings.values() if b or not divides
    }
    return {number: number for number in sorted(found)} if all(abs(number) < INT_LIMIT for number in found) else None


def _power(t: "Translator", base: Value, exponent: Value) -> Value:
    if FLOAT in (kind_of(base), kind_of(exponent)) or (isinstance(exponent, Static) and exponent.value < 0):
        return mathematics.power(t, base, exponent)
    if not isinstance(exponent, Static) or exponent.value > 8:
        return t.call(Static(prelude.power_), [base, exponent], {})
    power: Value = Static(1)
    for _ in range(exponent.value):
        power = binary(t, MULTIPLY, power, base)
    return power
